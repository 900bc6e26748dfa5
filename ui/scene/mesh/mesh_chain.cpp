// The part of MeshScene that shows levels of detail.

#include "base/text.h"
#include "scene/mesh/mesh_scene.h"
#include "scene/mesh/mesh_views.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

std::string trianglesOf(const PreviewRef& level)
{
    return groupDigits(double(level->summary.triangles));
}

/// "below 120 px", or what stands for that.
std::string sizesFor(const ChainPreviews& chain, std::size_t level, double pixelError)
{
    const double height = chain.measures[level].screenHeight * pixelError;
    return std::isfinite(height) ? fmt::format("below {} px", groupDigits(std::max(1.0, std::floor(height))))
                                 : "at any size";
}

} // namespace

double MeshScene::pixelsHigh(const MeshSettings& settings, const glm::ivec2& size) const
{
    const double focalLength = size.y / 2.0 / std::tan(glm::radians(settings.fov) / 2);
    const Camera camera = orbitCamera(settings, meshTarget(settings, size));
    return focalLength * m_chain.value().height / m_framing.radius / glm::length(glm::dvec3(camera.view[3]));
}

std::vector<std::size_t> MeshScene::levelsOnShow(const MeshSettings& settings, const glm::ivec2& size) const
{
    std::vector<std::size_t> shown;
    for (const LodChain::Measure& measure : m_chain.value().measures) {
        const std::size_t level = std::size_t(&measure - m_chain.value().measures.data());
        if (level == 0 || settings.lodView == LodView::Row)
            shown.push_back(level);
        else if (settings.lodView == LodView::ByDistance &&
                 pixelsHigh(settings, size) <= measure.screenHeight * settings.pixelError)
            shown = {level};
    }
    return shown;
}

Frame MeshScene::updateChain(const MeshSettings& settings, const FrameInput& input)
{
    ChainRequest wanted{settings.input()};
    if (settings.makesChain) {
        wanted.options =
            settings.chainOptions(settings.refineOptions(m_context.jobContext.maxTriangles), settings.budget);
        wanted.options->pixelError = 1;
    }
    m_after = {};
    m_before = {};
    Frame frame = emptyFrame(settings, input);
    frame.settled = m_chain.request(m_context.jobContext, wanted, makeChainPreviews);
    const ChainPreviews& chain = m_chain.value();
    frame.keepsOldPicture = chain.request.input != wanted.input;
    if (frame.keepsOldPicture)
        return frame;
    frame.streams = true;

    frameModel(settings);
    const std::vector<std::size_t> levels = levelsOnShow(settings, input.size);
    m_levels.resize(chain.levels.size());
    std::vector<PosedPreview> shown;
    for (const std::size_t level : levels) {
        PosedPreview& view = shown.emplace_back(PosedPreview{chain.levels[level]});
        // On the scale of the coarsest, so that the levels can be compared.
        addOverlays(m_levels[level], view, true, settings, frame.settled, chain.measures.back().error.max);
    }
    frame.views = layOutLevels(settings, input.size, shown.size());
    pose(settings, input, shown, frame);

    for (std::size_t index = 0; index < levels.size(); ++index) {
        const std::size_t level = levels[index];
        const Rect& rect = frame.views[index].rect;
        const std::string sizes =
            settings.lodView == LodView::ByDistance
                ? fmt::format("{} px high", groupDigits(std::round(pixelsHigh(settings, input.size))))
                : sizesFor(chain, level, settings.pixelError);
        frame.annotations.captions.push_back(
            {glm::dvec2(rect.origin + glm::ivec2(rect.size.x / 2, rect.size.y + roomForCaption(settings, input.size))) /
                 glm::dvec2(input.size),
             fmt::format("LOD{}, {}", level, sizes), trianglesOf(chain.levels[level]) + " triangles"});
    }
    std::vector<std::string> counts;
    for (std::size_t level = 0; level < chain.levels.size(); ++level) {
        counts.push_back(trianglesOf(chain.levels[level]));
        frame.statistics.rows.push_back(
            {fmt::format("LOD{}", level),
             counts.back() + (level == 0 ? " triangles" : ", " + sizesFor(chain, level, settings.pixelError))});
    }
    frame.statistics.rows.push_back({"Largest error", fmt::format("{:.3g}", chain.measures.back().error.max)});
    frame.statistics.summary =
        fmt::format("{} levels of detail, from {} to {} triangles", counts.size(), counts.front(), counts.back());
    addLegend(settings, shown.back(), frame);
    return frame;
}

} // namespace tessera::ui
