#include "formats/3mf/mesh_text.h"

#include "base/srgb.h"
#include "model/solid.h"

namespace tessera::threemf {

void putVertex(Bytes& out, const glm::vec3& position)
{
    out.put("<vertex");
    for (int axis = 0; axis < 3; ++axis)
        putAttribute(out, std::array{"x", "y", "z"}[axis], position[axis]);
    out.put("/>\n");
}

void startTriangle(Bytes& out, const glm::uvec3& corners)
{
    out.put("<triangle");
    for (int k = 0; k < 3; ++k)
        putAttribute(out, std::array{"v1", "v2", "v3"}[k], corners[k]);
}

std::string colorText(const glm::vec4& linear)
{
    const glm::vec4 inRange = glm::clamp(linear, 0.0F, 1.0F);
    const glm::ivec4 stored =
        glm::round(glm::vec4(toSrgb(inRange.r), toSrgb(inRange.g), toSrgb(inRange.b), inRange.a) * 255.0F);
    return fmt::format("#{:02X}{:02X}{:02X}{:02X}", stored.r, stored.g, stored.b, stored.a);
}

Groups joinVertices(std::span<const Mesh* const> meshes, Buffer<glm::vec3>& positions)
{
    Buffer<std::uint32_t> solidOf;
    for (std::uint32_t index = 0; index < meshes.size(); ++index) {
        SolidSum alone;
        alone.add(*meshes[index]);
        std::ranges::copy(meshes[index]->positions, std::back_inserter(positions));
        solidOf.resize(positions.size(), alone.solid().isClosed ? index + 1 : 0);
    }
    return groupEqual(
        positions.size(), [&](std::size_t vertex) { return mixHash(hashOf(positions[vertex]), solidOf[vertex]); },
        [&](std::size_t a, std::size_t b) { return positions[a] == positions[b] && solidOf[a] == solidOf[b]; });
}

} // namespace tessera::threemf
