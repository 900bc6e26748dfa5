#pragma once

#include "render/model/gpu_model_mesh.h"

namespace tessera::ui {

/// Whether an item's material takes part in a pass.
bool isInPass(const SkinnedItem& item, Pass pass);

/// Puts in use the program for an item's material in this pass, and binds its maps and its mesh.
const Program& useMaterial(const PassContext& context, ProgramRecipe recipe, const SkinnedItem& item,
                           GpuModelMesh& mesh);

} // namespace tessera::ui
