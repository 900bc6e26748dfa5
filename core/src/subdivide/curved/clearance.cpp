// However a patch is cut into triangles, those lie between it and its flat face. So it is safe if it stops short of the
// flat faces over it, or halfway to those that may bulge too.

#include "subdivide/curved/clearance.h"

#include "mesh/convex_polygon.h"
#include "mesh/normals.h"
#include "model/animation.h"
#include "model/deformation.h"

#include <map>

namespace tessera::inline subdivision {

/// One patch, in whose coordinates x and y are the weights of its second and third corners, and z is the height.
class Clearance::Probe {
public:
    Probe(const Clearance& clearance, const PnTriangle& patch, const glm::dvec3& normal)
        : m_clearance(clearance), m_patch(patch), m_normal(normal),
          m_toOwn(glm::inverse(
              glm::dmat3(patch.corners[1] - patch.corners[0], patch.corners[2] - patch.corners[0], normal)))
    {
        for (const glm::dvec3& offset : {patch.edges[0][0], patch.edges[0][1], patch.edges[1][0], patch.edges[1][1],
                                         patch.edges[2][0], patch.edges[2][1], patch.middle}) {
            below = std::min(below, glm::dot(offset, normal) / halfway);
            above = std::max(above, glm::dot(offset, normal) / halfway);
        }
    }

    void add(std::uint32_t obstacle)
    {
        const glm::dmat3 corners = m_clearance.m_tree.cornersOf(obstacle);
        const glm::dvec3 heights = m_normal * corners - glm::dot(m_normal, m_patch.corners[0]);
        const bool isNeighbour = std::ranges::any_of(m_patch.corners, [&](const glm::dvec3& own) {
            return own == corners[0] || own == corners[1] || own == corners[2];
        });
        // A neighbour touches the face at least.
        const double slack = isNeighbour ? -m_clearance.m_rounding : m_clearance.m_rounding;
        if (std::max({heights.x, heights.y, heights.z}) < below - slack ||
            std::min({heights.x, heights.y, heights.z}) > above + slack)
            return;
        const ConvexPolygon over = partOver(corners, isNeighbour ? 0.03 : 0);
        if (over.corners().size() < 3)
            return;
        const auto [lowest, highest] =
            std::ranges::minmax(over.corners(), {}, [](const glm::dvec3& at) { return at.z; });
        const double rounding = m_clearance.m_rounding;
        const bool isCoincident = lowest.z > -rounding && highest.z < rounding;
        if (isNeighbour ? isCoincident : lowest.z < rounding && highest.z > -rounding && !isCoincident) {
            m_meetsAnother |= !isNeighbour;
            return;
        }
        const PnTriangle other = m_clearance.placedPatch(obstacle);
        const double facing =
            glm::dot(unitOrZero(glm::cross(corners[1] - corners[0], corners[2] - corners[0])), m_normal);
        double& room = std::abs(facing) > 0.7 ? m_underParallel : m_underOthers;
        const glm::dvec3 middle = over.middle();
        glm::dvec3 previous = over.corners().back();
        for (const glm::dvec3& corner : over.corners()) {
            for (const glm::dvec3& point : {corner, (corner + previous) / 2.0, (corner + middle) / 2.0, middle})
                room = std::min(room, isNeighbour ? roomBeside(other, point) : roomUnder(other, point));
            previous = corner;
        }
    }

    /// Where parts already pass through each other, it does no harm that the line between them moves.
    [[nodiscard]] double room() const { return std::min(m_underParallel, m_meetsAnother ? 1 : m_underOthers); }

    /// Nothing that is higher or lower matters.
    double below = 0;
    double above = 0;

private:
    static constexpr double halfway = 0.45;

    [[nodiscard]] ConvexPolygon partOver(const glm::dmat3& corners, double margin) const
    {
        const glm::dvec3& origin = m_patch.corners[0];
        const glm::dmat3 own = m_toOwn * (corners - glm::dmat3(origin, origin, origin));
        const std::array<glm::dvec4, 5> sides = {{{1, 0, 0, -margin},
                                                  {0, 1, 0, -margin},
                                                  {-1, -1, 0, 1 - margin},
                                                  {0, 0, 1, above - below},
                                                  {0, 0, -1, above - below}}};
        const auto shutsOut = [&](const glm::dvec4& side) {
            return std::max({heightAbove(side, own[0]), heightAbove(side, own[1]), heightAbove(side, own[2])}) <= 0;
        };
        if (std::ranges::any_of(sides, shutsOut))
            return {};
        ConvexPolygon part(own);
        for (const glm::dvec4& side : sides)
            part = part.clipped(side);
        return part;
    }

    [[nodiscard]] double bulgeAt(const glm::dvec3& point) const
    {
        return glm::dot(m_patch.offsetAt({1 - point.x - point.y, point.x, point.y}), m_normal);
    }

    [[nodiscard]] double roomUnder(const PnTriangle& other, const glm::dvec3& point) const
    {
        const double bulge = bulgeAt(point);
        const double rounding = m_clearance.m_rounding;
        if (std::abs(bulge) < rounding || point.z * glm::sign(bulge) < -rounding)
            return 1;
        return std::abs(point.z / bulge) * (other.isFlat() ? 2 * halfway : halfway);
    }

    /// A neighbour at a sharp edge shares that edge's curve, so only what they do apart counts.
    [[nodiscard]] double roomBeside(const PnTriangle& other, const glm::dvec3& point) const
    {
        const glm::dvec3 place = m_patch.flatAt({1 - point.x - point.y, point.x, point.y}) + m_normal * point.z;
        const glm::dvec3 weights =
            closestOnTriangle(place, {other.corners[0], other.corners[1], other.corners[2]}).weights;
        const double closing = (bulgeAt(point) - glm::dot(other.offsetAt(weights), m_normal)) * glm::sign(point.z);
        return closing > m_clearance.m_rounding ? 2 * halfway * std::abs(point.z) / closing : 1;
    }

    const Clearance& m_clearance;
    const PnTriangle& m_patch;
    glm::dvec3 m_normal;
    glm::dmat3 m_toOwn;
    double m_underParallel = 1;
    double m_underOthers = 1;
    bool m_meetsAnother = false;
};

Clearance::Clearance(const Model& model, const Patches& patches, double strength, const JobControl& job)
    : m_patches(patches), m_strength(strength),
      m_surface(model, largestOfEachShape(model, placements(model)), originNear(model), job),
      m_tree(m_surface.positions, m_surface.triangles, job), m_rounding(2 * roundingOf(m_surface.positions)),
      m_firstTriangles(patches.meshes.size(), none)
{
    std::map<const Mesh*, std::size_t> numbers;
    for (const Patches::PatchMesh& mesh : patches.meshes)
        numbers.emplace(patches.groups[mesh.group].meshes[mesh.member], numbers.size());
    const Pose rest = samplePose(model);
    const std::vector<bool> isVisible = findVisible(model.nodes);
    for (const PlacedSurface::Member& placed : m_surface.members) {
        Member& member = m_members.emplace_back(Member{deformationOf(model, placed.placement, rest)});
        member.isShown = placed.placement.node < 0 || isVisible[placed.placement.node];
        if (const auto number = numbers.find(placed.mesh); number != numbers.end()) {
            member.firstFace = patches.meshes[number->second].firstFace;
            m_firstTriangles[number->second] = placed.firstTriangle;
        }
    }
}

std::size_t Clearance::memberOf(std::uint32_t triangle) const
{
    return std::size_t(
        std::ranges::upper_bound(m_surface.members, triangle, {}, &PlacedSurface::Member::firstTriangle) -
        m_surface.members.begin() - 1);
}

bool Clearance::showTogether(std::size_t member, std::size_t other) const
{
    return (m_members[member].isShown && m_members[other].isShown) ||
           m_surface.members[member].placement.shape == m_surface.members[other].placement.shape;
}

PnTriangle Clearance::placedPatch(std::uint32_t triangle) const
{
    const std::size_t index = memberOf(triangle);
    const PlacedSurface::Member& placed = m_surface.members[index];
    const std::uint32_t face = triangle - placed.firstTriangle;
    PnTriangle patch;
    if (const Member& member = m_members[index]; member.firstFace != none)
        patch = m_patches[member.firstFace + face].transformed(
            glm::dmat3(matrixAt(member.deformation, *placed.mesh, placed.mesh->triangles[face].x)) * m_strength);
    const glm::dmat3 corners = m_tree.cornersOf(triangle);
    patch.corners = {corners[0], corners[1], corners[2]};
    return patch;
}

double Clearance::roomFor(std::size_t face) const
{
    const std::size_t mesh = m_patches.meshOf(face);
    if (m_firstTriangles[mesh] == none)
        return 1;
    const auto triangle = std::uint32_t(m_firstTriangles[mesh] + face - m_patches.meshes[mesh].firstFace);
    const PnTriangle patch = placedPatch(triangle);
    const auto& [a, b, c] = patch.corners;
    const glm::dvec3 normal = unitOrZero(glm::cross(b - a, c - a));
    if (normal == glm::dvec3(0))
        return 1;
    Probe probe(*this, patch, normal);
    if (probe.above - probe.below < m_rounding)
        return 1;
    const glm::dvec3 down = normal * (probe.below - m_rounding);
    const glm::dvec3 up = normal * (probe.above + m_rounding);
    const std::size_t member = memberOf(triangle);
    // In a fan of thousands, looking at them all would take quadratic time. Such a face stays flat.
    int left = 4096;
    m_tree.forEachInBox(glm::min(a, glm::min(b, c)) + glm::min(down, up),
                        glm::max(a, glm::max(b, c)) + glm::max(down, up), [&](std::uint32_t other) {
                            if (other != triangle && showTogether(member, memberOf(other)))
                                probe.add(other);
                            return --left > 0;
                        });
    return left > 0 ? probe.room() : 0;
}

} // namespace tessera::inline subdivision
