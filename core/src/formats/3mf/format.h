#pragma once

#include "formats/io/input.h"
#include "formats/io/output.h"

namespace tessera::inline formats {

/// The model is in millimetres, with a shape for each part that is printed. Nodes place them, unless each lies once
/// where it was modelled.
void read3mf(Input& input);
void write3mf(const Model& model, Output& output);

} // namespace tessera::inline formats
