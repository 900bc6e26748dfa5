#pragma once

#include "scene/setting.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>

namespace tessera::ui {

/// A model as it was opened, with what the scene asks about it again and again.
struct LoadedModel {
    /// Works out everything below `textures`.
    explicit LoadedModel(Model opened);

    /// Whether animation files can be added to it.
    [[nodiscard]] bool takesAnimations() const;

    Model model;
    /// Empty for the built-in sample.
    std::string path;
    std::vector<std::string> animationPaths;
    std::vector<std::string> texturePaths;
    /// Every file that was read for it.
    std::vector<std::string> inputs;
    std::vector<std::string> missingTextures;
    /// For each of the model's images; null if it cannot be shown. Commands that draw nothing leave this empty.
    std::vector<ImageRef> textures;

    ModelSummary summary;
    double longestEdge = 0;
    double longestSide = 0;
    std::vector<Part> parts;
    /// Each is different, and none is empty.
    std::vector<std::string> clipNames;
    /// Of `summary.joints`.
    std::vector<std::string> jointNames;
};

} // namespace tessera::ui
