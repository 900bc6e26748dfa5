#include "subdivide/borders.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/vertices.h"
#include "model/animation.h"
#include "model/deformation.h"
#include "model/hierarchy.h"
#include "subdivide/options.h"

#include <tessera/pose.h>

#include <algorithm>
#include <cfloat>
#include <map>
#include <utility>

namespace tessera::inline subdivision {
namespace {

/// One end of an open edge, in the world.
struct BorderEnd {
    std::size_t group;
    /// Of the group's welded surface.
    std::uint32_t edge;
    std::uint32_t vertex;
    glm::dvec3 position;
    /// Its shape normal, or 0 if the group has none.
    glm::vec3 normal;
};

/// The two ends of each open edge follow each other.
std::vector<BorderEnd> findEnds(const Model& model, std::span<const MeshGroup> groups,
                                std::span<const WeldedSurface> surfaces)
{
    const Pose rest = samplePose(model);
    std::map<std::size_t, Placement> firstPlacements;
    for (const Placement& placement : placements(model))
        firstPlacements.emplace(placement.shape, placement);
    std::vector<BorderEnd> ends;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const WeldedSurface& surface = surfaces[group];
        for (std::size_t member = 0; member < groups[group].meshes.size(); ++member) {
            const auto placement = firstPlacements.find(groups[group].members[member].shape);
            if (placement == firstPlacements.end())
                continue;
            const Mesh& mesh = *groups[group].meshes[member];
            Buffer<std::uint32_t> vertices;
            Buffer<std::uint32_t> edges;
            const Buffer<glm::vec3>& shapeNormals = groups[group].shapeNormals;
            Buffer<float> shaping;
            for (std::size_t halfEdge = 0; halfEdge < 3 * mesh.triangles.size(); ++halfEdge) {
                const std::uint32_t edge = surface.edges.groupOf[3 * surface.firstFace[member] + halfEdge];
                if (surface.uses[edge].count == 1 && !isCollapsed(mesh.triangles[halfEdge / 3])) {
                    vertices.push_back(startOf(mesh.triangles, halfEdge));
                    vertices.push_back(endOf(mesh.triangles, halfEdge));
                    edges.push_back(edge);
                    for (const std::size_t corner : {halfEdge, nextHalfEdge(halfEdge)}) {
                        for (int axis = 0; axis < 3 && !shapeNormals.empty(); ++axis)
                            shaping.push_back(shapeNormals[3 * surface.firstFace[member] + corner][axis]);
                    }
                }
            }
            Deformation deformation = deformationOf(model, placement->second, rest);
            deformation.morphWeights.clear();
            Mesh border = gatherVertices(mesh, vertices);
            border.morphTargets.clear();
            border.attributes.clear();
            if (!shaping.empty())
                border.attributes.push_back({std::string(attribute::normal), 3, std::move(shaping)});
            const Mesh placed = deformed(border, deformation);
            const auto normals = viewAs<glm::vec3>(placed.find(attribute::normal));
            for (std::size_t k = 0; k < vertices.size(); ++k)
                ends.push_back({group, edges[k / 2], surface.places.groupOf[surface.firstVertex[member] + vertices[k]],
                                placed.positions[k], normals.empty() ? glm::vec3(0) : normals[k]});
        }
    }
    return ends;
}

/// For each end, the first one that is in the same place but for rounding.
std::vector<std::size_t> findSpots(std::span<const BorderEnd> ends)
{
    double largest = DBL_MIN;
    for (const BorderEnd& end : ends)
        largest = std::max(largest, glm::length(end.position));
    std::map<std::array<double, 3>, std::size_t> cells;
    std::vector<std::size_t> spots(ends.size());
    for (std::size_t end = 0; end < ends.size(); ++end) {
        const glm::dvec3 place = ends[end].position / largest * 1e5;
        const auto cellAt = [&](const glm::dvec3& shift) {
            const glm::dvec3 cell = glm::floor(glm::mix(place + shift, glm::dvec3(0), glm::isnan(place)));
            return std::array{cell.x, cell.y, cell.z};
        };
        spots[end] = end;
        for (int corner = 0; corner < 8; ++corner) {
            if (const auto near = cells.find(cellAt(glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2) * 0.2 - 0.1));
                near != cells.end())
                spots[end] = near->second;
        }
        cells.emplace(cellAt(glm::dvec3(0)), spots[end]);
    }
    return spots;
}

/// The vertices that one group will hold still, whatever its neighbours do: pinned ones, and those at creases.
std::vector<bool> findFixedVertices(const MeshGroup& group, WeldedSurface& surface, const SubdivideOptions& options)
{
    std::vector<bool> isFixed = surface.marked(group.pinned);
    if (!isSmoothing(options.scheme))
        return isFixed;
    surface.takeCreases(group.meshes);
    for (std::size_t halfEdge = 0; halfEdge < surface.edges.groupOf.size(); ++halfEdge) {
        const std::uint32_t start = startOf(surface.triangles, halfEdge);
        if (surface.sharpnessOf(surface.edges.groupOf[halfEdge]) > 0 || surface.creases.at(start, start) > 0)
            isFixed[start] = true;
    }
    return isFixed;
}

} // namespace

std::vector<WeldedSurface> weldEach(std::span<const MeshGroup> groups, const JobControl& job)
{
    std::vector<WeldedSurface> surfaces;
    surfaces.reserve(groups.size());
    for (const MeshGroup& group : groups) {
        checkpoint(job, 0);
        surfaces.emplace_back(group.meshes);
    }
    return surfaces;
}

void pinSharedBorders(const Model& model, const SubdivideOptions& options, std::span<MeshGroup> groups)
{
    const Scheme scheme = options.scheme;
    if (scheme == Scheme::Linear || groups.size() < 2)
        return;
    std::vector<WeldedSurface> surfaces = weldEach(groups);
    const std::vector<BorderEnd> ends = findEnds(model, groups, surfaces);
    const std::vector<std::size_t> spots = findSpots(ends);
    std::vector<std::vector<bool>> isFixed;
    for (std::size_t group = 0; group < groups.size(); ++group)
        isFixed.push_back(findFixedVertices(groups[group], surfaces[group], options));
    // A curve leaves a place along its normal's plane, and smoothing moves it towards its neighbours on the border.
    std::map<std::pair<std::size_t, std::size_t>, std::uint64_t> neighbours;
    std::vector<bool> shared(ends.size());
    for (std::size_t end = 0; end < ends.size(); ++end) {
        neighbours[{spots[end], ends[end].group}] += mixHash(1, spots[end ^ 1]);
        shared[spots[end]] = shared[spots[end]] || ends[end].group != ends[spots[end]].group;
    }
    std::vector<bool> disputed(ends.size());
    for (std::size_t end = 0; end < ends.size(); ++end) {
        const BorderEnd& first = ends[spots[end]];
        const bool movesApart =
            scheme == Scheme::Curved
                ? first.normal == glm::vec3(0) || glm::distance(ends[end].normal, first.normal) > 1e-5F
                : neighbours[{spots[end], ends[end].group}] != neighbours[{spots[end], first.group}];
        if (movesApart || isFixed[ends[end].group][ends[end].vertex])
            disputed[spots[end]] = shared[spots[end]];
    }
    for (std::size_t end = 0; end < ends.size(); ++end) {
        if (disputed[spots[end]])
            groups[ends[end].group].pinned.push_back(surfaces[ends[end].group].positions[ends[end].vertex]);
    }
}

SharedEdges::SharedEdges(const Model& model, std::span<const MeshGroup> groups)
{
    const std::vector<WeldedSurface> surfaces = weldEach(groups);
    std::vector<std::size_t> firstEdge;
    firstEdge.reserve(surfaces.size());
    for (const WeldedSurface& surface : surfaces)
        firstEdge.push_back(std::exchange(count, count + surface.uses.size()));

    // A welded edge runs from its lower vertex, but an open one from its lower spot.
    Buffer<std::uint32_t> standIn = identityMap(count);
    std::vector<bool> isTurned(count);
    const std::vector<BorderEnd> ends = findEnds(model, groups, surfaces);
    const std::vector<std::size_t> spots = findSpots(ends);
    std::map<std::pair<std::size_t, std::size_t>, std::uint32_t> firstBetween;
    for (std::size_t end = 0; end < ends.size(); end += 2) {
        if (spots[end] == spots[end + 1])
            continue;
        const auto edge = std::uint32_t(firstEdge[ends[end].group] + ends[end].edge);
        standIn[edge] = firstBetween.try_emplace(std::minmax(spots[end], spots[end + 1]), edge).first->second;
        isTurned[edge] = (ends[end].vertex < ends[end + 1].vertex) != (spots[end] < spots[end + 1]);
    }
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const WeldedSurface& surface = surfaces[group];
        for (std::size_t halfEdge = 0; halfEdge < surface.edges.groupOf.size(); ++halfEdge) {
            const std::size_t edge = firstEdge[group] + surface.edges.groupOf[halfEdge];
            const auto [start, end] = endsOf(surface.triangles, halfEdge);
            edgeOf.push_back(start == end ? none : standIn[edge]);
            isReversed.push_back((start > end) != isTurned[edge]);
        }
    }
}

} // namespace tessera::inline subdivision
