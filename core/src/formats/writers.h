#pragma once

#include "formats/output.h"

namespace tessera {

void writeGlb(const Model& model, Output& output);
void writeGltf(const Model& model, Output& output);
void writeObj(const Model& model, Output& output);
void writePly(const Model& model, Output& output);
void writeSmd(const Model& model, Output& output);
void writeStl(const Model& model, Output& output);

} // namespace tessera
