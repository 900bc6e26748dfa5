#pragma once

#include "scene/mesh/chain_previews.h"
#include "scene/mesh/mesh_items.h"
#include "scene/mesh/surface_tools.h"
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
    [[nodiscard]] bool takesStroke(const glm::dvec2& pixel, const Settings& settings,
                                   const FrameInput& input) const override;
    [[nodiscard]] Export prepareExport(const Settings& settings, const FrameInput& input) const override;
    [[nodiscard]] std::optional<double> progress() const override;

private:
    /// The result, the input that it is compared with, or a level of a chain.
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
    /// Marked edges and heat maps. A level of a chain has the `chainError` of the coarsest.
    void addOverlays(Side& side, PosedPreview& view, bool isBuilt, const MeshSettings& settings, bool& settled,
                     std::optional<double> chainError = {}) const;
    void frameModel(const MeshSettings& settings);
    /// Fills the frame's views, one for each that is shown.
    void pose(const MeshSettings& settings, const FrameInput& input, std::span<PosedPreview> shown, Frame& frame) const;
    Frame updateChain(const MeshSettings& settings, const FrameInput& input);
    /// The chain's height, where the middle of the model is.
    [[nodiscard]] double pixelsHigh(const MeshSettings& settings, const glm::ivec2& size) const;
    [[nodiscard]] std::vector<std::size_t> levelsOnShow(const MeshSettings& settings, const glm::ivec2& size) const;
    Frame updateSelection(const MeshSettings& settings, const FrameInput& input);
    [[nodiscard]] std::optional<SurfacePoint> pointAt(const glm::dvec2& pixel, const MeshSettings& settings,
                                                      const FrameInput& input) const;
    std::string stroke(const Gesture& gesture, MeshSettings& settings, const FrameInput& input) const;
    bool requestForecast(RefineRequest wanted);
    /// What is seen at a pixel, and along which ray.
    [[nodiscard]] std::optional<std::pair<SurfaceHit, Ray>> hitAt(const glm::dvec2& pixel, const MeshSettings& settings,
                                                                  const FrameInput& input) const;
    std::string focus(const glm::dvec2& pixel, MeshSettings& settings, const FrameInput& input) const;
    /// As in "Level 2, curved".
    static std::string detailOf(const RefineOptions& refining, std::optional<double> chosen);
    void describe(const MeshSettings& settings, std::span<const PosedPreview> shown, Frame& frame) const;
    void annotate(const MeshSettings& settings, std::span<const PosedPreview> shown, Frame& frame) const;

    static void addLegend(const MeshSettings& settings, const PosedPreview& shown, Frame& frame);

    SceneContext m_context;
    AsyncValue<RefineRequest, SizeForecast> m_forecast;
    AsyncValue<RefineRequest, ErrorCurves> m_curves;
    AsyncValue<RefineRequest, CageOverlay> m_cage;
    AsyncValue<PreviewRef, AtlasOverlay> m_atlas;
    /// How far a result is from its input.
    AsyncValue<PreviewRef, std::pair<PreviewRef, double>> m_deviation;
    AsyncValue<RefineRequest, SelectionOverlay> m_selection;
    Side m_after;
    Side m_before;
    AsyncChain<ChainPreviews> m_chain;
    std::vector<Side> m_levels;
    /// The model, the clip and whether it is followed.
    std::tuple<ModelRef, int, bool> m_framed;
    Framing m_framing;
};

} // namespace tessera::ui
