// What both writers need to turn meshes into XML.

#pragma once

#include "formats/io/output.h"
#include "mesh/grouping.h"

namespace tessera::threemf {

template <class Number>
void putAttribute(Bytes& out, std::string_view name, Number value)
{
    out.put(" ");
    out.put(name);
    out.put("=\"");
    if constexpr (std::is_floating_point_v<Number>)
        out.putDecimal(value);
    else
        out.putInteger(value);
    out.put("\"");
}

void putVertex(Bytes& out, const glm::vec3& position);

/// Up to its last attribute, so that more can follow.
void startTriangle(Bytes& out, const glm::uvec3& corners);

std::string colorText(const glm::vec4& linear);

/// Lays the meshes' positions end to end, and groups them. A slicer tells what is closed by the numbers of the
/// vertices, so those in one place must have one. A mesh that is closed by itself stays apart from any that it touches.
Groups joinVertices(std::span<const Mesh* const> meshes, Buffer<glm::vec3>& positions);

} // namespace tessera::threemf
