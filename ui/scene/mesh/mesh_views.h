#pragma once

#include "scene/mesh/mesh_settings.h"
#include "scene/orbit_camera.h"

namespace tessera::ui {

/// Where the views end and any plot starts, as a fraction of the picture's height.
double bottomOfViews(const MeshSettings& settings);

OrbitTarget meshTarget(const MeshSettings& settings, const glm::ivec2& size);

/// The input's view, if that is shown, and then the result's, still without items.
std::vector<View> layOutViews(const MeshSettings& settings, const glm::ivec2& size);

/// A view for each level of a chain, in rows, still without items.
std::vector<View> layOutLevels(const MeshSettings& settings, const glm::ivec2& size, std::size_t count);

/// In pixels, under each of those.
int roomForCaption(const MeshSettings& settings, const glm::ivec2& size);

/// The share of the width that the model's views have. The atlas has the rest.
double rightOfViews(const MeshSettings& settings);

Rect atlasRect(const MeshSettings& settings, const glm::ivec2& size);

} // namespace tessera::ui
