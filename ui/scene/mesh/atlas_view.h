// The texture coordinates of a preview, drawn flat beside it.

#pragma once

#include "scene/mesh/baked_occlusion.h"
#include "scene/mesh/mesh_settings.h"

namespace tessera::ui {

/// Of the parts that share an image with the largest one. The unit square is around the origin.
struct AtlasOverlay {
    PreviewRef preview;
    /// Both are null if there are no texture coordinates.
    std::shared_ptr<const Mesh> charts;
    std::shared_ptr<const Mesh> borders;
    /// The largest of those parts, among all primitives, and its maps.
    std::size_t primitive = 0;
    MapImages pictures;
};

AtlasOverlay makeAtlasOverlay(const PreviewRef& preview, const JobControl& job);

/// Adds the view and its caption. `occlusion` may be null.
void addAtlasView(const AtlasOverlay& atlas, const BakedOcclusion* occlusion, AtlasView wanted, const Rect& rect,
                  Frame& frame);

const ImageRef& checkerImage();

} // namespace tessera::ui
