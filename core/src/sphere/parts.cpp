#include <tessera/sphere_parts.h>

#include "base/parallel.h"
#include "sphere/half_edge_mesh.h"

#include <algorithm>

namespace tessera {
namespace {

/// Of the radius. It is well above the rounding of a vertex.
constexpr double sameLength = 1e-6;

std::vector<StrutType> sortStruts(const HalfEdgeMesh& sphere)
{
    std::vector<double> lengths;
    for (std::uint32_t halfEdge = 0; halfEdge < sphere.twins.size(); ++halfEdge) {
        if (halfEdge < sphere.twins[halfEdge])
            lengths.push_back(glm::distance(sphere.startOf(halfEdge), sphere.endOf(halfEdge)));
    }
    std::ranges::sort(lengths);
    std::vector<StrutType> types;
    double shortestOfType = -1;
    for (const double length : lengths) {
        if (length > shortestOfType + sameLength) {
            shortestOfType = length;
            types.emplace_back();
        }
        StrutType& type = types.back();
        type.chordFactor += (length - type.chordFactor) / double(++type.count);
    }
    return types;
}

Cell cellOf(const HalfEdgeMesh& sphere, std::size_t face, double radius)
{
    const std::uint32_t first = sphere.faces.starts[face];
    Cell cell{.sides = int(sphere.faces[face].size())};
    glm::dvec3 twiceArea(0);
    for (std::uint32_t halfEdge = first; halfEdge < sphere.faces.starts[face + 1]; ++halfEdge) {
        twiceArea += glm::cross(sphere.startOf(halfEdge), sphere.endOf(halfEdge));
        if (sphere.twins[halfEdge] != HalfEdgeMesh::none)
            cell.neighbours.push_back(sphere.faceOf[sphere.twins[halfEdge]]);
    }
    const glm::dvec3 normal = glm::normalize(twiceArea);
    cell.centre = normal * glm::dot(normal, sphere.startOf(first)) * radius;
    cell.area = glm::length(twiceArea) / 2 * radius * radius;
    return cell;
}

DomeBase baseOf(const HalfEdgeMesh& dome)
{
    std::vector<double> heights;
    double sum = 0;
    for (std::uint32_t halfEdge = 0; halfEdge < dome.twins.size(); ++halfEdge) {
        if (dome.twins[halfEdge] == HalfEdgeMesh::none)
            sum += heights.emplace_back(dome.startOf(halfEdge).y);
    }
    const auto [lowest, highest] = std::ranges::minmax(heights);
    return {(1 - sum / double(heights.size())) / 2, highest - lowest > sameLength ? (highest - lowest) / 2 : 0};
}

} // namespace

SphereParts spheres::partsOf(const HalfEdgeMesh& sphere, const SphereOptions& options, const JobControl& job)
{
    SphereParts parts{.vertices = sphere.points.size(), .faces = sphere.faces.size(), .struts = sortStruts(sphere)};
    for (const StrutType& type : parts.struts)
        parts.edges += type.count;
    parts.cells.resize(options.dual ? parts.faces : 0);
    parallelForEach(parts.cells.size(), job,
                    [&](std::size_t face) { parts.cells[face] = cellOf(sphere, face, options.radius); });
    if (options.dome < 1)
        parts.base = baseOf(sphere);
    return parts;
}

SphereParts listSphereParts(const SphereOptions& options, const JobControl& job)
{
    return partsOf({makeSphereFaces(options, subJob(job, 0, 0.4)), subJob(job, 0.4, 0.6)}, options,
                   subJob(job, 0.9, 1));
}

} // namespace tessera
