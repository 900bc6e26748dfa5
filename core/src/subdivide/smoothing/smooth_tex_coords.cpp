// The layout in the image is a flat cage of its own, which is cut open along the seams. It has the same faces as the
// real one, so smoothing it gives a point for each fine vertex.

#include "subdivide/smoothing/smooth_tex_coords.h"

#include "base/attribute_view.h"
#include "mesh/disjoint_sets.h"
#include "mesh/faces.h"
#include "mesh/twin_faces.h"
#include "subdivide/options.h"
#include "subdivide/smoothing/project_tex_coords.h"
#include "subdivide/surfaces/surface.h"
#include "subdivide/uniform.h"

#include <deque>
#include <set>

namespace tessera::inline subdivision {
namespace {

/// With its non-manifold edges as creases, which they may not be in the layout.
WeldedSurface weldWithAllCreases(const MeshGroup& group)
{
    WeldedSurface whole = weldWithCreases(group.meshes);
    const std::optional<SingleSidedSurface> single = mergeTwinFaces(whole);
    const WeldedSurface& surface = single ? single->surface : whole;
    for (const EdgeUse& use : surface.uses) {
        if (use.count > 1 && !use.isInner(surface.triangles))
            whole.creases.raise(endsOf(surface.triangles, use.halfEdges[0]), infinitelySharp);
    }
    return whole;
}

/// Pinned vertices, and those at which borders touch, as they may not in the layout.
std::vector<bool> findFixedPlaces(const MeshGroup& group, const WeldedSurface& welded)
{
    std::vector<bool> isFixed = welded.marked(group.pinned);
    std::vector<int> borders(isFixed.size());
    for (const EdgeUse& use : welded.uses) {
        for (const std::uint32_t end : endsOf(welded.triangles, use.halfEdges[0])) {
            if (use.count == 1 && ++borders[end] > 2)
                isFixed[end] = true;
        }
    }
    return isFixed;
}

/// Joins the vertices, laid end to end, on the two sides of each edge that is no seam. Equal coordinates at one end
/// alone may be chance, as where every face has the whole image.
DisjointSets joinAcrossEdges(const MeshGroup& group, const WeldedSurface& welded, const std::string& name)
{
    struct HalfEdge {
        std::uint32_t edge;
        /// From the edge's lower end.
        std::array<std::size_t, 2> vertices;
        glm::vec4 texCoords;
    };
    std::vector<HalfEdge> halfEdges;
    for (std::size_t member = 0; member < group.meshes.size(); ++member) {
        const Mesh& mesh = *group.meshes[member];
        const Attribute* set = mesh.find(name);
        const auto texCoords = viewAs<glm::vec2>(set && set->components == 2 ? set : nullptr);
        const std::size_t first = welded.firstVertex[member];
        for (std::size_t halfEdge = 0; !texCoords.empty() && halfEdge < 3 * mesh.triangles.size(); ++halfEdge) {
            std::array ends = endsOf(mesh.triangles, halfEdge);
            std::ranges::sort(ends, {}, [&](std::uint32_t end) { return welded.places.groupOf[first + end]; });
            halfEdges.push_back({welded.edges.groupOf[3 * welded.firstFace[member] + halfEdge],
                                 {first + ends[0], first + ends[1]},
                                 {texCoords[ends[0]], texCoords[ends[1]]}});
        }
    }
    const Groups alike = groupEqual(
        halfEdges.size(),
        [&](std::size_t halfEdge) { return mixHash(hashOf(halfEdges[halfEdge].texCoords), halfEdges[halfEdge].edge); },
        [&](std::size_t a, std::size_t b) {
            return halfEdges[a].edge == halfEdges[b].edge && halfEdges[a].texCoords == halfEdges[b].texCoords;
        });
    DisjointSets joined(welded.places.groupOf.size());
    for (std::size_t halfEdge = 0; halfEdge < halfEdges.size(); ++halfEdge) {
        for (std::size_t end = 0; end < 2; ++end)
            joined.join(halfEdges[halfEdge].vertices[end],
                        halfEdges[alike.first[alike.groupOf[halfEdge]]].vertices[end]);
    }
    return joined;
}

struct LayoutCage {
    LayoutCage(const MeshGroup& real, const WeldedSurface& welded, const std::string& name)
    {
        const std::vector<bool> isPinned = findFixedPlaces(real, welded);
        DisjointSets joined = joinAcrossEdges(real, welded, name);
        for (std::size_t member = 0; member < real.meshes.size(); ++member) {
            const Mesh& mesh = *real.meshes[member];
            const Attribute* set = mesh.find(name);
            if (!set || set->components != 2)
                continue;
            const auto places = std::span(welded.places.groupOf).subspan(welded.firstVertex[member]);
            Mesh& flat = meshes.emplace_back(Mesh{.triangles = mesh.triangles, .polygonSizes = mesh.polygonSizes});
            // The third coordinate only says which vertices are to be welded.
            for (const glm::vec2& texCoord : viewAs<glm::vec2>(set)) {
                const std::size_t vertex = flat.positions.size();
                flat.positions.push_back({texCoord, float(joined.leader(welded.firstVertex[member] + vertex))});
                if (isPinned[places[vertex]])
                    group.pinned.push_back(flat.positions[vertex]);
            }
            addCreases(flat, welded.creases, places);
            members.push_back(member);
            group.meshes.push_back(&flat);
            if (!real.heldEdges.empty())
                group.heldEdges.push_back(real.heldEdges[member]);
        }
    }

    std::deque<Mesh> meshes;
    /// Which of the real group's each one is.
    std::vector<std::size_t> members;
    MeshGroup group{.scale = glm::dvec3(1)};
};

std::vector<FineMesh> placeOnLimit(const LayoutCage& layout, const SubdivideOptions& options,
                                   std::span<const FineMesh> fine, const JobControl& job)
{
    std::vector<FineMesh> placed;
    for (const std::size_t member : layout.members) {
        const FineMesh& own = fine[member];
        placed.push_back({{own.mesh.positions, own.mesh.triangles}, own.faceStarts, own.corners});
    }
    makeSmoothSurface(layout.group, options, tableLevelFor({&layout.group, 1}), job)->shape(placed, {}, job);
    return placed;
}

} // namespace

void placeTexCoords(const MeshGroup& group, const SubdivideOptions& options, TexCoordsOf maker,
                    std::span<FineMesh> fine, const JobControl& job)
{
    if (!isSmoothing(options.scheme))
        return;
    if (!options.smoothsTexCoords) {
        if (holdsTextures(options) && (maker == TexCoordsOf::Refiner || options.level > 0 || options.atLimit))
            projectTexCoords(group, fine, job);
        return;
    }
    std::set<std::string> names;
    for (const Mesh* mesh : group.meshes) {
        for (const Attribute& attribute : mesh->attributes) {
            if (attribute.name.starts_with("TEXCOORD_") && attribute.components == 2)
                names.insert(attribute.name);
        }
    }
    const WeldedSurface welded = weldWithAllCreases(group);
    for (const std::string& name : names) {
        const LayoutCage layout(group, welded, name);
        const std::vector<FineMesh> smoothed = maker == TexCoordsOf::Level
                                                   ? splitUniformly(layout.group, options, Corners::Drop, job)
                                                   : placeOnLimit(layout, options, fine, job);
        for (std::size_t index = 0; index < smoothed.size(); ++index) {
            const std::span<glm::vec2> texCoords = editAs<glm::vec2>(*fine[layout.members[index]].mesh.find(name));
            assert(texCoords.size() == smoothed[index].mesh.positions.size());
            std::ranges::transform(smoothed[index].mesh.positions, texCoords.begin(),
                                   [](const glm::vec3& point) { return glm::vec2(point); });
        }
    }
}

} // namespace tessera::inline subdivision
