#pragma once

#include <tessera/image.h>

// What air does to sunlight, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique"
// (2020). Light is counted so that air which scatters all of it evenly has a radiance of 1.

namespace tessera::ui {

/// What an upright column of air scatters of red, green and blue, for a sky of that sRGB colour.
glm::vec3 rayleighDepthFor(const glm::vec3& skyColor);

inline constexpr int airTableColumns = 64;
inline constexpr int airTableRows = 12;

/// Three tables, one after another: the sunlight that arrives, the light that has been scattered more than once, and
/// what the sky sheds on level ground. Columns go evenly by the signed root of the sine of the sun's elevation, and
/// rows by the root of the height, up to 7 scale heights.
Image<glm::vec3> makeAirTable(const glm::vec3& rayleigh);

} // namespace tessera::ui
