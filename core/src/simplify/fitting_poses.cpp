#include "simplify/fitting_poses.h"

#include "base/parallel.h"
#include "measure/matched_poses.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "model/deformation.h"

#include <algorithm>

namespace tessera::inline simplifying {
namespace {

Buffer<Index> findKinds(const InputSurface& input)
{
    Buffer<std::uint64_t> hashes;
    for (const auto& [member, vertex] : input.origins) {
        const Mesh& mesh = *input.members[member].mesh;
        std::uint64_t hash = 1;
        for (const Influence& influence : influencesOf(mesh, vertex))
            hash = mixFloat(mixHash(hash, influence.bone), influence.weight);
        for (std::size_t target = 0; target < mesh.morphTargets.size(); ++target) {
            if (const glm::vec3 offset = morphOffset(mesh, target, vertex); offset != glm::vec3(0))
                hash = mixHash(mixHash(hash, target), hashOf(offset));
        }
        hashes.push_back(hash);
    }
    const auto hashAt = [&](std::size_t vertex) { return hashes[vertex]; };
    return groupEqual(hashes.size(), hashAt, [&](std::size_t a, std::size_t b) { return hashes[a] == hashes[b]; })
        .groupOf;
}

std::vector<Deformation> deformationsIn(const InputSurface& input, const Pose& pose)
{
    std::vector<Deformation> deformations;
    for (const InputSurface::Member& member : input.members)
        deformations.push_back(deformationOf(input.model, member.placement, pose));
    return deformations;
}

/// For each of the edges, three numbers: how far its end is from where it would be if it moved as its start does.
std::vector<float> stretchesOf(const InputSurface& input, std::span<const glm::uvec2> edges, const Pose& pose)
{
    const std::vector<Deformation> deformations = deformationsIn(input, pose);
    const auto matrixOf = [&](Index vertex) {
        return input.matrixOf(input.origins[vertex], deformations[input.origins[vertex].member]);
    };
    const auto ownPosition = [&](Index vertex) {
        const InputSurface::Origin& origin = input.origins[vertex];
        return glm::dvec4(input.members[origin.member].mesh->positions[origin.vertex], 1);
    };
    std::vector<float> stretches;
    for (const glm::uvec2& edge : edges) {
        const glm::dmat4 ofStart = matrixOf(edge.x);
        const glm::dvec3 off = (matrixOf(edge.y) - ofStart) * ownPosition(edge.y);
        for (int axis = 0; axis < 3; ++axis)
            stretches.push_back(float(glm::dot(off, unitOrZero(glm::dvec3(ofStart[axis])))));
    }
    return stretches;
}

/// Again and again, it takes the pose in which some edge's stretch lies furthest outside those in the poses taken.
std::vector<std::size_t> chooseUnlike(std::span<const std::vector<float>> stretches, std::size_t most)
{
    std::vector<glm::vec2> ranges(stretches[0].size(), glm::vec2(0));
    std::vector<std::size_t> chosen;
    while (chosen.size() < most) {
        std::pair<float, std::size_t> best(1e-12F, SIZE_MAX);
        for (std::size_t pose = 0; pose < stretches.size(); ++pose) {
            float beyond = 0;
            for (std::size_t edge = 0; edge < ranges.size(); ++edge) {
                const float outside =
                    std::max({0.0F, ranges[edge].x - stretches[pose][edge], stretches[pose][edge] - ranges[edge].y});
                beyond += outside * outside;
            }
            best = beyond > best.first ? std::pair(beyond, pose) : best;
        }
        if (best.second == SIZE_MAX)
            break;
        chosen.push_back(best.second);
        for (std::size_t edge = 0; edge < ranges.size(); ++edge)
            ranges[edge] = {std::min(ranges[edge].x, stretches[best.second][edge]),
                            std::max(ranges[edge].y, stretches[best.second][edge])};
    }
    return chosen;
}

} // namespace

FittingPoses::FittingPoses(const InputSurface& input, const JobControl& job)
{
    constexpr std::size_t mostMoments = 1024;
    constexpr std::size_t mostEdges = 2048;
    const MatchedPoses poses(input.model, input.model, mostMoments);
    if (poses.size() == 0)
        return;
    m_kinds = findKinds(input);
    std::vector<glm::uvec2> bending;
    for (const EditFace& face : input.mesh.faces) {
        for (int k = 0; k < 3; ++k) {
            if (const glm::uvec2 edge(face.vertices[k], face.vertices[(k + 1) % 3]);
                edge.x < edge.y && m_kinds[edge.x] != m_kinds[edge.y])
                bending.push_back(edge);
        }
    }
    std::vector<glm::uvec2> edges;
    for (std::size_t index = 0; index < bending.size(); index += chunkCount(bending.size(), mostEdges))
        edges.push_back(bending[index]);
    if (edges.empty())
        return;
    std::vector<std::vector<float>> stretches(poses.size());
    parallelForEach(
        poses.size(), job, [&](std::size_t pose) { stretches[pose] = stretchesOf(input, edges, poses.pose(pose, 0)); },
        4);

    // With its search tree, a pose takes about 150 bytes for each vertex.
    const std::size_t vertices = input.origins.size();
    const std::vector<std::size_t> chosen =
        chooseUnlike(stretches, std::clamp<std::size_t>(1'500'000 / vertices, 4, 64));
    std::vector<std::vector<Deformation>> deformations;
    deformations.reserve(chosen.size());
    for (const std::size_t pose : chosen)
        deformations.push_back(deformationsIn(input, poses.pose(pose, 0)));
    m_count += chosen.size();
    m_motions.resize(vertices * chosen.size());
    m_posesThatMove = Buffer<std::uint64_t>(vertices, 0);
    const auto findMotions = [&](std::size_t vertex) {
        const InputSurface::Origin& origin = input.origins[vertex];
        const glm::dmat4 atRest = input.matrixOf(origin, input.members[origin.member].atRest);
        const bool canUndo = std::isnormal(glm::determinant(atRest));
        for (std::size_t pose = 0; pose < chosen.size(); ++pose) {
            const glm::dmat4 posed = input.matrixOf(origin, deformations[pose][origin.member]);
            m_motions[vertex * chosen.size() + pose] =
                canUndo ? glm::dmat4x3(posed * glm::inverse(atRest)) : glm::dmat4x3(1);
            m_posesThatMove[vertex] |= std::uint64_t{posed != atRest} << pose;
        }
    };
    parallelForEach(vertices, job, findMotions, 256);
}

} // namespace tessera::inline simplifying
