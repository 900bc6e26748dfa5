#pragma once

#include "formats/output.h"

namespace tessera {

/// What a format can hold.
struct Capacity {
    const char* format;
    /// Null if it holds all.
    bool (*holdsAttribute)(const Attribute&) = nullptr;
    bool materialNames = false;
    bool materialLooks = false;
    bool rig = false;
    bool morphTargets = false;
    bool hierarchy = false;
    bool shapeNames = false;
    /// The model was read from this format, so what only its source knows is kept.
    bool keepsSource = false;
};

/// Names in warnings each thing in the model that the format cannot hold.
void warnOfLosses(const Model& model, const Capacity& capacity, Output& output);

} // namespace tessera
