#include "render/model/gpu_model_mesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>

namespace tessera::ui {
namespace {

std::vector<float> findInnerSides(const Mesh& mesh)
{
    const Polygons polygons = polygonsOf(mesh);
    std::vector<float> masks;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> outline;
    for (std::size_t face = 0; face < polygons.size(); ++face) {
        const std::span<const std::uint32_t> corners = polygons[face];
        outline.clear();
        for (std::size_t k = 0; k < corners.size(); ++k)
            outline.emplace_back(corners[k], corners[(k + 1) % corners.size()]);
        std::ranges::sort(outline);
        for (const glm::uvec3& triangle : std::span(mesh.triangles).subspan(masks.size(), corners.size() - 2)) {
            int mask = 0;
            for (int side = 0; side < 3; ++side)
                mask |= std::ranges::binary_search(outline, std::pair(triangle[side], triangle[(side + 1) % 3]))
                            ? 0
                            : 1 << side;
            masks.push_back(float(mask));
        }
    }
    return masks;
}

glm::vec3 centreOf(const Mesh& mesh)
{
    glm::vec3 low(FLT_MAX);
    glm::vec3 high(-FLT_MAX);
    for (const glm::vec3& position : mesh.positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    return low / 2.0F + high / 2.0F;
}

} // namespace

GpuModelMesh::GpuModelMesh(const Mesh& source)
    : centre(centreOf(source)), mainBone(source.influences.empty() ? 0 : source.influences[0].bone), m_mesh(source)
{
    const std::pair<GLuint, std::string_view> inputs[] = {{location::normal, attribute::normal},
                                                          {location::tangent, attribute::tangent},
                                                          {location::color, attribute::color}};
    for (const auto& [input, name] : inputs) {
        if (const Attribute* values = source.find(name))
            m_mesh.addFloats(input, GLint(values->components), values->values);
    }
    Buffer<float> values;
    values.reserve(2 * source.influences.size());
    for (const Influence& influence : source.influences) {
        values.push_back(float(influence.bone));
        values.push_back(influence.weight);
    }
    m_influences.store(values);
    if (!source.polygonSizes.empty())
        m_innerSides.store(findInnerSides(source));
    storeMorphs(source);
}

void GpuModelMesh::storeMorphs(const Mesh& source)
{
    constexpr std::string_view layers[] = {attribute::position, attribute::normal, attribute::color};
    if (std::ranges::any_of(source.morphTargets,
                            [](const MorphTarget& target) { return target.find(attribute::color) != nullptr; }))
        m_morphLayers = 3;
    const std::size_t vertices = source.positions.size();
    Buffer<float> values(3 * vertices * m_morphLayers * source.morphTargets.size(), 0);
    for (std::size_t layer = 0; layer < m_morphLayers * source.morphTargets.size(); ++layer) {
        const Attribute* deltas = source.morphTargets[layer / m_morphLayers].find(layers[layer % m_morphLayers]);
        for (std::size_t vertex = 0; deltas && vertex < vertices; ++vertex)
            std::copy_n(&deltas->values[vertex * deltas->components], std::min<std::size_t>(deltas->components, 3),
                        &values[3 * (layer * vertices + vertex)]);
    }
    m_morphs.store(values);
}

void GpuModelMesh::bind(const Program& program) const
{
    glBindVertexArray(m_mesh.vertexArray.name());
    m_influences.bind(InfluencesUnit);
    m_morphs.bind(MorphsUnit);
    m_innerSides.bind(InnerSidesUnit);
    program.set("influences", InfluencesUnit);
    program.set("morphs", MorphsUnit);
    program.set("innerSides", InnerSidesUnit);
    program.set("morphLayers", int(m_morphLayers));
}

void GpuModelMesh::feedMap(std::size_t slot, const Mesh& source, std::optional<int> texCoordSet)
{
    const GLuint input = location::firstMap + GLuint(slot);
    const Attribute* uvs = texCoordSet ? source.find(fmt::format("TEXCOORD_{}", *texCoordSet)) : nullptr;
    if (!uvs) {
        glDisableVertexAttribArray(input);
        return;
    }
    const auto [entry, isNew] = m_texCoords.try_emplace(*texCoordSet);
    if (isNew)
        upload(entry->second, GL_ARRAY_BUFFER, uvs->values);
    glBindBuffer(GL_ARRAY_BUFFER, entry->second.name());
    useFloats(input, GLint(uvs->components));
}

} // namespace tessera::ui
