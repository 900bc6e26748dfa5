#include "subdivide/chosen_parts.h"

#include "mesh/weld.h"
#include "subdivide/borders.h"
#include "subdivide/held_sides.h"
#include "subdivide/options.h"

#include <tessera/inspect.h>

#include <algorithm>
#include <set>
#include <utility>

namespace tessera {
namespace {

class Choice {
public:
    Choice(const Model& model, const SubdivideOptions& options)
    {
        const std::vector<Part> parts = listParts(model);
        const std::vector<bool> chosen = chooseParts(model, options.only, options.except);
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (chosen[part])
                m_chosen.insert(&model.shapes[parts[part].shape].primitives[parts[part].primitive].mesh);
        }
    }

    [[nodiscard]] bool has(const Mesh* mesh) const { return m_chosen.contains(mesh); }

private:
    std::set<const Mesh*> m_chosen;
};

std::vector<bool> findHeldEdges(std::span<const MeshGroup> groups, const Choice& choice, const SharedEdges& edges)
{
    std::vector<bool> isHeld(edges.count);
    const std::uint32_t* edge = edges.edgeOf.data();
    for (const MeshGroup& group : groups) {
        for (const Mesh* mesh : group.meshes) {
            const bool isUntouched = !choice.has(mesh);
            for (std::size_t side = 0; side < 3 * mesh->triangles.size(); ++side, ++edge) {
                if (isUntouched && *edge != SharedEdges::none)
                    isHeld[*edge] = true;
            }
        }
    }
    return isHeld;
}

/// Adds a mesh to a group. `edges` are those of its sides.
void addWithHeldSides(MeshGroup& group, const Mesh& mesh, const std::uint32_t* edges, const std::vector<bool>& isHeld)
{
    group.meshes.push_back(&mesh);
    Buffer<std::uint8_t>& held = group.heldSides.emplace_back(mesh.triangles.size(), 0);
    for (std::size_t side = 0; side < 3 * mesh.triangles.size(); ++side) {
        if (edges[side] == SharedEdges::none || !isHeld[edges[side]])
            continue;
        // A collapsed face is all edge.
        const bool isCollapsedFace = std::ranges::count(std::span(edges + side / 3 * 3, 3), SharedEdges::none) > 0;
        held[side / 3] |= std::uint8_t(isCollapsedFace ? allSidesHeld : 1U << side % 3);
        group.pinned.push_back(mesh.positions[startOf(mesh.triangles, side)]);
        group.pinned.push_back(mesh.positions[endOf(mesh.triangles, side)]);
    }
}

} // namespace

ChosenParts::ChosenParts(const Model& model, const SubdivideOptions& options)
    : groups(findMeshGroups(model, isSmoothing(options.scheme)))
{
    if (options.only.empty() && options.except.empty())
        return;
    const Choice choice(model, options);
    const std::vector<MeshGroup> wholeGroups = std::exchange(groups, {});
    const SharedEdges edges(model, wholeGroups);
    const std::vector<bool> isHeld = findHeldEdges(wholeGroups, choice, edges);
    const std::uint32_t* edgesOfMesh = edges.edgeOf.data();
    for (const MeshGroup& whole : wholeGroups) {
        MeshGroup group{.scale = whole.scale};
        for (std::size_t member = 0; member < whole.meshes.size(); ++member) {
            const Mesh& mesh = *whole.meshes[member];
            if (choice.has(&mesh)) {
                group.members.push_back(whole.members[member]);
                addWithHeldSides(group, mesh, edgesOfMesh, isHeld);
            } else {
                untouched.push_back(&mesh);
                // For parts that meet in only a vertex.
                for (std::size_t side = 0; side < 3 * mesh.triangles.size(); ++side)
                    group.pinned.push_back(mesh.positions[startOf(mesh.triangles, side)]);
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

} // namespace tessera
