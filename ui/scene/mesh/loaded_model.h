#pragma once

#include "mesh/summary.h"
#include "scene/setting.h"

#include <tessera/formats.h>

namespace tessera::ui {

/// A model as it was opened, with what the scene asks about it again and again.
struct LoadedModel {
    /// Works out everything below `textures`.
    explicit LoadedModel(Model opened);

    Model model;
    /// Empty for the built-in sample.
    std::string path;
    std::vector<std::string> animationPaths;
    std::vector<std::string> missingTextures;
    /// For each of the model's images; null if it cannot be shown. Commands that draw nothing leave this empty.
    std::vector<ImageRef> textures;

    MeshCounts counts;
    double longestEdge = 0;
    /// Each is different, and none is empty.
    std::vector<std::string> clipNames;
    std::vector<int> joints;
    std::vector<std::string> jointNames;
};

/// A coarse, rigged figure with two clips, a morph target and a texture with a seam.
const ModelRef& sampleModel();

} // namespace tessera::ui
