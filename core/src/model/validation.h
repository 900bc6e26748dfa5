#pragma once

#include <tessera/model.h>

namespace tessera::inline models {

/// Each includes those before it. A function checks as much as it reads, so that a shape that has been taken out of a
/// model without its materials can still be refined.
enum class Validation {
    /// All that can be told without reading vertices, triangles or keys, for functions that run in every frame.
    Structure,
    Geometry,
    /// Also the conventions that writers rely on.
    Conventions,
    /// Also the indices of materials.
    Whole,
};

/// The one validator. Public functions call it, and private ones trust their models. Throws OptionError.
void validate(const Model& model, Validation depth);

} // namespace tessera::inline models
