#pragma once

#include "formats/format_table.h"
#include "formats/io/output.h"

namespace tessera::inline formats {

/// Whether it is one of those that Support::Partial means for FormatCapabilities::otherAttributes.
bool isCustomNumber(const Attribute& attribute);

/// Whether the model was read from this format, so that its source is written too.
bool keepsSource(const Model& model, const FormatRow& row);

/// Names in warnings each thing in the model that the format cannot hold.
void warnOfLosses(const Model& model, const FormatRow& row, Output& output);

/// Whether the format gets a copy of a mesh for each time that it shows, and none of one that is hidden.
bool writesEveryInstance(const Model& model, const FormatRow& row);

} // namespace tessera::inline formats
