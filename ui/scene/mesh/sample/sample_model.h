#pragma once

#include "scene/loaded_model.h"

namespace tessera::ui {

/// A coarse, rigged figure with clips, morph targets, hard metal parts and a texture with seams.
/// Its image has no bytes: the picture is in `maps`, and is encoded only for an export.
const ModelRef& sampleModel();

/// The same with its texture as a file in its material, which takes a while, for writing and baking.
const ModelRef& encodedSampleModel();

} // namespace tessera::ui
