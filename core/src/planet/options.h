#pragma once

#include "planet/terrain/map_sampler.h"

#include <tessera/diagnostic.h>

#include <optional>

namespace tessera::planet {

/// Throws OptionError if an option is out of range.
void checkPlanetOptions(const PlanetOptions& options);

/// With the relief that the map and the exaggeration call for, and the sea at the same place. Throws OptionError.
PlanetOptions optionsInForce(PlanetOptions options, const std::optional<HeightSampler>& map);

/// For PlanetSurface::warnings().
Diagnostics warningsAbout(const PlanetOptions& options, const std::optional<HeightSampler>& map);

} // namespace tessera::planet
