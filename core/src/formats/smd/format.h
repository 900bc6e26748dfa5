#pragma once

#include "formats/input.h"
#include "formats/output.h"

namespace tessera {

void readSmd(Input& input);
void writeSmd(const Model& model, Output& output);

/// GoldSrc if the model was read from an SMD without link lists, and otherwise Source.
Engine usualSmdEngine(const Model& model);

} // namespace tessera
