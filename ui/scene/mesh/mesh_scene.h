#pragma once

#include "scene/mesh/mesh_items.h"
#include "scene/scene_type.h"

#include <tuple>

namespace tessera::ui {

class MeshScene final : public Scene {
public:
    static SceneType type();

    explicit MeshScene(SceneContext context) : m_context(std::move(context)) {}

    Frame update(const Settings& settings, const FrameInput& input) override;
    std::string handle(const Gesture& gesture, Settings& settings, const FrameInput& input) override;
    [[nodiscard]] std::optional<std::size_t> partAt(const glm::dvec2& pixel, const Settings& settings,
                                                    const FrameInput& input) const override;
    [[nodiscard]] Export prepareExport(const Settings& settings, const FrameInput& input) const override;
    [[nodiscard]] std::optional<double> progress() const override;

private:
    /// The result, or the input that it is compared with.
    struct Side {
        AsyncValue<RefineRequest, PreviewRef> preview;
        AsyncValue<BakeRequest, BakedOcclusion> bake;
        AsyncValue<PreviewRef, EdgeOverlay> faults;
        AsyncValue<ErrorPaintRequest, ErrorPaint> errors;
    };
    /// The size of what was asked for, and of one step finer.
    struct SizeForecast {
        RefineForecast asked;
        Forecast finer;
    };

    static SizeForecast forecastSize(const RefineRequest& request, const JobControl& job);
    /// Gives whatever is ready, and clears `settled` if that is not all.
    PosedPreview request(Side& side, const RefineRequest& wanted, const MeshSettings& settings, bool& settled) const;
    /// Bakes with more and more rays. Returns whether the one that is wanted is ready.
    bool sharpenBake(Side& side, const BakeRequest& wanted) const;
    void paint(Side& side, PosedPreview& view, const MeshSettings& settings, bool& settled) const;
    bool requestForecast(RefineRequest wanted);
    /// What is seen at a pixel, and along which ray.
    [[nodiscard]] std::optional<std::pair<SurfaceHit, Ray>> hitAt(const glm::dvec2& pixel, const MeshSettings& settings,
                                                                  const FrameInput& input) const;
    std::string focus(const glm::dvec2& pixel, MeshSettings& settings, const FrameInput& input) const;
    /// As in "Level 2, curved".
    static std::string detailOf(const RefineOptions& refining, std::optional<double> chosen);
    void describe(const MeshSettings& settings, std::span<const PosedPreview> shown, Frame& frame) const;
    void annotate(const MeshSettings& settings, std::span<const PosedPreview> shown, Frame& frame) const;

    SceneContext m_context;
    AsyncValue<RefineRequest, SizeForecast> m_forecast;
    AsyncValue<RefineRequest, ErrorCurves> m_curves;
    AsyncValue<RefineRequest, CageOverlay> m_cage;
    AsyncValue<PreviewRef, AtlasOverlay> m_atlas;
    Side m_after;
    Side m_before;
    /// The model, the clip and whether it is followed.
    std::tuple<ModelRef, int, bool> m_framed;
    Framing m_framing;
};

} // namespace tessera::ui
