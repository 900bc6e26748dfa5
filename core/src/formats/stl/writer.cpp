#include "formats/flattened.h"
#include "formats/losses.h"
#include "formats/writers.h"

#include <tessera/error.h>

namespace tessera {

void writeStl(const Model& model, Output& output)
{
    // Faces carry normals, so the loss of those at vertices is in the nature of the format, and not worth a warning.
    warnOfLosses(model, {"STL", [](const Attribute& attribute) { return attribute.name == attribute::normal; }},
                 output);
    const FlattenedModel flattened(model);
    if (flattened.counts.triangles > UINT32_MAX)
        throw LimitError(output.path().string() + ": STL holds at most 4,294,967,295 triangles. Write PLY.");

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
