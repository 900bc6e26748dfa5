#pragma once

#include "python/model_handle.h"

#include <pybind11/pybind11.h>

#include <map>

// Arrays cross by the buffer protocol, so one build serves every version of NumPy.

namespace tessera::python {

/// Rows of numbers in a mesh, which it keeps alive.
struct ArrayView {
    std::shared_ptr<const Model> owner;
    const void* data;
    std::string format;
    std::size_t rows;
    std::size_t columns;

    [[nodiscard]] pybind11::buffer_info buffer() const;
};

/// A name, positions, faces and attributes. Each array is contiguous and has two axes, with numbers of 32 bits.
using MeshArrays = std::tuple<std::string, pybind11::buffer, pybind11::buffer, std::map<std::string, pybind11::buffer>>;

/// Throws OptionError if a mesh is not valid.
ModelHandle modelFromArrays(const std::vector<MeshArrays>& meshes, bool hasZUp);

/// For each mesh that shows, at rest and in the world: its name, positions, triangles and attributes.
pybind11::list arraysOf(const ModelHandle& handle);

} // namespace tessera::python
