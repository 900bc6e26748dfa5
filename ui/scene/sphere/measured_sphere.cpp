#include "scene/sphere/measured_sphere.h"

#include "base/parallel.h"
#include "frame/items.h"

#include <algorithm>

namespace tessera::ui {
namespace {

/// Listing a sphere's parts takes far longer than building it, and the counts of a closed one follow from its faces.
SphereParts countClosed(const SphereOptions& options)
{
    const auto faces = std::uint64_t(countTriangles(options));
    return {.vertices = faces / 2 + 2, .edges = 3 * faces / 2, .faces = faces};
}

int nearestStrut(const std::vector<StrutType>& struts, double length)
{
    const auto longer = std::ranges::lower_bound(struts, length, {}, &StrutType::chordFactor);
    const bool isShorterNearer =
        longer == struts.end() ||
        (longer != struts.begin() && length - longer[-1].chordFactor < longer->chordFactor - length);
    return int(longer - struts.begin()) - (isShorterNearer ? 1 : 0);
}

Buffer<glm::vec3> findSideKinds(const Mesh& mesh, const std::vector<StrutType>& shownStruts, const JobControl& job)
{
    Buffer<glm::vec3> kinds(mesh.triangles.size(), glm::vec3(PlainSide));
    parallelForEach(shownStruts.empty() ? 0 : kinds.size(), job, [&](std::size_t index) {
        const glm::uvec3& triangle = mesh.triangles[index];
        for (int side = 0; side < 3; ++side)
            kinds[index][side] = float(nearestStrut(
                shownStruts, glm::distance(mesh.positions[triangle[side]], mesh.positions[triangle[(side + 1) % 3]])));
    });
    // A dual's polygons are fans, in which a triangle's last side is the next one's first.
    std::size_t first = 0;
    for (const std::uint32_t corners : mesh.polygonSizes) {
        for (std::size_t triangle = first + 1; triangle < first + corners - 2; ++triangle)
            kinds[triangle - 1][2] = kinds[triangle][0] = NoSide;
        first += corners - 2;
    }
    return kinds;
}

} // namespace

MeasuredSphere buildSphere(const SphereBuild& build, const JobControl& job)
{
    const SphereOptions& options = build.options;
    const bool listsParts = build.showsStruts || options.dual || options.dome < 1;
    SphereWithParts made = listsParts
                               ? makeSphereWithParts(options, subJob(job, 0, 0.9))
                               : SphereWithParts{makeSphere(options, subJob(job, 0, 0.9)),
                                                 measureSphere(options, subJob(job, 0.9, 1)), countClosed(options)};
    MeasuredSphere sphere{.options = options, .quality = made.quality};
    sphere.mesh = std::make_shared<const Mesh>(std::move(made.mesh));
    sphere.parts = std::move(made.parts);
    sphere.parts.cells = {};
    if (build.showsStruts || options.dual)
        sphere.sideKinds = std::make_shared<const Buffer<glm::vec3>>(findSideKinds(
            *sphere.mesh, build.showsStruts ? sphere.parts.struts : std::vector<StrutType>(), subJob(job, 0.9, 1)));
    return sphere;
}

} // namespace tessera::ui
