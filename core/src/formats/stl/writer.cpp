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
    output.expect(flattened.counts.triangles);
    for (const FlattenedModel::Piece& piece : flattened.pieces) {
        const Mesh& mesh = *piece.mesh;
        output.putEach(out, mesh.triangles.size(), [&](Bytes& bytes, std::size_t triangle) {
            const glm::uvec3 corners = output.wound(mesh.triangles[triangle]);
            const glm::mat3 at(mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]);
            bytes.putRaw(unitOr(glm::cross(at[1] - at[0], at[2] - at[0]), glm::vec3(0)));
            bytes.putRaw(at);
            bytes.putRaw(std::uint16_t{0});
        });
    }
}

} // namespace tessera
