#include "subdivide/chosen_parts.h"

#include "subdivide/borders.h"
#include "subdivide/held_edges.h"
#include "subdivide/options.h"

#include <tessera/inspect.h>

#include <algorithm>
#include <set>
#include <utility>

namespace tessera::inline subdivision {
namespace {

std::set<const Mesh*> findChosenMeshes(const Model& model, const SubdivideOptions& options)
{
    const std::vector<Part> parts = listParts(model);
    const std::vector<bool> isChosen = chooseParts(model, options.only, options.except);
    std::set<const Mesh*> chosen;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (isChosen[part])
            chosen.insert(&model.shapes[parts[part].shape].primitives[parts[part].primitive].mesh);
    }
    return chosen;
}

std::vector<bool> findHeldEdges(std::span<const MeshGroup> groups, const std::set<const Mesh*>& chosen,
                                const SharedEdges& edges)
{
    std::vector<bool> isHeld(edges.count);
    const std::uint32_t* edge = edges.edgeOf.data();
    for (const MeshGroup& group : groups) {
        for (const Mesh* mesh : group.meshes) {
            const bool isUntouched = !chosen.contains(mesh);
            for (std::size_t halfEdge = 0; halfEdge < 3 * mesh->triangles.size(); ++halfEdge, ++edge) {
                if (isUntouched && *edge != SharedEdges::none)
                    isHeld[*edge] = true;
            }
        }
    }
    return isHeld;
}

/// Adds a mesh to a group. `edges` are those of its half-edges.
void addWithHeldEdges(MeshGroup& group, const Mesh& mesh, const std::uint32_t* edges, const std::vector<bool>& isHeld)
{
    group.meshes.push_back(&mesh);
    Buffer<std::uint8_t>& held = group.heldEdges.emplace_back(mesh.triangles.size(), 0);
    for (std::size_t halfEdge = 0; halfEdge < 3 * mesh.triangles.size(); ++halfEdge) {
        if (edges[halfEdge] == SharedEdges::none || !isHeld[edges[halfEdge]])
            continue;
        // A collapsed face is all edge.
        const bool isCollapsedFace = std::ranges::count(std::span(edges + halfEdge / 3 * 3, 3), SharedEdges::none) > 0;
        held[halfEdge / 3] |= std::uint8_t(isCollapsedFace ? allEdgesHeld : 1U << halfEdge % 3);
        group.pinned.push_back(mesh.positions[startOf(mesh.triangles, halfEdge)]);
        group.pinned.push_back(mesh.positions[endOf(mesh.triangles, halfEdge)]);
    }
}

} // namespace

ChosenParts::ChosenParts(const Model& model, const SubdivideOptions& options)
    : groups(findMeshGroups(model, isSmoothing(options.scheme)))
{
    if (options.only.empty() && options.except.empty())
        return;
    const std::set<const Mesh*> chosen = findChosenMeshes(model, options);
    const std::vector<MeshGroup> wholeGroups = std::exchange(groups, {});
    const SharedEdges edges(model, wholeGroups);
    const std::vector<bool> isHeld = findHeldEdges(wholeGroups, chosen, edges);
    const std::uint32_t* edgesOfMesh = edges.edgeOf.data();
    for (const MeshGroup& whole : wholeGroups) {
        MeshGroup group{.scale = whole.scale};
        for (std::size_t member = 0; member < whole.meshes.size(); ++member) {
            const Mesh& mesh = *whole.meshes[member];
            if (chosen.contains(&mesh)) {
                group.members.push_back(whole.members[member]);
                addWithHeldEdges(group, mesh, edgesOfMesh, isHeld);
            } else {
                untouched.push_back(&mesh);
                // For parts that meet in only a vertex.
                for (std::size_t halfEdge = 0; halfEdge < 3 * mesh.triangles.size(); ++halfEdge)
                    group.pinned.push_back(mesh.positions[startOf(mesh.triangles, halfEdge)]);
            }
            edgesOfMesh += 3 * mesh.triangles.size();
        }
        if (!group.meshes.empty())
            groups.push_back(std::move(group));
    }
}

std::uint64_t ChosenParts::untouchedTriangles() const
{
    std::uint64_t count = 0;
    for (const Mesh* mesh : untouched)
        count += mesh->triangles.size();
    return count;
}

} // namespace tessera::inline subdivision
