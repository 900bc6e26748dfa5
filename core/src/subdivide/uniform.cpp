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
#include "mesh/vertices.h"
#include "subdivide/curved.h"
#include "subdivide/held_sides.h"
#include "subdivide/options.h"
#include "subdivide/quads/catmull_clark.h"
#include "subdivide/smoothing/loop.h"

#include <tessera/error.h>

#include <algorithm>
#include <cassert>

namespace tessera {
namespace {

constexpr std::size_t verticesPerTask = 1 << 16;

/// The barycentric weights of the points between the ends of a triangle's side 0, 1 or 2, in order from one end.
Buffer<glm::vec3> weightsAlongSide(int side, bool fromStart, std::size_t frequency)
{
    const float step = 1 / float(frequency);
    Buffer<glm::vec3> points;
    for (std::size_t steps = 1; steps < frequency; ++steps) {
        const float along = float(fromStart ? steps : frequency - steps) * step;
        glm::vec3 weights(0);
        weights[side] = 1 - along;
        weights[(side + 1) % 3] = along;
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

/// Writes the new vertices of one mesh, a run at a time, from any thread.
struct RunWriter {
    const VertexInterpolator& interpolator;
    /// Null for the other schemes.
    const CurvedSurface* curved;
    /// Which mesh of the curved surface this is.
    std::size_t member;
    Mesh& fine;

    void write(const VertexRun& run) const
    {
        interpolator.fill(run);
        if (curved)
            curved->bend(member, run, fine);
    }
};

/// An edge's points are one run, on the first triangle that has the edge.
void fillEdges(const TessellationGrid& grid, const RunWriter& writer, const JobControl& job)
{
    std::array<Buffer<glm::vec3>, 3> forwards;
    std::array<Buffer<glm::vec3>, 3> backwards;
    for (int side = 0; side < 3; ++side) {
        forwards[side] = weightsAlongSide(side, true, grid.frequency);
        backwards[side] = weightsAlongSide(side, false, grid.frequency);
    }
    const auto fillEdge = [&](std::size_t edge) {
        const std::size_t side = grid.edges.first[edge];
        writer.write({side / 3, (grid.isForward(side) ? forwards : backwards)[side % 3], grid.firstOnEdge(edge)});
    };
    parallelForEach(grid.edges.first.size(), job, fillEdge, 1 + verticesPerTask / grid.frequency);
}

/// Fills the inner points from `begin` to `end`, counted through all faces, as a run for each face that they touch.
void fillInnerPoints(const TessellationGrid& grid, std::span<const glm::vec3> weights, std::size_t begin,
                     std::size_t end, const RunWriter& writer)
{
    std::size_t face = begin / weights.size();
    std::size_t firstInFace = begin % weights.size();
    while (begin < end) {
        const std::size_t count = std::min(weights.size() - firstInFace, end - begin);
        writer.write({face, weights.subspan(firstInFace, count), grid.firstInside(0) + begin});
        begin += count;
        ++face;
        firstInFace = 0;
    }
}

/// Tasks are cut by points and not by faces, since at a high level one face may be most of the work.
void fillFaces(const TessellationGrid& grid, const RunWriter& writer, const JobControl& job)
{
    const Buffer<glm::vec3> weights = weightsInsideFace(grid);
    parallelFor(grid.triangles.size() * weights.size(), verticesPerTask, job,
                [&](std::size_t begin, std::size_t end) { fillInnerPoints(grid, weights, begin, end, writer); });
}

bool hasOnlyPositions(const Mesh& mesh)
{
    return mesh.attributes.empty() && mesh.morphTargets.empty() && mesh.influences.empty();
}

/// One mesh, whole but for the positions that Loop's scheme will give it.
Mesh tessellate(const Mesh& coarse, const TessellationGrid& grid, Scheme scheme, const CurvedSurface* curved,
                std::size_t member, const JobControl& job)
{
    if (grid.vertexCount() >= UINT32_MAX)
        throw LimitError("This needs more vertices than 32-bit indices can number. Ask for a lower level.");
    Mesh fine{.triangles = gridTriangles(grid, subJob(job, 0, 0.3))};
    if (scheme == Scheme::Loop && hasOnlyPositions(coarse))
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
    const RunWriter writer{interpolator, curved, member, fine};
    fillEdges(grid, writer, subJob(job, 0.3, 0.5));
    fillFaces(grid, writer, subJob(job, 0.5, 1));
    return fine;
}

std::vector<Mesh> tessellateGroup(const MeshGroup& group, const SubdivideOptions& options, const JobControl& job)
{
    const MeshList meshes = group.meshes;
    std::optional<CurvedSurface> curved;
    std::optional<WeldedSurface> welded;
    if (options.scheme == Scheme::Curved)
        curved.emplace(group, options, withoutProgress(job));
    if (options.scheme == Scheme::Loop)
        welded.emplace(weldWithCreases(meshes));
    const WeldedSurface* surface = curved ? &curved->surface() : welded ? &*welded : nullptr;
    const bool reusesWeldedEdges = surface && isUnchanged(*surface);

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

FineMesh withOrigins(Mesh mesh, std::size_t faces, int level, Corners corners)
{
    FineMesh fine{std::move(mesh), Buffer<std::uint32_t>(faces + 1)};
    for (std::size_t face = 0; face <= faces; ++face)
        fine.faceStarts[face] = std::uint32_t(face << 2 * level);
    if (corners == Corners::Keep) {
        const Buffer<std::array<FacePoint, 3>> ofFace = gridCorners(std::size_t{1} << level);
        fine.corners.resize(fine.mesh.triangles.size());
        for (std::size_t face = 0; face < faces; ++face)
            std::ranges::copy(ofFace, &fine.corners[fine.faceStarts[face]]);
    }
    return fine;
}

} // namespace

std::vector<FineMesh> splitUniformly(const MeshGroup& group, const SubdivideOptions& options, Corners corners,
                                     const JobControl& job)
{
    assert(options.level >= 0 && options.level < 32 && !group.meshes.empty());
    const bool changes = options.level > 0 || (isSmoothing(options.scheme) && options.atLimit);
    if (changes && options.scheme == Scheme::CatmullClark)
        return splitIntoQuads(group, options, corners, job);
    std::vector<Mesh> meshes = changes ? tessellateGroup(group, options, job) : std::vector<Mesh>();
    std::vector<FineMesh> fine;
    for (std::size_t member = 0; member < group.meshes.size(); ++member) {
        const Mesh& coarse = *group.meshes[member];
        const bool holds =
            options.level > 0 && !group.heldSides.empty() && std::ranges::max(group.heldSides[member]) > 0;
        fine.push_back(withOrigins(changes ? std::move(meshes[member]) : copyOf(coarse, job), coarse.triangles.size(),
                                   options.level, holds ? Corners::Keep : corners));
        if (holds)
            restoreHeldSides(coarse, group.heldSides[member], fine.back());
    }
    return fine;
}

} // namespace tessera
