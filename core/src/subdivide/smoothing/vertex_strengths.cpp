#include "subdivide/smoothing/vertex_strengths.h"

#include "base/parallel.h"
#include "mesh/faces.h"
#include "subdivide/adaptive/base_faces.h"
#include "subdivide/options.h"

namespace tessera::inline subdivision {
namespace {

/// For each face, how far the scheme's surface is from the same point of the flat one, at most.
Buffer<float> furthestMotions(const BaseFaces& faces, const JobControl& job)
{
    // The lattice misses no more of the peak.
    constexpr double missed = 1.06;
    const FacePoints lattice = latticePoints();
    Buffer<float> motions(faces.size(), 0);
    const auto measureFace = [&](std::size_t face) {
        const Vectors points = faces.surfaceOf(face).locate(faces[face].inGroup, lattice);
        const std::array<glm::vec3, 3> flat = faces.flatCorners(face);
        for (int lane = 0; lane < lattice.count; ++lane) {
            const double motion = glm::distance(glm::dvec3(points[lane]) * faces.groupOf(face).scale,
                                                glm::dvec3(flat[1] * lattice.u[lane] + flat[2] * lattice.v[lane]));
            motions[face] = std::max(motions[face], float(missed * motion));
        }
    };
    parallelForEach(faces.size(), job, measureFace, 1024);
    return motions;
}

/// Each vertex gets the least share that any of its polygons has room for.
Buffer<float> sharesOfVertices(const MeshGroup& group, const WeldedSurface& surface, std::span<const float> motions,
                               double allowed)
{
    Buffer<float> shares(surface.positions.size(), 1);
    for (std::size_t member = 0; member < group.meshes.size(); ++member) {
        const Polygons outlines = outlinesOf(*group.meshes[member]);
        for (std::size_t polygon = 0; polygon < outlines.size(); ++polygon) {
            const std::size_t triangles = outlines[polygon].size() - 2;
            const auto share = float(std::min(1.0, allowed / std::ranges::max(motions.first(triangles))));
            motions = motions.subspan(triangles);
            for (const std::uint32_t vertex : outlines[polygon]) {
                float& own = shares[surface.places.groupOf[surface.firstVertex[member] + vertex]];
                own = std::min(own, share);
            }
        }
    }
    return shares;
}

} // namespace

void limitVertexStrengths(const Model& model, std::span<MeshGroup> groups, const SubdivideOptions& options,
                          const JobControl& job)
{
    const double allowed = *options.maxDeviation * (options.scheme == Scheme::CatmullClark ? 1 - warpShare : 1);
    const Buffer<float> motions = furthestMotions(BaseFaces(model, groups, options, job), job);
    std::span<const float> rest = motions;
    std::vector<float*> onBorders;
    for (MeshGroup& group : groups) {
        const WeldedSurface surface = weldWithCreases(group.meshes);
        group.vertexStrengths = sharesOfVertices(group, surface, rest, allowed);
        rest = rest.subspan(surface.triangles.size());
        for (const EdgeUse& use : surface.uses) {
            for (const std::uint32_t end : endsOf(surface.triangles, use.halfEdges[0])) {
                if (use.count == 1)
                    onBorders.push_back(&group.vertexStrengths[end]);
            }
        }
    }
    // Parts that are not welded may share an open border, which would part if its sides moved unlike.
    float least = 1;
    for (const float* share : onBorders)
        least = std::min(least, *share);
    for (float* share : onBorders)
        *share = least;
}

} // namespace tessera::inline subdivision
