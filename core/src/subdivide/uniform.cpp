// Splitting every triangle in four, `level` times over, is done in one step: each edge is cut into 2^level parts, and
// TessellationGrid gives every new vertex its number. Each array of the result is then written once, in parallel:
//
//     | old vertices | edge 0 | edge 1 | ... | inside face 0 | inside face 1 | ...
//       copied         fillEdges()             fillFaces()
//
// A new vertex is interpolated from the corners of one old triangle. The curved scheme then moves it onto that
// triangle's PN patch, and Loop's scheme replaces all positions at the end.

#include "subdivide/uniform.h"

#include "base/parallel.h"
#include "mesh/faces.h"
#include "mesh/vertices.h"
#include "subdivide/curved/curved.h"
#include "subdivide/held_edges.h"
#include "subdivide/options.h"
#include "subdivide/quads/catmull_clark.h"
#include "subdivide/smoothing/loop.h"

#include <tessera/error.h>

#include <algorithm>
#include <cassert>

namespace tessera::inline subdivision {
namespace {

constexpr std::size_t verticesPerTask = 1 << 16;

/// The barycentric weights of the points between the ends of a triangle's edge 0, 1 or 2, in order from one end.
Buffer<glm::vec3> weightsAlongEdge(int edge, bool fromStart, std::size_t frequency)
{
    const float step = 1 / float(frequency);
    Buffer<glm::vec3> points;
    for (std::size_t steps = 1; steps < frequency; ++steps) {
        const float along = float(fromStart ? steps : frequency - steps) * step;
        glm::vec3 weights(0);
        weights[edge] = 1 - along;
        weights[(edge + 1) % 3] = along;
        points.push_back(weights);
    }
    return points;
}

/// The barycentric weights of a triangle's inner points, row by row.
Buffer<glm::vec3> weightsInsideFace(const TessellationGrid& grid)
{
    const std::size_t n = grid.frequency;
    const float step = 1 / float(n);
    Buffer<glm::vec3> points;
    points.reserve(grid.innerPerFace());
    for (std::size_t j = 1; j < n; ++j) {
        for (std::size_t i = 1; i + j < n; ++i)
            points.push_back(glm::vec3(n - i - j, i, j) * step);
    }
    assert(points.size() == grid.innerPerFace());
    return points;
}

/// An edge's points are one run, on the first triangle that has the edge.
void fillEdges(const TessellationGrid& grid, const auto& write, const JobControl& job)
{
    std::array<Buffer<glm::vec3>, 3> forwards;
    std::array<Buffer<glm::vec3>, 3> backwards;
    for (int halfEdge = 0; halfEdge < 3; ++halfEdge) {
        forwards[halfEdge] = weightsAlongEdge(halfEdge, true, grid.frequency);
        backwards[halfEdge] = weightsAlongEdge(halfEdge, false, grid.frequency);
    }
    const auto fillEdge = [&](std::size_t edge) {
        const std::size_t halfEdge = grid.edges.first[edge];
        write({halfEdge / 3, (grid.isForward(halfEdge) ? forwards : backwards)[halfEdge % 3], grid.firstOnEdge(edge)});
    };
    parallelForEach(grid.edges.first.size(), job, fillEdge, 1 + verticesPerTask / grid.frequency);
}

/// Tasks are cut by points and not by faces, since at a high level one face may be most of the work.
void fillFaces(const TessellationGrid& grid, const auto& write, const JobControl& job)
{
    const Buffer<glm::vec3> weights = weightsInsideFace(grid);
    parallelFor(grid.triangles.size() * weights.size(), verticesPerTask, job, [&](std::size_t begin, std::size_t end) {
        // A run for each face that the task touches.
        for (std::size_t face = begin / weights.size(); begin < end; ++face) {
            const std::size_t first = begin - face * weights.size();
            const std::size_t count = std::min(weights.size() - first, end - begin);
            write({face, std::span(weights).subspan(first, count), grid.firstInside(0) + begin});
            begin += count;
        }
    });
}

/// One mesh, whole but for the positions that Loop's scheme will give it.
Mesh tessellate(const Mesh& coarse, const TessellationGrid& grid, Scheme scheme, const CurvedSurface* curved,
                std::size_t member, const JobControl& job)
{
    if (grid.vertexCount() >= UINT32_MAX)
        throw LimitError("This needs more vertices than 32-bit indices can number. Ask for a lower level.");
    Mesh fine{.triangles = gridTriangles(grid, subJob(job, 0, 0.3))};
    if (scheme == Scheme::Loop && coarse.attributes.empty() && coarse.morphTargets.empty() && coarse.influences.empty())
        return fine;

    using Positions = VertexInterpolator::Positions;
    const VertexInterpolator interpolator(coarse, fine, grid.vertexCount(),
                                          scheme == Scheme::Loop ? Positions::Leave
                                          : curved               ? Positions::BlendOnlyMorphs
                                                                 : Positions::Blend);
    if (curved) {
        fine.positions.resize(grid.vertexCount());
        std::ranges::copy(coarse.positions, fine.positions.begin());
    }
    const auto write = [&](const VertexRun& run) {
        interpolator.fill(run);
        if (curved)
            curved->bend(member, run, fine);
    };
    fillEdges(grid, write, subJob(job, 0.3, 0.5));
    fillFaces(grid, write, subJob(job, 0.5, 1));
    return fine;
}

/// `welded` is null but for Loop's scheme.
std::vector<Mesh> tessellateGroup(const MeshGroup& group, const WeldedSurface* welded, const SubdivideOptions& options,
                                  const JobControl& job)
{
    const MeshList meshes = group.meshes;
    std::optional<CurvedSurface> curved;
    if (options.scheme == Scheme::Curved)
        curved.emplace(group, options, withoutProgress(job));
    const WeldedSurface* surface = curved ? &curved->surface() : welded;
    const bool reusesWeldedEdges = surface && surface->isUnchanged();

    std::vector<Mesh> fine;
    std::vector<Groups> edges(meshes.size());
    std::vector<TessellationGrid> grids;
    const double share = (welded ? 0.5 : 1) / double(meshes.size());
    for (std::size_t member = 0; member < meshes.size(); ++member) {
        const Mesh& coarse = *meshes[member];
        if (!reusesWeldedEdges)
            edges[member] = findEdges(coarse.triangles);
        grids.push_back({coarse.triangles, reusesWeldedEdges ? surface->edges : edges[member], coarse.positions.size(),
                         std::size_t{1} << options.level});
        fine.push_back(tessellate(coarse, grids.back(), options.scheme, curved ? &*curved : nullptr, member,
                                  subJob(job, share * double(member), share * double(member + 1))));
    }
    if (welded)
        smoothByLoop(LoopCage(group, *welded, options), grids, fine, subJob(job, 0.5, 1));
    return fine;
}

} // namespace

std::vector<FineMesh> splitUniformly(const MeshGroup& group, const SubdivideOptions& options, Corners corners,
                                     const JobControl& job, const WeldedSurface* welded)
{
    assert(options.level >= 0 && options.level < 32 && !group.meshes.empty());
    const bool changes = options.level > 0 || (isSmoothing(options.scheme) && options.atLimit);
    const bool makesQuads = options.scheme == Scheme::CatmullClark;
    // Without morphs or creases, weldWithCreases() would give the same surface again.
    const auto weldsOtherwise = [](const Mesh* mesh) {
        return !mesh->morphTargets.empty() || hasCreases(*mesh) || mesh->find(attribute::vertexSharpness);
    };
    std::optional<WeldedSurface> own;
    if (!changes || !isSmoothing(options.scheme))
        welded = nullptr;
    else if (!welded || std::ranges::any_of(group.meshes, weldsOtherwise))
        welded = &own.emplace(
            weldWithCreases(group.meshes, makesQuads ? WeldedSurface::Edges::Skip : WeldedSurface::Edges::Find));
    if (changes && makesQuads)
        return splitIntoQuads(group, *welded, options, corners, job);
    std::vector<Mesh> meshes = changes ? tessellateGroup(group, welded, options, job) : std::vector<Mesh>();
    std::vector<FineMesh> fine;
    for (std::size_t member = 0; member < group.meshes.size(); ++member) {
        const Mesh& coarse = *group.meshes[member];
        const bool holds =
            options.level > 0 && !group.heldEdges.empty() && std::ranges::max(group.heldEdges[member]) > 0;
        fine.push_back(withOrigins(changes ? std::move(meshes[member]) : copyOf(coarse, job), coarse.triangles.size(),
                                   options.level, holds ? Corners::Keep : corners));
        if (holds)
            restoreHeldEdges(coarse, group.heldEdges[member], fine.back());
    }
    return fine;
}

} // namespace tessera::inline subdivision
