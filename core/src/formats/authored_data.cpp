#include "formats/authored_data.h"

#include "mesh/faces.h"

namespace tessera::inline formats {

AuthoredData::AuthoredData(const Model& model)
{
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            const Mesh& mesh = primitive.mesh;
            m_hasCreases |= hasCreases(mesh);
            m_hasPolygons |= !mesh.polygonSizes.empty();
            m_triangles += mesh.triangles.size();
            for (std::size_t first = 0; first < mesh.influences.size(); first += mesh.influencesPerVertex) {
                // A vertex's weights above 0 come first.
                for (int slot = 0; slot < int(mesh.influencesPerVertex) && mesh.influences[first + slot].weight > 0;
                     ++slot) {
                    m_mostInfluences = std::max(m_mostInfluences, slot + 1);
                    m_leastWeight = std::min(m_leastWeight, mesh.influences[first + slot].weight);
                }
            }
        }
    }
}

std::string AuthoredData::describeLoss(const Model& result) const
{
    const AuthoredData left(result);
    if (m_hasCreases && !left.m_hasCreases)
        return "the result has none of its crease tags.";
    if (m_hasPolygons && !left.m_hasPolygons && left.m_triangles == m_triangles)
        return "its polygons are cut into triangles.";
    if (left.m_mostInfluences < m_mostInfluences || left.m_leastWeight > m_leastWeight + 1e-3F)
        return "some of its skin weights are dropped.";
    return {};
}

} // namespace tessera::inline formats
