#include "simplify/quadric_mesh.h"

namespace tessera::inline simplifying {

QuadricMesh::QuadricMesh(const InputSurface& surface, const FittingPoses& fitting,
                         std::span<const std::uint64_t> copies)
    : input(surface), poses(fitting), mesh(surface.mesh), quadrics(findQuadrics(input)),
      m_facesLeft(input.members.size())
{
    mesh.linkCorners();
    for (const InputSurface::Member& member : input.members)
        m_copies.push_back(copies[member.place.shape]);
    for (const EditFace& face : mesh.faces) {
        count += m_copies[face.member];
        ++m_facesLeft[face.member];
    }
}

inline float QuadricMesh::withLengthAndMotion(float cost, const EditVertex& from, const EditVertex& to) const
{
    // Of the collapses in a plane, the shortest go first, which keeps the fans small.
    cost += 1e-5F * glm::distance(from.position, to.position);
    for (std::size_t pose = 1;
         poses.kindOf(from.source) != poses.kindOf(to.source) && pose < std::min<std::size_t>(poses.size(), 8); ++pose)
        cost = std::max(cost, 0.1F * glm::distance(poses.positionOf(from, pose),
                                                   poses.positionOf({from.position, to.source}, pose)));
    return cost;
}

std::pair<float, EditVertex> QuadricMesh::placeByQuadrics(Index gone, Index kept) const
{
    // Unless the best place gains this much, an end stays exactly where it is, and its planes with it.
    constexpr float worthMoving = 0.9F;
    constexpr float rounding = 2e-7F;
    const Quadric both = quadrics[gone] + quadrics[kept];
    const EditVertex& from = mesh.vertices[gone];
    const EditVertex& to = mesh.vertices[kept];
    std::pair best(both.distanceOf(to.position), to);
    if (!isLocked(kept)) {
        if (const float distance = both.distanceOf(from.position); distance < best.first)
            best = {distance, from};
        const glm::vec3 free = both.minimum((from.position + to.position) / 2.0F);
        if (const float distance = both.distanceOf(free); distance + rounding < worthMoving * best.first)
            best = {distance,
                    {free, (glm::distance(free, from.position) < glm::distance(free, to.position) ? from : to).source}};
    }
    return {withLengthAndMotion(best.first, from, to), best.second};
}

float QuadricMesh::roughCostOf(Index gone, Index kept) const
{
    const EditVertex& from = mesh.vertices[gone];
    const EditVertex& to = mesh.vertices[kept];
    const float least =
        (quadrics[gone] + quadrics[kept]).leastBetween((isLocked(kept) ? to : from).position, to.position);
    return withLengthAndMotion(least, from, to);
}

bool QuadricMesh::apply(const Edit& edit)
{
    const auto countFaces = [&](std::int64_t sign) {
        const auto add = [&](const EditFace& face, std::int64_t faces) {
            m_facesLeft[face.member] += faces;
            count += std::uint64_t(faces) * m_copies[face.member];
        };
        for (const Index face : edit.removed)
            add(mesh.faces[face], -sign);
        for (const EditFace& face : edit.added)
            add(face, sign);
    };
    countFaces(1);
    if (std::ranges::any_of(edit.removed, [&](Index face) { return m_facesLeft[mesh.faces[face].member] == 0; })) {
        countFaces(-1);
        return false;
    }
    if (edit.gone != noIndex)
        quadrics[edit.vertex] += quadrics[edit.gone];
    if (edit.vertex == Edit::newVertex)
        quadrics.push_back({});
    mesh.apply(edit);
    return true;
}

void QuadricMesh::compact()
{
    const Buffer<Index> kept = mesh.compact();
    for (std::size_t vertex = 0; vertex < kept.size(); ++vertex)
        quadrics[vertex] = quadrics[kept[vertex]];
    quadrics.resize(kept.size());
}

} // namespace tessera::inline simplifying
