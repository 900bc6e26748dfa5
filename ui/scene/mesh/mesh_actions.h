#pragma once

#include "scene/scene_type.h"

namespace tessera::ui {

/// Open, Smooth, Simplify, Bake and Emboss. Each job starts afresh, from settings that suit the model on show.
std::vector<SceneAction> meshActions();

} // namespace tessera::ui
