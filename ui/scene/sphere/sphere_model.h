#pragma once

#include "scene/scene.h"

namespace tessera::ui {

/// What covers an exported sphere.
struct SphereFinish {
    /// Without it, the sphere has no material and no texture.
    std::optional<Color> color;
    double shininess = 48;
    ImageRef texture;
};

/// Throws LimitError, before any work, if the sphere would not fit the format of `path`.
/// Otherwise returns the options with tangents on, if the format carries them.
SphereOptions optionsForFile(SphereOptions options, const std::filesystem::path& path);

/// The warning for a dual with a texture, or none.
Diagnostics warnOfCutPolygons(const SphereOptions& options);

/// A sphere that other viewers show as the viewport does.
Model makeSphereModel(const SphereOptions& options, const SphereFinish& finish, const JobControl& job);

} // namespace tessera::ui
