#include "simplify/editable_mesh.h"

#include "mesh/closest_point.h"

#include <algorithm>

namespace tessera::inline simplifying {

void EditableMesh::linkCorners()
{
    m_firstCorner = Buffer<Index>(vertices.size(), noIndex);
    m_links.resize(3 * faces.size());
    for (Index face = 0; face < faces.size(); ++face)
        link(face);
}

void EditableMesh::link(Index face)
{
    for (int k = 0; k < 3; ++k) {
        const Index corner = 3 * face + Index(k);
        Index& first = m_firstCorner[faces[face].vertices[k]];
        m_links[corner] = {noIndex, first};
        if (first != noIndex)
            m_links[first].x = corner;
        first = corner;
    }
}

void EditableMesh::unlink(Index face)
{
    for (int k = 0; k < 3; ++k) {
        const glm::uvec2 links = m_links[3 * face + Index(k)];
        (links.x == noIndex ? m_firstCorner[faces[face].vertices[k]] : m_links[links.x].y) = links.y;
        if (links.y != noIndex)
            m_links[links.y].x = links.x;
    }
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
    for (const EditFace& face : edit.added) {
        const int corner = face.cornerOf(edit.vertex);
        if (corner < 0 || stride == 0 || std::ranges::count(origins, face.wedges[corner], &WedgeOrigin::wedge) > 0)
            continue;
        WedgeOrigin& origin =
            origins.emplace_back(WedgeOrigin{face.wedges[corner], glm::uvec3(face.wedges[corner]), {1, 0, 0}});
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
                origin = {origin.wedge, old.wedges, closest.weights};
            }
        }
    }
}

std::vector<Index> EditableMesh::apply(const Edit& edit)
{
    std::vector<WedgeOrigin> origins;
    locateWedges(edit, origins);
    std::vector<float> values;
    for (const WedgeOrigin& origin : origins) {
        for (std::size_t slot = 0; slot < stride; ++slot)
            values.push_back(valueAt(origin.wedges, origin.weights, slot));
    }
    const bool isSplit = edit.vertex == Edit::newVertex;
    const auto firstNewWedge = Index(stride == 0 ? 0 : wedgeValues.size() / stride);
    if (isSplit) {
        vertices.push_back(edit.placed);
        m_firstCorner.push_back(noIndex);
        std::ranges::copy(values, std::back_inserter(wedgeValues));
    } else if (edit.vertex != noIndex) {
        vertices[edit.vertex] = edit.placed;
        for (std::size_t index = 0; index < origins.size(); ++index)
            std::copy_n(&values[index * stride], stride, &wedgeValues[origins[index].wedge * stride]);
    }

    for (const Index face : edit.removed) {
        unlink(face);
        faces[face].member = noIndex;
    }
    std::vector<Index> numbers;
    for (EditFace face : edit.added) {
        if (const int corner = face.cornerOf(Edit::newVertex); corner >= 0) {
            face.vertices[corner] = Index(vertices.size() - 1);
            face.wedges[corner] =
                firstNewWedge +
                Index(std::ranges::find(origins, face.wedges[corner], &WedgeOrigin::wedge) - origins.begin());
        }
        numbers.push_back(numbers.size() < edit.removed.size() ? edit.removed[numbers.size()] : Index(faces.size()));
        if (numbers.back() == faces.size()) {
            faces.resize(faces.size() + 1);
            m_links.resize(3 * faces.size());
        }
        faces[numbers.back()] = face;
        link(numbers.back());
    }
    return numbers;
}

} // namespace tessera::inline simplifying
