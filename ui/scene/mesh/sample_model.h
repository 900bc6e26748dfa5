#pragma once

#include "scene/loaded_model.h"

namespace tessera::ui {

/// A coarse, rigged figure with two clips, a morph target and a texture with a seam.
/// Its image has no bytes: the picture is in `textures`, and is encoded only for an export.
const ModelRef& sampleModel();

} // namespace tessera::ui
