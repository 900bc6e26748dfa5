#include "formats/flattened_model.h"
#include "formats/stl/format.h"
#include "mesh/vertices.h"

#include <cassert>

namespace tessera {

void writeStl(const Model& model, Output& output)
{
    const FlattenedModel flattened(model, {.up = output.options.up});
    assert(flattened.counts.triangles <= UINT32_MAX);
    Stream& out = output.main();
    out.print("{:80}", "Binary STL from Tessera");
    out.putRaw(std::uint32_t(flattened.counts.triangles));
    for (const FlattenedModel::Piece& piece : flattened.pieces) {
        for (const glm::uvec3& triangle : piece.mesh->triangles) {
            const glm::uvec3 corners = output.wound(triangle);
            const auto& at = piece.mesh->positions;
            glm::vec3 facet[] = {{}, at[corners.x], at[corners.y], at[corners.z]};
            facet[0] = unitOr(glm::cross(facet[2] - facet[1], facet[3] - facet[1]), glm::vec3(0));
            out.putRaw(facet);
            out.putRaw(std::uint16_t{0});
            output.step(flattened.counts.triangles);
        }
    }
}

} // namespace tessera
