#pragma once

#include <tessera/planet.h>

namespace tessera::planet {

/// The colours of a planet's water and weathered ground, in sRGB from 0 to 1.
struct Palette {
    glm::vec3 deepWater{0.03F, 0.14F, 0.33F};
    glm::vec3 shallowWater{0.13F, 0.5F, 0.56F};
    glm::vec3 sand{0.82F, 0.75F, 0.58F};
    glm::vec3 paleSoil{0.72F, 0.62F, 0.44F};
    glm::vec3 steppe{0.56F, 0.53F, 0.3F};
    glm::vec3 meadow{0.34F, 0.44F, 0.19F};
    glm::vec3 leaves{0.2F, 0.31F, 0.14F};
    glm::vec3 tundra{0.44F, 0.43F, 0.27F};
    glm::vec3 paleRock{0.56F, 0.53F, 0.49F};
    glm::vec3 snow{0.94F, 0.95F, 0.98F};

    // An image has only the ten above, and these follow from them.
    glm::vec3 darkSoil{0.56F, 0.45F, 0.32F};
    glm::vec3 needles{0.14F, 0.24F, 0.14F};
    glm::vec3 darkRock{0.35F, 0.33F, 0.32F};

    /// For a Paint::depth.
    [[nodiscard]] glm::vec3 water(float depth) const { return glm::mix(shallowWater, deepWater, depth); }
};

Palette paletteOf(const PlanetOptions& options);

} // namespace tessera::planet
