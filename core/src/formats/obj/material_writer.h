#pragma once

#include "formats/edits.h"
#include "formats/io/output.h"

namespace tessera::inline formats {

/// Materials are found by name, so each needs one of its own.
std::vector<std::string> materialNames(const Model& model);

/// Whether a material's maps are written as they were read, with their options.
bool keepsMaps(const Edits& edits, std::size_t index);

/// Writes an MTL file, and its images beside it. A material that was read from one keeps every statement that no edit
/// has outdated.
void writeMaterialLibrary(const Edits& edits, const std::vector<std::string>& names, Bytes& out, Output& output);

} // namespace tessera::inline formats
