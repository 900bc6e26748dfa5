#include "sphere/corner_edits.h"

#include "base/attribute_view.h"

#include <algorithm>
#include <tuple>

namespace tessera::inline spheres {

std::uint32_t copyVertex(Mesh& mesh, std::uint32_t vertex)
{
    mesh.positions.push_back(mesh.positions[vertex]);
    for (Attribute& attribute : mesh.attributes) {
        for (std::size_t k = 0; k < attribute.components; ++k)
            attribute.values.push_back(attribute.values[vertex * attribute.components + k]);
    }
    return std::uint32_t(mesh.positions.size() - 1);
}

void applyCornerEdits(Mesh& mesh, std::vector<CornerEdit> edits)
{
    const auto cornerOf = [&](const CornerEdit& edit) -> std::uint32_t& {
        return mesh.triangles[edit.triangle][edit.corner];
    };
    const auto key = [&](const CornerEdit& edit) { return std::tuple(cornerOf(edit), edit.uv.x, edit.uv.y); };
    std::ranges::sort(edits, {}, key);

    // Counted modulo 256: only a pole has that many triangles, and all of its corners are edited.
    std::vector<std::uint8_t> uses(mesh.positions.size());
    for (const glm::uvec3& triangle : mesh.triangles) {
        for (int corner = 0; corner < 3; ++corner)
            ++uses[triangle[corner]];
    }
    for (const CornerEdit& edit : edits)
        --uses[cornerOf(edit)];

    for (auto first = edits.begin(); first != edits.end();) {
        const auto last = std::find_if(first, edits.end(), [&](const auto& edit) { return key(edit) != key(*first); });
        const std::uint32_t original = cornerOf(*first);
        const std::uint32_t vertex = uses[original] == 0 ? original : copyVertex(mesh, original);
        uses[original] = 1;
        editAs<glm::vec2>(*mesh.find(attribute::texCoord))[vertex] = first->uv;
        for (; first != last; ++first)
            cornerOf(*first) = vertex;
    }
}

} // namespace tessera::inline spheres
