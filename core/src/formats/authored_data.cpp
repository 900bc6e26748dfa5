#include "formats/authored_data.h"

#include "mesh/faces.h"

namespace tessera {

AuthoredData::AuthoredData(const Model& model)
{
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            const Mesh& mesh = primitive.mesh;
            m_hasCreases |= hasCreases(mesh);
            m_hasPolygons |= !mesh.polygonSizes.empty();
            m_triangles += mesh.triangles.size();
            for (std::size_t slot = 0; slot < mesh.influences.size(); ++slot) {
                if (const float weight = mesh.influences[slot].weight; weight > 0) {
                    m_mostInfluences = std::max(m_mostInfluences, int(slot % mesh.influencesPerVertex) + 1);
                    m_leastWeight = std::min(m_leastWeight, weight);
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

} // namespace tessera
