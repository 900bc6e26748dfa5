#pragma once

#include "scene/planet/planet_settings.h"

#include <tessera/model.h>

#include <filesystem>

namespace tessera::ui {

/// A planet to export. The window and `tessera planet` both go through this, and so write the same bytes.
struct PlanetRequest {
    PlanetOptions options;
    /// With none, it is uniform.
    std::optional<PlanetViewpoint> viewpoint;
    int resolution = 0;

    /// For a viewpoint, that takes over half as long as building them.
    [[nodiscard]] double countTriangles(const JobControl& job) const;
    /// Throws LimitError at once if a uniform planet would not fit that file.
    void requireRoomIn(const std::filesystem::path& path) const;
    [[nodiscard]] PlanetMesh build(const JobControl& job) const;
};

PlanetRequest planetRequest(const PlanetSettings& settings, int pictureHeight, std::uint64_t maxTriangles);

} // namespace tessera::ui
