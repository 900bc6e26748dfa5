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

/// The other two vertices of each face that has this one. One that comes once is beyond an open edge.
void listNeighbours(const EditableMesh& mesh, std::span<const Index> faces, Index vertex, std::vector<Index>& found)
{
    found.clear();
    for (const Index face : faces) {
        if (const int corner = mesh.faces[face].cornerOf(vertex); corner >= 0)
            found.insert(found.end(),
                         {mesh.faces[face].vertices[(corner + 1) % 3], mesh.faces[face].vertices[(corner + 2) % 3]});
    }
}

/// The link condition (Dey et al., "Topology Preserving Edge Contraction", 1999). A hole of three edges may close too.
bool keepsTopology(const EditableMesh& mesh, const Edit& edit, std::span<const Index> onEdge)
{
    thread_local std::vector<Index> ofGone;
    thread_local std::vector<Index> ofKept;
    listNeighbours(mesh, edit.removed, edit.gone, ofGone);
    listNeighbours(mesh, edit.removed, edit.vertex, ofKept);
    bool isGoneOnBorder = false;
    for (const Index neighbour : ofGone) {
        const auto fromGone = std::ranges::count(ofGone, neighbour);
        const auto fromKept = std::ranges::count(ofKept, neighbour);
        const bool isApex =
            std::ranges::any_of(onEdge, [&](Index face) { return mesh.faces[face].cornerOf(neighbour) >= 0; });
        if (fromKept > 0 && !isApex && !(onEdge.size() == 1 && fromGone == 1 && fromKept == 1))
            return false;
        isGoneOnBorder |= fromGone == 1;
    }
    const auto isOpen = [&](Index neighbour) { return std::ranges::count(ofKept, neighbour) == 1; };
    return onEdge.size() == 1 || !isGoneOnBorder || std::ranges::none_of(ofKept, isOpen);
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

glm::vec3 areaOf(const glm::mat3& corners)
{
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

/// Its height over its longest side.
float aspectOf(const glm::mat3& corners)
{
    const auto squared = [&](int k) {
        return glm::dot(corners[(k + 1) % 3] - corners[k], corners[(k + 1) % 3] - corners[k]);
    };
    return glm::length(areaOf(corners)) / std::max({squared(0), squared(1), squared(2), 1e-30F});
}

} // namespace

bool planCollapse(const EditableMesh& mesh, Index gone, Index kept, Topology topology, Edit& edit)
{
    reset(edit);
    if (!mesh.gatherFaces(gone, edit.removed, largestFan))
        return false;
    std::erase_if(edit.removed, [&](Index face) { return mesh.faces[face].cornerOf(kept) >= 0; });
    if (!mesh.gatherFaces(kept, edit.removed, 2 * largestFan))
        return false;
    edit.vertex = kept;
    edit.gone = gone;
    edit.placed = mesh.vertices[kept];
    const auto survives = [&](Index face) {
        return mesh.faces[face].cornerOf(gone) < 0 || mesh.faces[face].cornerOf(kept) < 0;
    };
    const std::span<const Index> onEdge(std::stable_partition(edit.removed.begin(), edit.removed.end(), survives),
                                        edit.removed.end());
    if (onEdge.empty() || (topology == Topology::Keep && !keepsTopology(mesh, edit, onEdge)))
        return false;
    mergeWedges(mesh, onEdge, edit);
    for (const Index index : std::span(edit.removed).first(edit.removed.size() - onEdge.size())) {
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
    constexpr float leastCosine = 0.2F;
    constexpr float sliver = 0.01F;
    // Below this, a face's normal is only rounding.
    constexpr float line = 1e-4F;
    for (std::size_t index = 0; index < edit.added.size(); ++index) {
        const glm::mat3 before = mesh.cornersOf(mesh.faces[edit.removed[index % edit.removed.size()]]);
        const glm::mat3 after = mesh.cornersOf(edit.added[index], &edit);
        if (before == after)
            continue;
        const float was = aspectOf(before);
        const float is = aspectOf(after);
        if (is < std::min(sliver, was / 2))
            return false;
        const glm::dvec3 from = areaOf(before);
        const glm::dvec3 to = areaOf(after);
        if (was > line && !(glm::dot(from, to) > leastCosine * glm::length(from) * glm::length(to)))
            return false;
    }
    return true;
}

} // namespace tessera::inline simplifying
