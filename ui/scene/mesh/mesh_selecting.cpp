// The part of MeshScene that shows a selection and stamps, and changes them with the mouse.

#include "base/text.h"
#include "scene/mesh/mesh_requests.h"
#include "scene/mesh/mesh_scene.h"
#include "scene/mesh/mesh_views.h"

namespace tessera::ui {
namespace {

Caption hintFor(const MeshSettings& settings)
{
    constexpr std::array titles = {"Click to place the stamp, and drag to size and turn it",
                                   "Click a face to pick its smooth region",
                                   "Click a face to leave its smooth region out",
                                   "Click a face to select those that point the same way",
                                   "Drag over the model to paint",
                                   "Drag over the model to erase"};
    return {.title = titles[std::size_t(settings.tool)], .detail = "Drag beside the model to orbit"};
}

/// In the model's world.
Ray worldRay(const MeshSettings& settings, const Framing& framing, const glm::ivec2& size, const glm::dvec2& pixel)
{
    const View view = layOutViews(settings, size)[0];
    const Ray ray = rayThrough(view.camera, view.rect, pixel);
    return {framing.centre + framing.radius * ray.origin, ray.direction};
}

} // namespace

Frame MeshScene::updateSelection(const MeshSettings& settings, const FrameInput& input)
{
    const JobContext& jobContext = m_context.jobContext;
    m_after.preview.cancel();
    m_chain.cancel();
    const RefineRequest wanted = selectionRequest(settings, jobContext.maxTriangles);
    Frame frame = emptyFrame(settings, input);
    frame.settled = m_before.preview.request(
        jobContext, cageOf({settings.input(), settings.refineOptions(jobContext.maxTriangles)}), makePreview);
    frame.settled &= m_selection.follow(jobContext, wanted, makeSelectionOverlay);
    std::array shown = {PosedPreview{m_before.preview.value()}};
    frame.keepsOldPicture = !shown[0].preview || shown[0].preview->request.input != wanted.input;
    if (frame.keepsOldPicture)
        return frame;
    frame.streams = true;

    frameModel(settings);
    frame.views = layOutViews(settings, input.size);
    pose(settings, input, shown, frame);
    const glm::dmat4 framing = m_framing.toUnitSphere(poseAt(wanted.input->model, -1, 0));
    const std::array<Legend::Entry, 2> kinds{
        {{selectedColor, settings.hasPattern() ? "Pattern" : "Selected"}, {stampedColor, "Stamps"}}};
    Legend legend{"Selection"};
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        if (const std::shared_ptr<const Mesh>& mesh = m_selection.value()[kind]) {
            std::vector<Item>& items = frame.views[0].items;
            items.emplace(items.begin(),
                          SkinnedItem{.mesh = mesh,
                                      .model = framing,
                                      .material = {.color = {toLinear(kinds[kind].color), 1}, .roughness = 0.8F}});
            legend.entries.push_back(kinds[kind]);
        }
    }
    if (!legend.entries.empty())
        frame.annotations.legend = legend;
    frame.annotations.captions = {hintFor(settings)};
    frame.statistics.summary = "Selecting on the original model";
    frame.statistics.rows = {{"Triangles", groupDigits(double(wanted.input->summary.triangles))}};
    return frame;
}

std::optional<SurfacePoint> MeshScene::pointAt(const glm::dvec2& pixel, const MeshSettings& settings,
                                               const FrameInput& input) const
{
    const auto seen = hitAt(pixel, settings, input);
    if (!seen)
        return std::nullopt;
    const Ray ray = worldRay(settings, m_framing, input.size, pixel);
    return SurfacePoint{ray.origin + ray.direction * seen->first.distance * m_framing.radius, seen->first.normal};
}

bool MeshScene::takesStroke(const glm::dvec2& pixel, const Settings& anySettings, const FrameInput& input) const
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    return settings.showsSelection() && pointAt(pixel, settings, input);
}

std::string MeshScene::stroke(const Gesture& gesture, MeshSettings& settings, const FrameInput& input) const
{
    const bool isPress = gesture.movement == glm::dvec2(0);
    if (settings.tool == SelectTool::None) {
        constexpr double leastDrag = 8;
        const std::optional<SurfacePoint> middle = pointAt(gesture.start, settings, input);
        if (!middle || !settings.showsSelection())
            return {};
        // The pointer may leave the model, so it is followed on the plane that touches that.
        const Ray ray = worldRay(settings, m_framing, input.size, gesture.position);
        const double along =
            glm::dot(middle->position - ray.origin, middle->normal) / glm::dot(ray.direction, middle->normal);
        const bool isDragged =
            glm::distance(gesture.position, gesture.start) > leastDrag && along > 0 && std::isfinite(along);
        return placeStamp(settings, *middle,
                          isDragged ? std::optional(ray.origin + along * ray.direction) : std::nullopt);
    }
    if (!isPress && settings.tool != SelectTool::Paint && settings.tool != SelectTool::Erase)
        return {};
    // A quick stroke has few events, and must leave no gaps.
    const int steps = std::clamp(int(glm::length(gesture.movement) / 6), 1, 32);
    std::string message;
    for (int left = steps - 1; left >= 0; --left) {
        if (const auto point = pointAt(gesture.position - gesture.movement * (double(left) / steps), settings, input))
            message = select(settings, *point);
    }
    return message;
}

} // namespace tessera::ui
