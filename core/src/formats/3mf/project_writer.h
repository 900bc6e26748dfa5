#pragma once

#include "formats/3mf/source.h"
#include "formats/io/output.h"

namespace tessera::threemf {

/// Why the model cannot be written over its package, as in "it has been scaled". Empty if it can.
std::string whyNoProject(const Model& model, const PackageSource& source, const Output& output);

/// Writes a copy of the package in which only the meshes that have changed are new.
void writeProject(const Model& model, const PackageSource& source, Output& output);

} // namespace tessera::threemf
