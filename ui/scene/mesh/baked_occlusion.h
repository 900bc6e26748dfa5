#pragma once

#include "scene/mesh/preview.h"

namespace tessera::ui {

/// It has no strength, which is applied as the model is drawn.
struct BakeRequest {
    PreviewRef preview;
    OcclusionOptions options;
    /// Bake the whole of `options.clip`, frame by frame.
    bool everyFrame = false;

    bool operator==(const BakeRequest&) const = default;
};

/// The same bake with fewer rays, to show on the way: the next one after that which is on show.
BakeRequest nextPass(const BakeRequest& wanted, const BakeRequest& shown);

/// A bake, ready to be drawn.
struct BakedOcclusion {
    /// For each primitive, at a moment of a clip, or with −1 at rest.
    [[nodiscard]] std::vector<SkinnedItem::Occlusion> at(int clip, double seconds) const;

    BakeRequest request;
    /// Evenly spaced over the clip, from its start to its end.
    std::size_t frames = 0;
    std::vector<SkinnedItem::Occlusion> ofPrimitives;
    /// In place of frames, the morph targets that an export would hold.
    std::optional<Occlusion> inMotion;
    Diagnostics warnings;
};

BakedOcclusion bake(const BakeRequest& request, const JobControl& job);

} // namespace tessera::ui
