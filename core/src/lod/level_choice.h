#pragma once

#include <glm/glm.hpp>

#include <span>

namespace tessera {

/// A level is kept until the one below would do with this much to spare, so that it does not flicker.
inline constexpr double levelHysteresis = 1.1;

struct LevelChoice {
    int level = 0;
    /// 0 gives the shape of the level below, 1 the level's own.
    double morph = 1;
    /// The error of the morphed shape, at most.
    double error = 0;
};

/// Takes the lowest level whose error is within `allowed`, or else the last. `errors` falls from level to level, and
/// `previous` is the level last chosen, or −1. The morph depends on `allowed` alone, and is 0 wherever the level
/// changes, so the shape is continuous and its error stays within `allowed`.
LevelChoice chooseLevel(std::span<const double> errors, double allowed, int previous);

/// A symmetric perspective projection that looks down −Z.
class Projection {
public:
    Projection(double verticalFovDegrees, const glm::dvec2& sizeInPixels);

    /// How many pixels the outline of a sphere moves when its radius changes by one unit, where perspective stretches
    /// it most. `centre` is in view space.
    [[nodiscard]] double pixelsPerUnit(const glm::dvec3& centre, double radius) const;
    [[nodiscard]] bool sees(const glm::dvec3& centre, double radius) const;

private:
    double m_focalLength;
    glm::dvec2 m_halfExtent; ///< Of the picture, at distance 1.
    glm::dvec2 m_sideScale;
};

} // namespace tessera
