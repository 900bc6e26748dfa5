#pragma once

#include <tessera/sphere.h>

#include <memory>

// Choosing a level of detail by its error on the screen.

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
/// changes, so the shape is continuous and its error stays within `allowed`. Throws OptionError if there are no levels.
[[nodiscard]] LevelChoice chooseLevel(std::span<const double> errors, double allowed, int previous = -1);

/// A symmetric perspective projection that looks down −Z. Spheres' centres are in view space.
class Projection {
public:
    Projection(double verticalFovDegrees, const glm::dvec2& sizeInPixels);

    /// How many pixels the outline of a sphere moves when its radius changes by one unit, where perspective stretches
    /// it most. An error in pixels, divided by this, is what chooseLevel() may allow.
    [[nodiscard]] double pixelsPerUnit(const glm::dvec3& centre, double radius) const;
    /// The most pixels that any point within a sphere moves by when it moves by one unit. It is for a model in its
    /// bounding sphere.
    [[nodiscard]] double mostPixelsPerUnit(const glm::dvec3& centre, double radius) const;
    /// False only if none of the sphere is in view.
    [[nodiscard]] bool sees(const glm::dvec3& centre, double radius) const;

private:
    double m_focalLength;
    glm::dvec2 m_halfExtent; ///< Of the picture, at distance 1.
    glm::dvec2 m_sideScale;
};

/// One level of a unit sphere that can morph into the level below. It has no attributes: its normals are its positions.
struct SphereLod {
    Mesh mesh;
    /// Each vertex's place on the level below; w is 1 if that level has the vertex too.
    Buffer<glm::vec4> coarsePositions;
};

/// Levels 0, 1, 2... of one construction, with their errors as fractions of the radius.
struct SphereLodChain {
    std::vector<std::shared_ptr<const SphereLod>> levels;
    std::vector<double> errors;
};

/// Returns the spheres from level 0 to `topLevel`, with their errors. It uses the base, method, fit and triangle limit
/// of `options`. Throws OptionError, or LimitError before allocating.
[[nodiscard]] SphereLodChain makeSphereLodChain(SphereOptions options, int topLevel, const JobControl& job = {});

} // namespace tessera
