#pragma once

#include "base/globe.h"
#include "planet/tectonic/geography.h"
#include "planet/terrain/terrain.h"

#include <functional>

namespace tessera::test {

inline PlanetOptions tectonicWith(const std::function<void(PlanetOptions&)>& change)
{
    PlanetOptions options = planetOptions(PlanetPreset::Tectonic);
    change(options);
    return options;
}

inline std::vector<glm::dvec3> evenDirections(int count)
{
    std::vector<glm::dvec3> directions(static_cast<std::size_t>(count));
    for (int index = 0; index < count; ++index)
        directions[index] = directionOf({glm::degrees(std::asin(2 * (index + 0.5) / count - 1)), 137.50776 * index});
    return directions;
}

inline planet::Ground groundAt(const planet::Terrain& terrain, const glm::dvec3& direction, double finest = HUGE_VAL)
{
    planet::Ground ground;
    terrain.sample({&direction, 1}, {&ground, 1}, finest);
    return ground;
}

inline glm::dvec3 highestPlaceOf(const planet::Geography& geography)
{
    const auto highest = std::ranges::max_element(geography.regions, {}, &planet::Region::height);
    return geography.grid.centreOf(std::size_t(highest - geography.regions.begin()));
}

} // namespace tessera::test
