// What the Mesh scene asks to have built, besides the mesh that its settings name.

#pragma once

#include "scene/mesh/baked_occlusion.h"
#include "scene/mesh/mesh_settings.h"
#include "scene/mesh/preview.h"

namespace tessera::ui {

/// Whether the occlusion is part of the baked maps, and so of the preview itself.
bool tracesWithMaps(const RefineOptions& options);

/// The bake is made apart. Of its options, those stay that say where triangles go.
RefineOptions withoutBake(RefineOptions options);

BakeRequest bakeFor(const PreviewRef& preview, OcclusionOptions options, const MeshSettings& settings);

/// The faces that the scheme starts from.
RefineRequest cageOf(const RefineRequest& wanted);

/// The input as it is, to compare the result with.
RefineRequest unrefined(const RefineRequest& wanted, const MeshSettings& settings);

/// Whether going from one to the other is a move of a slider: the budget's, the error's or one of the relief's.
bool isDragged(RefineRequest from, const RefineRequest& to);

/// Following an error takes seconds. While a relief's slider moves, even triangles show it at once.
std::optional<RefineRequest> draftBefore(const RefineRequest& wanted, const PreviewRef& shown);

} // namespace tessera::ui
