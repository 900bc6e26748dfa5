#pragma once

#include "scene/mesh/mesh_settings.h"
#include "scene/mesh/preview.h"

namespace tessera::ui {

inline constexpr Color selectedColor = rgb(0xff9a2e);
inline constexpr Color stampedColor = rgb(0x2f8fff);

/// A point of the model's world, at rest.
struct SurfacePoint {
    glm::dvec3 position{0};
    glm::dvec3 normal{0};
};

/// Does what the settings' selection tool does at a point, and returns what to tell the user.
std::string select(MeshSettings& settings, const SurfacePoint& point);

/// Puts the last stamp's middle at a point. With `edge`, the middle of its right side goes there.
std::string placeStamp(MeshSettings& settings, const SurfacePoint& middle, const std::optional<glm::dvec3>& edge);

/// The selected and the stamped surface, just above the model and ready to be drawn. Null where there is none.
using SelectionOverlay = std::array<std::shared_ptr<const Mesh>, 2>;

/// With only what decides the overlay.
RefineRequest selectionRequest(const MeshSettings& settings, std::uint64_t maxTriangles);
SelectionOverlay makeSelectionOverlay(const RefineRequest& request, const JobControl& job);

} // namespace tessera::ui
