#pragma once

#include "scene/planet/planet_camera.h"
#include "scene/planet/quality_governor.h"
#include "scene/scene_type.h"

namespace tessera::ui {

class PlanetScene final : public Scene {
public:
    static SceneType type();

    explicit PlanetScene(SceneContext context) : m_context(std::move(context)) {}

    Frame update(const Settings& settings, const FrameInput& input) override;
    std::string handle(const Gesture& gesture, Settings& settings, const FrameInput& input) override;
    void advance(Settings& settings, const FrameInput& input, double seconds) override;
    [[nodiscard]] Export prepareExport(const Settings& settings, const FrameInput& input) const override;
    [[nodiscard]] std::optional<double> progress() const override { return m_world.progress(); }

private:
    /// One planet, with either a stream or the uniform patches.
    struct World {
        std::optional<PlanetSurface> surface;
        ScenicSpot spot;
        std::unique_ptr<PlanetStream> stream;
        std::vector<PlacedPatch> uniform;
    };

    /// Returns whether the world is the one that the settings describe. Its stream is settled for a picture of that
    /// size, if there is one.
    bool requestWorld(const PlanetSettings& settings, std::optional<glm::ivec2> size);
    /// The old planet stands in while a new one is built, unless it is of another size, which the camera would not fit.
    [[nodiscard]] bool hasSurfaceFor(const PlanetSettings& settings) const;
    /// Moves the stream on by one frame, and returns whether it has settled.
    bool refine(const PlanetSettings& settings, const FrameInput& input, const PlanetCamera& observer);
    void describe(const PlanetSettings& settings, const TerrainItem& ground, std::size_t patches, Frame& frame) const;

    SceneContext m_context;
    /// By the options and the resolution, which is 0 for the stream.
    AsyncValue<std::pair<PlanetOptions, int>, World> m_world;
    QualityGovernor m_governor;
    /// It stays while the mesh is frozen.
    std::optional<PlanetCamera> m_thinnedFor;
    std::optional<Tour> m_tour;
    std::tuple<glm::dvec3, double, double> m_lastCamera;
};

} // namespace tessera::ui
