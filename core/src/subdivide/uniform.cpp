#include "subdivide/uniform.h"

#include "base/parallel.h"
#include "subdivide/curved.h"
#include "subdivide/loop.h"

#include <tessera/error.h>

namespace tessera {
namespace {

/// Calls visit() on runs that cover each new vertex once, in parallel.
template <class Visit>
void forEachRun(const TessellationGrid& grid, const JobControl& job, const Visit& visit)
{
    const std::size_t n = grid.frequency;
    const float step = 1 / float(n);
    // For each of a triangle's sides, backwards and forwards.
    std::array<Buffer<glm::vec3>, 6> onSide;
    for (int table = 0; table < 6; ++table) {
        for (std::size_t steps = 1; steps < n; ++steps) {
            glm::vec3 weights(0);
            const float along = weights[(table / 2 + 1) % 3] = float(table % 2 == 1 ? steps : n - steps) * step;
            weights[table / 2] = 1 - along;
            onSide[table].push_back(weights);
        }
    }
    Buffer<glm::vec3> inside;
    inside.reserve(grid.innerPerFace());
    for (std::size_t j = 1; j < n; ++j) {
        for (std::size_t i = 1; i + j < n; ++i)
            inside.push_back(glm::vec3(n - i - j, i, j) * step);
    }

    constexpr std::size_t grain = 1 << 16;
    const auto visitEdge = [&](std::size_t edge) {
        const std::size_t side = grid.edges.first[edge];
        visit(VertexRun{side / 3, onSide[2 * (side % 3) + grid.isForward(side)], grid.firstOnEdge(edge)});
    };
    parallelForEach(grid.edges.first.size(), subJob(job, 0, 0.3), visitEdge, 1 + grain / n);
    parallelFor(grid.triangles.size() * inside.size(), grain, subJob(job, 0.3, 1),
                [&](std::size_t begin, std::size_t end) {
                    std::size_t face = begin / inside.size();
                    for (std::size_t skipped = begin % inside.size(); begin < end; ++face, skipped = 0) {
                        const std::size_t count = std::min(inside.size() - skipped, end - begin);
                        visit(VertexRun{face, std::span(inside).subspan(skipped, count), grid.firstInside(0) + begin});
                        begin += count;
                    }
                });
}

void fillVertices(const Mesh& coarse, const TessellationGrid& grid, Scheme scheme, const CurvedSurface* curved,
                  std::size_t index, Mesh& fine, const JobControl& job)
{
    const VertexInterpolator interpolator(coarse, fine, grid.vertexCount(),
                                          scheme == Scheme::Loop ? VertexInterpolator::Positions::Leave
                                                                 : VertexInterpolator::Positions::Blend);
    if (scheme == Scheme::Loop && coarse.attributes.empty() && coarse.morphTargets.empty() && coarse.influences.empty())
        return;
    forEachRun(grid, job, [&](const VertexRun& run) {
        interpolator.fill(run);
        if (!curved)
            return;
        const PnTriangle patch = curved->patch(index, run.face);
        for (std::size_t k = 0; k < run.weights.size(); ++k)
            fine.positions[run.firstVertex + k] = patch.at(run.weights[k]);
        curved->bendDirections(index, run, fine);
    });
}

} // namespace

std::vector<Mesh> splitUniformly(const MeshGroup& group, Scheme scheme, int level, const JobControl& job)
{
    const MeshList meshes = group.meshes;
    std::optional<CurvedSurface> curved;
    std::optional<WeldedSurface> welded;
    if (scheme == Scheme::Curved)
        curved.emplace(group);
    if (scheme == Scheme::Loop)
        welded.emplace(meshes, WeldedSurface::Key::AlsoMorphs);

    std::vector<Mesh> fine(meshes.size());
    std::vector<Groups> edges(meshes.size());
    std::vector<TessellationGrid> grids;
    const double share = (welded ? 0.5 : 1) / double(meshes.size());
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        const Mesh& coarse = *meshes[index];
        const Groups& own = welded && isUnchanged(*welded) ? welded->edges : edges[index] = findEdges(coarse.triangles);
        grids.push_back({coarse.triangles, own, coarse.positions.size(), std::size_t{1} << level});
        if (grids.back().vertexCount() >= UINT32_MAX)
            throw LimitError("This needs more vertices than 32-bit indices can number. Ask for a lower level.");
        const JobControl part = subJob(job, share * double(index), share * double(index + 1));
        fine[index].triangles = gridTriangles(grids.back(), subJob(part, 0, 0.3));
        fillVertices(coarse, grids.back(), scheme, curved ? &*curved : nullptr, index, fine[index],
                     subJob(part, 0.3, 1));
    }
    if (welded)
        smoothByLoop(group, *welded, grids, fine, subJob(job, 0.5, 1));
    return fine;
}

} // namespace tessera
