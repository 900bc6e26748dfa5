#include "simplify/editable_mesh.h"

#include "mesh/closest_point.h"

#include <algorithm>

namespace tessera::inline simplifying {

namespace {

/// Drops the items, of `stride` values each, that no face names, and gives the faces the new numbers. Returns the old.
template <class Value>
Buffer<Index> keepUsed(Buffer<Value>& values, std::size_t stride, Buffer<EditFace>& faces, glm::uvec3 EditFace::*names)
{
    Buffer<Index> numbers(values.size() / stride, noIndex);
    for (const EditFace& face : faces)
        numbers[(face.*names).x] = numbers[(face.*names).y] = numbers[(face.*names).z] = 0;
    Buffer<Index> kept;
    for (Index item = 0; item < numbers.size(); ++item) {
        if (numbers[item] == noIndex)
            continue;
        numbers[item] = Index(kept.size());
        for (std::size_t slot = 0; slot < stride; ++slot)
            values[kept.size() * stride + slot] = values[item * stride + slot];
        kept.push_back(item);
    }
    values.resize(kept.size() * stride);
    for (EditFace& face : faces)
        face.*names = {numbers[(face.*names).x], numbers[(face.*names).y], numbers[(face.*names).z]};
    return kept;
}

} // namespace

void EditableMesh::linkCorners()
{
    m_firstCorner = Buffer<Index>(vertices.size(), noIndex);
    m_links.resize(3 * faces.size());
    for (Index corner = 0; corner < m_links.size(); ++corner)
        link(corner);
}

Buffer<Index> EditableMesh::compact()
{
    faces.resize(std::size_t(
        std::remove_if(faces.begin(), faces.end(), [](const EditFace& face) { return face.member == noIndex; }) -
        faces.begin()));
    if (stride > 0)
        keepUsed(wedgeValues, stride, faces, &EditFace::wedges);
    Buffer<Index> kept = keepUsed(vertices, 1, faces, &EditFace::vertices);
    linkCorners();
    return kept;
}

void EditableMesh::link(Index corner)
{
    Index& first = m_firstCorner[faces[corner / 3].vertices[int(corner % 3)]];
    m_links[corner] = {noIndex, first};
    if (first != noIndex)
        m_links[first].x = corner;
    first = corner;
}

void EditableMesh::unlink(Index corner)
{
    const glm::uvec2 links = m_links[corner];
    (links.x == noIndex ? m_firstCorner[faces[corner / 3].vertices[int(corner % 3)]] : m_links[links.x].y) = links.y;
    if (links.y != noIndex)
        m_links[links.y].x = links.x;
}

bool EditableMesh::gatherFaces(Index vertex, std::vector<Index>& found, std::size_t most) const
{
    for (Index corner = m_firstCorner[vertex]; corner != noIndex && found.size() <= most; corner = m_links[corner].y)
        found.push_back(corner / 3);
    return found.size() <= most;
}

void EditableMesh::locateWedges(const Edit& edit, std::vector<WedgeOrigin>& origins) const
{
    origins.clear();
    if (stride == 0)
        return;
    for (const EditFace& face : edit.added) {
        const int corner = face.cornerOf(edit.vertex);
        if (corner < 0 || std::ranges::count(origins, face.wedges[corner], &WedgeOrigin::wedge) > 0)
            continue;
        WedgeOrigin& origin = origins.emplace_back(
            WedgeOrigin{face.wedges[corner], glm::uvec3(face.wedges[corner]), {1, 0, 0}, face.member});
        const auto leadsToIt = [&](Index wedge) {
            return wedge == origin.wedge || std::ranges::count(edit.merged, glm::uvec2(wedge, origin.wedge)) > 0;
        };
        double nearest = HUGE_VAL;
        for (const Index index : edit.removed) {
            const EditFace& old = faces[index];
            if (nearest == 0 || !(leadsToIt(old.wedges.x) || leadsToIt(old.wedges.y) || leadsToIt(old.wedges.z)))
                continue;
            if (const ClosestPoint closest = closestOnTriangle(edit.placed.position, cornersOf(old));
                closest.distance < nearest) {
                nearest = closest.distance;
                origin = {origin.wedge, old.wedges, closest.weights, face.member};
            }
        }
    }
}

void EditableMesh::placeVertex(const Edit& edit, std::vector<WedgeOrigin>& origins)
{
    locateWedges(edit, origins);
    thread_local std::vector<float> values;
    values.clear();
    for (const WedgeOrigin& origin : origins) {
        for (std::size_t slot = 0; slot < stride; ++slot)
            values.push_back(valueAt(origin.wedges, origin.weights, slot));
        const glm::vec3& weights = origin.weights;
        const int nearest = weights.x >= std::max(weights.y, weights.z) ? 0 : weights.y >= weights.z ? 1 : 2;
        for (const std::size_t slot : idSlots[origin.member])
            values[values.size() - stride + slot] = valueOf(origin.wedges[nearest], slot);
    }
    if (edit.vertex == Edit::newVertex) {
        vertices.push_back(edit.placed);
        m_firstCorner.push_back(noIndex);
        std::ranges::copy(values, std::back_inserter(wedgeValues));
    } else if (edit.vertex != noIndex) {
        vertices[edit.vertex] = edit.placed;
        for (std::size_t index = 0; index < origins.size(); ++index)
            std::copy_n(&values[index * stride], stride, &wedgeValues[origins[index].wedge * stride]);
    }
}

void EditableMesh::apply(const Edit& edit)
{
    const auto firstNewWedge = Index(stride == 0 ? 0 : wedgeValues.size() / stride);
    thread_local std::vector<WedgeOrigin> origins;
    placeVertex(edit, origins);
    for (std::size_t index = edit.added.size(); index < edit.removed.size(); ++index) {
        for (Index k = 0; k < 3; ++k)
            unlink(3 * edit.removed[index] + k);
        faces[edit.removed[index]].member = noIndex;
    }
    for (std::size_t index = 0; index < edit.added.size(); ++index) {
        EditFace face = edit.added[index];
        if (const int corner = face.cornerOf(Edit::newVertex); corner >= 0) {
            face.vertices[corner] = Index(vertices.size() - 1);
            face.wedges[corner] =
                firstNewWedge +
                Index(std::ranges::find(origins, face.wedges[corner], &WedgeOrigin::wedge) - origins.begin());
        }
        const bool isNew = index >= edit.removed.size();
        const Index number = isNew ? Index(faces.size()) : edit.removed[index];
        if (isNew) {
            faces.push_back(face);
            m_links.resize(3 * faces.size());
        }
        for (int k = 0; k < 3; ++k) {
            if (!isNew && faces[number].vertices[k] == face.vertices[k])
                continue;
            if (!isNew)
                unlink(3 * number + Index(k));
            faces[number].vertices[k] = face.vertices[k];
            link(3 * number + Index(k));
        }
        faces[number] = face;
    }
}

} // namespace tessera::inline simplifying
