#include "scene/mesh/surface_tools.h"

#include <tessera/picking.h>

#include <fmt/format.h>

namespace tessera::ui {
namespace {

/// To which places are rounded.
double stepOn(const LoadedModel& input)
{
    return input.longestSide / 2000;
}

/// Takes out of `items` those in the region of the point. Returns whether there were any.
bool dropRegion(const MeshSettings& settings, const glm::dvec3& point, std::span<const glm::dvec3> places,
                Patterns& items)
{
    const std::vector<bool> isThere = shareRegion(settings.input()->model, settings.subdivision, point, places);
    std::size_t index = 0;
    return std::erase_if(items, [&](const std::string&) { return isThere[index++]; }) > 0;
}

void fill(MeshSettings& settings, const glm::dvec3& point, bool adds)
{
    SurfacePlaces& places = settings.places;
    const Selection before = places.selectionOn(*settings.input());
    const std::string item = formatPlace(*settings.input(), point, stepOn(*settings.input()));
    const bool isOnlyPainted = !before.dabs.empty() && !before.dabs[0].erases && before.picks.empty() &&
                               before.skips.empty() && before.facing.empty();
    // The brush comes last in a selection, and would win.
    std::vector<glm::dvec3> centres(before.dabs.size());
    std::ranges::transform(before.dabs, centres.begin(), &Selection::Dab::centre);
    dropRegion(settings, point, centres, places.dabs);
    if (!adds && isOnlyPainted)
        return;
    if (adds) {
        const bool wasSkipped = dropRegion(settings, point, before.skips, places.skips);
        if (!wasSkipped || !places.picks.empty())
            places.picks.push_back(item);
    } else if (Patterns others = places.picks; dropRegion(settings, point, before.picks, others) && !others.empty()) {
        places.picks = others;
    } else {
        // Without its last pick, the selection would be the whole surface.
        places.skips.push_back(item);
    }
}

void dab(MeshSettings& settings, const glm::dvec3& point, bool adds)
{
    const LoadedModel& input = *settings.input();
    const double radius = settings.brushRadius.value_or(usualBrushRadius * input.longestSide);
    const std::string size = formatRounded(adds ? radius : -radius, radius / 100);
    Patterns& dabs = settings.places.dabs;
    if (!dabs.empty() && dabs.back().ends_with("," + size)) {
        SurfacePlaces last;
        last.dabs = {dabs.back()};
        if (glm::distance(last.selectionOn(input).dabs[0].centre, point) < radius / 4)
            return;
    }
    dabs.push_back(formatPlace(input, point, stepOn(input)) + "," + size);
}

std::shared_ptr<const Mesh> lifted(const Mesh& pieces, double height)
{
    Mesh mesh;
    Attribute& normals = mesh.attributes.emplace_back(Attribute{std::string(attribute::normal), 3});
    for (const glm::uvec3& triangle : pieces.triangles) {
        const glm::dvec3 first = pieces.positions[triangle.x];
        const glm::dvec3 across = glm::cross(glm::dvec3(pieces.positions[triangle.y]) - first,
                                             glm::dvec3(pieces.positions[triangle.z]) - first);
        if (across == glm::dvec3(0))
            continue;
        const glm::vec3 normal = glm::normalize(across);
        mesh.triangles.push_back(std::uint32_t(mesh.positions.size()) + glm::uvec3(0, 1, 2));
        for (int corner = 0; corner < 3; ++corner) {
            mesh.positions.push_back(pieces.positions[triangle[corner]] + float(height) * normal);
            for (int axis = 0; axis < 3; ++axis)
                normals.values.push_back(normal[axis]);
        }
    }
    return mesh.triangles.empty() ? nullptr : std::make_shared<const Mesh>(std::move(mesh));
}

} // namespace

std::string select(MeshSettings& settings, const SurfacePoint& point)
{
    constexpr int facingDegrees = 30;
    const SelectTool tool = settings.tool;
    // A tool does to what is shown what its name says, also if that is inverted.
    const bool adds = (tool == SelectTool::Pick || tool == SelectTool::Paint) != settings.places.isInverted;
    if (tool == SelectTool::Facing) {
        settings.places.facing.push_back(
            fmt::format("{},{}", formatPlace(*settings.input(), point.normal, 1e-3), facingDegrees));
        return fmt::format("Faces within {}° of that one", facingDegrees);
    }
    if (tool == SelectTool::Pick || tool == SelectTool::Skip)
        fill(settings, point.position, adds);
    else
        dab(settings, point.position, adds);
    return {};
}

std::string placeStamp(MeshSettings& settings, const SurfacePoint& middle, const std::optional<glm::dvec3>& edge)
{
    constexpr double degreesPerStep = 5;
    const LoadedModel& input = *settings.input();
    SurfacePlaces& places = settings.places;
    const std::size_t last = places.stamps.size() - 1;
    places.stampPlaces = withItem(places.stampPlaces, last, formatPlace(input, middle.position, stepOn(input)));
    if (!edge)
        return {};
    const glm::dvec3 reach = *edge - middle.position;
    const std::string width = formatRounded(
        std::clamp(2 * glm::length(reach), input.longestSide / 50, 4 * input.longestSide), 10 * stepOn(input));
    const std::string angle =
        formatRounded(degreesPerStep * std::round(stampAngle(middle.normal, reach) / degreesPerStep), 1);
    places.stampSizes = withItem(places.stampSizes, last, width);
    places.stampAngles = withItem(places.stampAngles, last, angle);
    return fmt::format("{}{} wide, at {}°", width, settings.lengthSuffix(), angle);
}

RefineRequest selectionRequest(const MeshSettings& settings, std::uint64_t maxTriangles)
{
    const SubdivideOptions all = settings.refineOptions(maxTriangles).subdivision;
    RefineOptions options{.subdivision = {.creaseAngle = all.creaseAngle,
                                          .only = settings.subdivision.only,
                                          .except = settings.subdivision.except,
                                          .displacement = all.displacement,
                                          .selection = all.selection}};
    return {settings.input(), std::move(options)};
}

SelectionOverlay makeSelectionOverlay(const RefineRequest& request, const JobControl& job)
{
    SubdivideOptions options = request.options.subdivision;
    if (options.displacement)
        options.displacement = fittedRelief(request.input->model, request.options);
    const SelectionPicture picture = drawSelection(request.input->model, options, job);
    const double gap = request.input->longestSide / 1000;
    return {lifted(picture.selected, gap), lifted(picture.stamped, 2 * gap)};
}

} // namespace tessera::ui
