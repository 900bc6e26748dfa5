#pragma once

#include "formats/fbx/document.h"
#include "mesh/edges.h"

namespace tessera::fbx {

/// The polygons of a mesh, whose corners are control points.
struct Topology {
    /// Throws FileError.
    Topology(Document& document, const Object& object);

    [[nodiscard]] std::uint32_t nextCorner(std::uint32_t corner) const
    {
        return corner + 1 == polygons.starts[faceOf[corner] + 1] ? polygons.starts[faceOf[corner]] : corner + 1;
    }

    Buffer<glm::vec3> points;
    Polygons polygons;
    /// For each corner.
    Buffer<std::uint32_t> faceOf;
};

/// Values for each corner of a mesh, such as one set of texture coordinates.
struct CornerValues {
    std::string attribute;
    std::size_t components = 0;
    Buffer<float> values;
    /// For each corner, which of the values it has.
    Buffer<std::uint32_t> indices;

    [[nodiscard]] const float* at(std::size_t corner) const { return &values[components * indices[corner]]; }
};

/// Reads a layer element, whose array of values has that name. Nothing if it is empty, or does not fit the mesh, which
/// adds a warning. Throws FileError.
std::optional<CornerValues> readLayerElement(Document& document, const Object& object, const Topology& topology,
                                             const Record& element, std::string_view array, std::size_t components);

/// The values of a layer element that has one for each edge, times a factor, by the control points at their ends.
EdgeValues readEdgeValues(Document& document, const Object& object, const Topology& topology, const Record& array,
                          float factor = 1);

/// For a mesh that has smoothing groups or hard edges in place of normals. Nothing if it has neither.
std::optional<CornerValues> normalsFromSmoothing(Document& document, const Object& object, const Topology& topology);

} // namespace tessera::fbx
