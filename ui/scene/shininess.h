#pragma once

#include <cmath>

namespace tessera::ui {

/// The roughness whose highlight is as wide as that of a Blinn–Phong exponent.
inline float roughnessFor(double shininess)
{
    return float(std::pow(2 / (shininess + 2), 0.25));
}

} // namespace tessera::ui
