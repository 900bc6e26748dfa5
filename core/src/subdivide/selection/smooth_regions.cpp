#include "subdivide/selection/smooth_regions.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/normals.h"
#include "model/solid.h"

namespace tessera::inline subdivision {

SmoothRegions::SmoothRegions(const RestSurface& rest, const JobControl& job) : surface(rest)
{
    for (std::size_t face = 0; face < surface.size(); ++face) {
        glm::mat3 corners = surface[face].corners;
        // A node may mirror the mesh, which turns its winding.
        if (glm::determinant(glm::dmat3(surface.matrixAt(face, glm::dvec3(1.0 / 3)))) < 0)
            std::swap(corners[1], corners[2]);
        addTriangle(corners);
        m_area += surface[face].area;
    }
    const Model untouched = surface.untouchedParts();
    for (const Shape& shape : posed(untouched, poseAt(untouched)).shapes) {
        for (const Primitive& primitive : shape.primitives) {
            const auto placed = [&](std::uint32_t vertex) {
                return glm::vec3(surface.frame() * glm::dvec4(primitive.mesh.positions[vertex], 1));
            };
            for (const glm::uvec3& triangle : primitive.mesh.triangles)
                addTriangle({placed(triangle.x), placed(triangle.y), placed(triangle.z)});
        }
    }
    m_tree.emplace(m_positions, m_triangles, job);
    groupFaces();
    checkpoint(job, 1);
    findPieces();
    const Solid solid = sumSolid(surface.faces.model, glm::dmat4(1), withoutProgress(job)).solid();
    m_isSolid = solid.isClosed && solid.volume > 0;
}

void SmoothRegions::addTriangle(const glm::mat3& corners)
{
    m_triangles.push_back(std::uint32_t(m_positions.size()) + glm::uvec3(0, 1, 2));
    for (int k = 0; k < 3; ++k)
        m_positions.push_back(corners[k]);
}

void SmoothRegions::groupFaces()
{
    constexpr double inOnePlane = 0.999995; // 0.18°
    DisjointSets regions(surface.size());
    DisjointSets facets(surface.size());
    for (std::size_t side = 0; side < 3 * surface.size(); ++side) {
        const std::size_t face = side / 3;
        const std::size_t other = surface.around(side) / 3;
        if (!surface[face].isSmooth[side % 3])
            continue;
        regions.join(face, other);
        if (glm::dot(flatNormalOf(face), flatNormalOf(other)) > inOnePlane)
            facets.join(face, other);
    }
    for (std::size_t face = 0; face < surface.size(); ++face) {
        m_regions.push_back(regions.leader(face));
        m_facets.push_back(facets.leader(face));
    }
}

void SmoothRegions::findPieces()
{
    const Groups places = groupEqual(
        m_positions.size(), [&](std::size_t corner) { return hashOf(m_positions[corner]); },
        [&](std::size_t a, std::size_t b) { return m_positions[a] == m_positions[b]; });
    DisjointSets pieces(m_triangles.size());
    for (std::size_t corner = 0; corner < m_positions.size(); ++corner)
        pieces.join(corner / 3, places.first[places.groupOf[corner]] / 3);
    for (std::size_t side = 0; side < 3 * surface.size(); ++side)
        pieces.join(side / 3, surface.around(side) / 3);
    for (std::size_t triangle = 0; triangle < m_triangles.size(); ++triangle)
        m_pieces.push_back(pieces.leader(triangle));
}

glm::dvec3 SmoothRegions::flatNormalOf(std::size_t triangle) const
{
    return unitOrZero(areaNormal(m_positions, m_triangles[triangle]));
}

std::optional<FaceSample> SmoothRegions::nearestTo(const glm::dvec3& place) const
{
    const glm::dvec3 point = surface.frame() * glm::dvec4(place, 1);
    const auto hasArea = [&](std::uint32_t triangle) { return flatNormalOf(triangle) != glm::dvec3(0); };
    if (surface.size() == 0)
        return std::nullopt;
    const TriangleTree::Nearest nearest = m_tree->nearest(point, 0, 0, hasArea);
    if (nearest.triangle >= surface.size() || !std::isfinite(nearest.distance))
        return std::nullopt;
    return FaceSample{nearest.triangle, closestOnTriangle(point, surface[nearest.triangle].corners).weights, 0};
}

std::vector<FaceSample> SmoothRegions::samplesOn(const std::vector<bool>& faces, double spacing) const
{
    // Roberts's sequence goes on from face to face, so that slivers side by side are covered between them.
    constexpr glm::dvec2 step(0.7548776662466927, 0.5698402909980532);
    std::vector<FaceSample> samples;
    for (std::uint32_t face = 0; face < surface.size(); ++face) {
        const double area = faces[face] ? surface[face].area : 0;
        const double count = std::ceil(area / (spacing * spacing));
        for (int index = 0; index < int(count); ++index) {
            glm::dvec2 along = glm::fract(0.5 + step * double(samples.size()));
            along = along.x + along.y > 1 ? 1.0 - along : along;
            // A ray from the very edge could meet the next face.
            const glm::dvec3 weights = glm::mix(glm::dvec3(1 - along.x - along.y, along), glm::dvec3(1.0 / 3), 0.02);
            samples.push_back({face, weights, area / count});
        }
    }
    return samples;
}

} // namespace tessera::inline subdivision
