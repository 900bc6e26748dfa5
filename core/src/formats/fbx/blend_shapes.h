#pragma once

#include "formats/fbx/geometry.h"

namespace tessera::fbx {

/// One slider of a blend shape deformer. It has a morph target for each of its in-between shapes and for the full one.
struct BlendChannel {
    /// The property that holds its percentage.
    const Object* owner;
    std::string_view property;
    double restPercent = 0;
    /// At which each target is fully on, rising.
    std::vector<double> percents;

    /// Appends a weight for each target.
    void addWeights(double percent, std::vector<float>& weights) const;
};

/// Gives the geometry its morph targets, in the order of the channels. Throws FileError, or LimitError.
std::vector<BlendChannel> readBlendShapes(Document& document, const Object& object, Geometry& geometry);

} // namespace tessera::fbx
