#pragma once

#include "formats/io/input.h"
#include "formats/io/output.h"

namespace tessera::inline formats {

void readSmd(Input& input);
/// Also takes the name of a script, and then writes the reference beside that.
void writeSmd(const Model& model, Output& output);

void readQc(Input& input);
void writeQc(const Model& model, Output& output);

/// That of the file that the model was read from, and otherwise Source.
Engine usualSmdEngine(const Model& model);

} // namespace tessera::inline formats
