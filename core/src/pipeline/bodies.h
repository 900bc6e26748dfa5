#pragma once

#include "formats/format_table.h"

#include <tessera/pipeline.h>

namespace tessera {

/// The model with the choices of RefineOptions::bodies, or nothing if it is so already. `row` is the destination's.
/// Throws OptionError.
std::optional<Model> withChosenBodies(const Model& model, const RefineOptions& options, const FormatRow& row);

/// Says so if the destination will hold choices that are only hidden.
void warnOfHiddenBodies(const Model& model, const RefineOptions& options, const FormatRow& row, Diagnostics& warnings);

} // namespace tessera
