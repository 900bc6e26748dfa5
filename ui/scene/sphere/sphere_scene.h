#pragma once

#include "scene/scene_type.h"
#include "scene/sphere/comparison.h"
#include "scene/sphere/evolution.h"

namespace tessera::ui {

class SphereScene final : public Scene {
public:
    static SceneType type();

    explicit SphereScene(SceneContext context) : m_context(std::move(context)) {}

    Frame update(const Settings& settings, const FrameInput& input) override;
    std::string handle(const Gesture& gesture, Settings& settings, const FrameInput& input) override;
    void advance(Settings& settings, const FrameInput& input, double seconds) override;
    [[nodiscard]] Export prepareExport(const Settings& settings, const FrameInput& input) const override;
    [[nodiscard]] std::optional<double> progress() const override;

private:
    /// The frequencies that adaptive detail chooses from: the powers of two below the one asked for, and then that.
    struct LodErrors {
        std::vector<int> frequencies;
        std::vector<double> errors;
    };
    /// The main sphere, or the one that it is compared with.
    struct Side {
        AsyncValue<SphereRequest, LodErrors> lods;
        AsyncValue<SphereBuild, MeasuredSphere> sphere;
        int level = -1;
    };

    static LodErrors measureLods(const SphereRequest& request, const JobControl& job);
    /// Returns whether the side shows what was requested. `allowedError` is 0 unless detail is adaptive.
    bool request(Side& side, const SphereRequest& wanted, double allowedError, bool showsStruts) const;
    [[nodiscard]] std::vector<MeasuredSphere> requestAll(const SphereSettings& settings, double allowedError,
                                                         bool& settled);
    Frame tellEvolution(const SphereSettings& settings, const FrameInput& input);
    /// Puts a shape that is on its way to the sphere in that one's place, for a moment after the level has changed.
    void easeLevel(const SphereSettings& settings, const SphereOptions& shown, const FrameInput& input, Frame& frame);
    void describe(const SphereSettings& settings, std::span<const MeasuredSphere> spheres, double radiusPixels,
                  Frame& frame) const;

    SceneContext m_context;
    std::array<Side, 2> m_sides;
    /// Suits the meshes on show, so it lags behind the settings while others are built.
    SurfaceStyle m_style;
    Evolution m_evolution;
    bool m_isTelling = false;
    /// Where easeLevel() has got to, while there is a whole level on show.
    std::optional<double> m_easedLevel;
};

} // namespace tessera::ui
