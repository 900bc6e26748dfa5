#include "subdivide/curved/edge_strengths.h"

#include "base/parallel.h"
#include "mesh/normals.h"
#include "subdivide/curved/clearance.h"
#include "subdivide/fine_mesh.h"

namespace tessera::inline subdivision {
namespace {

/// Calls visit(weights) for the points of a grid on a triangle, with that many steps along a side.
template <class Visit>
void forEachGridPoint(int steps, const Visit& visit)
{
    for (int j = 0; j <= steps; ++j) {
        for (int i = 0; i + j <= steps; ++i)
            visit(glm::dvec3(steps - i - j, i, j) / double(steps));
    }
}

/// The largest of a few shares of its bulge at which a patch neither folds over nor stands on edge, as one over a
/// sliver does when its sides bulge differently.
double shareWithoutFolds(const PnTriangle& patch, const glm::dmat3& normals)
{
    const glm::dvec3 first = patch.corners[1] - patch.corners[0];
    const glm::dvec3 second = patch.corners[2] - patch.corners[0];
    const glm::dvec3 area = glm::cross(first, second);
    if (area == glm::dvec3(0))
        return 0;
    const bool isInPlane = normals[0] == normals[1] && normals[1] == normals[2];
    double share = 1;
    forEachGridPoint(4, [&](const glm::dvec3& weights) {
        const glm::dmat2x3 slopes = patch.slopesOfOffsetAt(weights);
        const glm::dvec3 wanted = unitOrZero(normals * weights);
        const double leastCosine = std::min(0.7, glm::dot(glm::normalize(area), wanted) - 0.1);
        // Two sides that lie on one arc may open to a straight angle.
        const int corner = indexOfLargest(weights);
        if (isInPlane && weights[corner] == 1 &&
            glm::dot(patch.corners[(corner + 1) % 3] - patch.corners[corner],
                     patch.corners[(corner + 2) % 3] - patch.corners[corner]) < 0 &&
            glm::dot(glm::cross(first + slopes[0], second + slopes[1]), area) > -0.05 * glm::dot(area, area))
            return;
        for (; share > 0; share -= 0.25) {
            const glm::dvec3 curved = glm::cross(first + slopes[0] * share, second + slopes[1] * share);
            if (glm::dot(curved, area) > 0.05 * glm::dot(area, area) &&
                glm::dot(curved, wanted) >= leastCosine * glm::length(curved))
                break;
        }
    });
    return share;
}

double furthestOffset(const PnTriangle& patch, const glm::dvec3& scale)
{
    // A grid this fine misses no more of a cubic's peak.
    constexpr double missed = 1.03;
    double furthest = 0;
    forEachGridPoint(12, [&](const glm::dvec3& weights) {
        furthest = std::max(furthest, glm::length(patch.offsetAt(weights) * scale));
    });
    return missed * furthest;
}

/// The share of its present bulge that a face may keep.
double shareAllowed(const Patches& patches, const Clearance& clearance, const SubdivideOptions& options,
                    std::size_t face)
{
    const PnTriangle patch = patches[face];
    const auto edges = std::span(patches.edges.edgeOf).subspan(3 * face, 3);
    if (patch.isFlat() || std::ranges::count(edges, SharedEdges::none) > 0)
        return 1;
    const Patches::PatchMesh& mesh = patches.meshes[patches.meshOf(face)];
    const MeshGroup& group = patches.groups[mesh.group];
    const glm::vec3* normals = &group.shapeNormals[3 * (face - mesh.firstFaceOfGroup)];
    double share = shareWithoutFolds(patch, {normals[0], normals[1], normals[2]});
    if (options.maxDeviation)
        share = std::min(share, *options.maxDeviation / furthestOffset(patch, group.scale * options.strength));
    return share > 0 ? std::min(share, clearance.roomFor(face)) : 0;
}

} // namespace

void limitEdgeStrengths(const Model& model, std::span<MeshGroup> groups, const SubdivideOptions& options,
                        const JobControl& job)
{
    // Weakening an edge changes the face on its other side, so it goes round until nothing changes. A face that is
    // still in trouble after this many rounds is made flat.
    constexpr int gentleRounds = 12;
    Patches patches(model, groups, job);
    const Clearance clearance(model, patches, options.strength, job);
    const Buffer<std::uint32_t>& edgeOf = patches.edges.edgeOf;
    Buffer<std::uint32_t> pending = identityMap(patches.size());
    for (int round = 0; !pending.empty(); ++round) {
        Buffer<double> shares(pending.size());
        parallelForEach(
            pending.size(), job,
            [&](std::size_t index) { shares[index] = shareAllowed(patches, clearance, options, pending[index]); }, 256);
        const Buffer<float> before = patches.strengths;
        for (std::size_t index = 0; index < pending.size(); ++index) {
            if (shares[index] >= 1)
                continue;
            const auto share = float(round < gentleRounds ? 0.98 * shares[index] : 0);
            for (const std::uint32_t edge : std::span(edgeOf).subspan(3 * std::size_t(pending[index]), 3))
                patches.strengths[edge] = std::min(patches.strengths[edge], before[edge] * share);
        }
        pending.clear();
        const auto hasChanged = [&](std::uint32_t edge) {
            return edge != SharedEdges::none && patches.strengths[edge] != before[edge];
        };
        for (std::uint32_t face = 0; face < patches.size(); ++face) {
            if (std::ranges::any_of(std::span(edgeOf).subspan(3 * std::size_t(face), 3), hasChanged))
                pending.push_back(face);
        }
    }
    const std::uint32_t* edge = edgeOf.data();
    for (MeshGroup& group : groups) {
        group.edgeStrengths.resize(group.shapeNormals.size());
        for (float& strength : group.edgeStrengths) {
            strength = *edge == SharedEdges::none ? 1 : patches.strengths[*edge];
            ++edge;
        }
    }
}

} // namespace tessera::inline subdivision
