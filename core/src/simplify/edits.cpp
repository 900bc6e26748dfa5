#include "simplify/edits.h"

#include <algorithm>

namespace tessera::inline simplifying {
namespace {

void reset(Edit& edit)
{
    edit.removed.clear();
    edit.added.clear();
    edit.merged.clear();
    edit.vertex = edit.gone = noIndex;
}

/// The link condition (Dey et al., "Topology Preserving Edge Contraction", 1999). A hole of three edges may close too.
bool keepsTopology(const EditableMesh& mesh, const Edit& edit, std::size_t facesOnEdge)
{
    // For each neighbour: how many faces it shares with each end, and whether it shares one with both. One alone is
    // beside an open edge.
    struct Neighbour {
        Index vertex;
        std::uint8_t withGone;
        std::uint8_t withKept;
        bool isApex;
    };
    std::array<Neighbour, 4 * largestFan + 3> neighbours; // NOLINT(*-member-init): filled before use
    std::array<std::uint8_t, 256> slots{};
    static_assert(neighbours.size() < slots.size());
    std::uint8_t count = 0;
    for (const Index face : edit.removed) {
        const EditFace& own = mesh.faces[face];
        const bool hasGone = own.cornerOf(edit.gone) >= 0;
        const bool hasKept = own.cornerOf(edit.vertex) >= 0;
        for (int k = 0; k < 3; ++k) {
            const Index vertex = own.vertices[k];
            auto slot = std::uint8_t(vertex * 0x9e3779b9U >> 24);
            while (slots[slot] != 0 && neighbours[slots[slot] - 1].vertex != vertex)
                ++slot;
            if (slots[slot] == 0) {
                neighbours[count] = {vertex, 0, 0, false};
                slots[slot] = ++count;
            }
            Neighbour& neighbour = neighbours[slots[slot] - 1];
            neighbour.withGone += int(hasGone);
            neighbour.withKept += int(hasKept);
            neighbour.isApex |= hasGone && hasKept;
        }
    }
    bool isGoneOnBorder = false;
    bool isKeptOnBorder = false;
    for (const auto& [vertex, withGone, withKept, isApex] : std::span(neighbours).first(count)) {
        if (!isApex && withGone * withKept > (facesOnEdge == 1 ? 1 : 0))
            return false;
        isGoneOnBorder |= withGone == 1;
        isKeptOnBorder |= withKept == 1;
    }
    return facesOnEdge == 1 || !isGoneOnBorder || !isKeptOnBorder;
}

/// The two wedges of a face on the edge become one, unless that would close a seam.
void mergeWedges(const EditableMesh& mesh, std::span<const Index> onEdge, Edit& edit)
{
    const auto pairOf = [&](Index index) {
        const EditFace& face = mesh.faces[index];
        return glm::uvec2(face.wedges[face.cornerOf(edit.gone)], face.wedges[face.cornerOf(edit.vertex)]);
    };
    for (const Index face : onEdge) {
        const glm::uvec2 pair = pairOf(face);
        if (std::ranges::all_of(
                onEdge, [&](Index other) { return (pairOf(other).x == pair.x) == (pairOf(other).y == pair.y); }))
            edit.merged.push_back(pair);
    }
}

bool isWholePiece(const EditableMesh& mesh, std::span<const Index> faces)
{
    std::vector<Index> around;
    for (std::size_t corner = 0; corner < 3 * faces.size(); ++corner) {
        if (!mesh.gatherFaces(mesh.faces[faces[corner / 3]].vertices[int(corner % 3)], around,
                              3 * faces.size() * faces.size()))
            return false;
    }
    return std::ranges::all_of(around, [&](Index face) { return std::ranges::count(faces, face) > 0; });
}

bool gatherEdge(const EditableMesh& mesh, Index start, Index end, Edit& edit)
{
    reset(edit);
    if (!mesh.gatherFaces(start, edit.removed, largestFan))
        return false;
    std::erase_if(edit.removed, [&](Index face) { return mesh.faces[face].cornerOf(end) < 0; });
    return !edit.removed.empty();
}

/// The square of its height over its longest side.
double squaredAspectOf(const glm::mat3& corners, const glm::dvec3& area)
{
    const auto squared = [&](int from, int to) {
        return glm::dot(corners[to] - corners[from], corners[to] - corners[from]);
    };
    const double longest = std::max(std::max(squared(0, 1), squared(1, 2)), std::max(squared(2, 0), 1e-30F));
    return glm::dot(area, area) / (longest * longest);
}

} // namespace

bool planCollapse(const EditableMesh& mesh, Index gone, Index kept, Topology topology, Edit& edit)
{
    reset(edit);
    thread_local std::vector<Index> onEdge;
    onEdge.clear();
    if (!mesh.gatherFaces(gone, edit.removed, largestFan))
        return false;
    const std::size_t ofGone = edit.removed.size();
    if (!mesh.gatherFaces(kept, edit.removed, 2 * largestFan))
        return false;
    edit.vertex = kept;
    edit.gone = gone;
    edit.placed = mesh.vertices[kept];
    // The faces on the edge have come twice, and go last.
    std::size_t survivors = 0;
    for (std::size_t index = 0; index < edit.removed.size(); ++index) {
        const Index face = edit.removed[survivors] = edit.removed[index];
        const bool isOnEdge = mesh.faces[face].cornerOf(index < ofGone ? kept : gone) >= 0;
        survivors += isOnEdge ? 0 : 1;
        if (isOnEdge && index < ofGone)
            onEdge.push_back(face);
    }
    edit.removed.resize(survivors);
    edit.removed.insert(edit.removed.end(), onEdge.begin(), onEdge.end());
    if (onEdge.empty() || (topology == Topology::Keep && !keepsTopology(mesh, edit, onEdge.size())))
        return false;
    if (mesh.stride > 0)
        mergeWedges(mesh, onEdge, edit);
    for (const Index index : std::span(edit.removed).first(survivors)) {
        EditFace& face = edit.added.emplace_back(mesh.faces[index]);
        const int corner = face.cornerOf(gone);
        if (corner < 0)
            continue;
        face.vertices[corner] = kept;
        for (const glm::uvec2& pair : edit.merged)
            face.wedges[corner] = face.wedges[corner] == pair.x ? pair.y : face.wedges[corner];
    }
    // A tetrahedron would become two faces back to back.
    if (edit.added.size() == 2 && onEdge.size() == 2 && std::ranges::all_of(std::array{0, 1, 2}, [&](int k) {
            return edit.added[0].cornerOf(edit.added[1].vertices[k]) >= 0;
        }))
        edit.added.clear();
    // Half of a card would show half of its picture.
    if (edit.added.size() == 1 && edit.removed.size() == 2 && isWholePiece(mesh, edit.removed))
        edit.added.clear();
    return true;
}

bool planMove(const EditableMesh& mesh, Index vertex, Edit& edit)
{
    reset(edit);
    if (!mesh.gatherFaces(vertex, edit.removed, largestFan))
        return false;
    for (const Index face : edit.removed)
        edit.added.push_back(mesh.faces[face]);
    edit.vertex = vertex;
    edit.placed = mesh.vertices[vertex];
    return !edit.added.empty();
}

// With the edge from A to B, the faces A B C and B A D become A D C and B C D.
bool planFlip(const EditableMesh& mesh, Index start, Index end, Edit& edit)
{
    if (!gatherEdge(mesh, start, end, edit) || edit.removed.size() != 2)
        return false;
    EditFace first = mesh.faces[edit.removed[0]];
    EditFace second = mesh.faces[edit.removed[1]];
    const int c = 3 - first.cornerOf(start) - first.cornerOf(end);
    const int d = 3 - second.cornerOf(start) - second.cornerOf(end);
    const int bOfFirst = (c + 2) % 3;
    const int aOfSecond = (d + 2) % 3;
    if (first.member != second.member || first.vertices[bOfFirst] != second.vertices[(d + 1) % 3] ||
        first.wedges[bOfFirst] != second.wedges[(d + 1) % 3] || first.wedges[(c + 1) % 3] != second.wedges[aOfSecond])
        return false;
    std::vector<Index> around;
    if (!mesh.gatherFaces(first.vertices[c], around, largestFan) ||
        std::ranges::any_of(around, [&](Index face) { return mesh.faces[face].cornerOf(second.vertices[d]) >= 0; }))
        return false;
    first.vertices[bOfFirst] = second.vertices[d];
    first.wedges[bOfFirst] = second.wedges[d];
    second.vertices[aOfSecond] = first.vertices[c];
    second.wedges[aOfSecond] = first.wedges[c];
    edit.added = {first, second};
    return true;
}

bool planSplit(const EditableMesh& mesh, Index start, Index end, Edit& edit)
{
    if (!gatherEdge(mesh, start, end, edit))
        return false;
    edit.vertex = Edit::newVertex;
    edit.placed = {(mesh.vertices[start].position + mesh.vertices[end].position) / 2.0F, mesh.vertices[start].source};
    for (const Index replaced : {start, end}) {
        for (const Index index : edit.removed) {
            const EditFace& old = mesh.faces[index];
            // The new wedges are named after those of the start, which must then tell the sides of a seam apart.
            for (const Index other : edit.removed) {
                const EditFace& beside = mesh.faces[other];
                if (beside.wedges[beside.cornerOf(start)] == old.wedges[old.cornerOf(start)] &&
                    beside.wedges[beside.cornerOf(end)] != old.wedges[old.cornerOf(end)])
                    return false;
            }
            EditFace& half = edit.added.emplace_back(old);
            half.vertices[old.cornerOf(replaced)] = Edit::newVertex;
            half.wedges[old.cornerOf(replaced)] = old.wedges[old.cornerOf(start)];
        }
    }
    return true;
}

bool keepsFacesSound(const EditableMesh& mesh, const Edit& edit)
{
    constexpr double leastCosine = 0.2;
    constexpr double sliver = 0.01;
    // Below this, a face's normal is only rounding.
    constexpr double line = 1e-4;
    for (std::size_t index = 0; index < edit.added.size(); ++index) {
        const Index old = edit.removed[index < edit.removed.size() ? index : index - edit.removed.size()];
        const glm::mat3 before = mesh.cornersOf(mesh.faces[old]);
        const glm::mat3 after = mesh.cornersOf(edit.added[index], &edit);
        const glm::dvec3 from = glm::cross(before[1] - before[0], before[2] - before[0]);
        const glm::dvec3 to = glm::cross(after[1] - after[0], after[2] - after[0]);
        if (const double aspect = squaredAspectOf(after, to);
            aspect < sliver * sliver && aspect < squaredAspectOf(before, from) / 4)
            return false;
        const double facing = glm::dot(from, to);
        if (!(facing * std::abs(facing) > leastCosine * leastCosine * glm::dot(from, from) * glm::dot(to, to)) &&
            squaredAspectOf(before, from) > line * line)
            return false;
    }
    return true;
}

} // namespace tessera::inline simplifying
