#include "formats/flattened_model.h"
#include "formats/stl/format.h"
#include "mesh/vertices.h"

#include <cassert>

namespace tessera::inline formats {

void writeStl(const Model& model, Output& output)
{
    const FlattenedModel flattened(model, {.up = *output.options.up, .keeps = Placing::Positions}, output.sideJob());
    warnIfUnprintable(flattened, output);
    assert(flattened.counts.triangles <= UINT32_MAX);
    constexpr std::size_t bytesPerTriangle = 4 * sizeof(glm::vec3) + sizeof(std::uint16_t);
    Stream& out = output.main();
    out.print("{:80}", "Binary STL from Tessera");
    out.putRaw(std::uint32_t(flattened.counts.triangles));
    output.expect(flattened.counts.triangles);
    for (const FlattenedModel::PlacedMesh& piece : flattened.pieces) {
        const Mesh& mesh = *piece.mesh;
        output.putRecords(out, mesh.triangles.size(), bytesPerTriangle, [&](RawCursor& record, std::size_t triangle) {
            const glm::uvec3 corners = output.wound(mesh.triangles[triangle]);
            const glm::vec3& a = mesh.positions[corners.x];
            const glm::vec3& b = mesh.positions[corners.y];
            const glm::vec3& c = mesh.positions[corners.z];
            // Number by number, as a vector that was just worked out is slow to copy whole.
            const glm::vec3 normal = roughUnitOr(glm::cross(b - a, c - a), glm::vec3(0));
            record.put(normal.x, normal.y, normal.z, a, b, c, std::uint16_t{0});
        });
    }
}

} // namespace tessera::inline formats
