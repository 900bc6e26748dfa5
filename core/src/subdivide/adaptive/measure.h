#pragma once

#include "subdivide/fine_mesh.h"

namespace tessera::inline subdivision {

/// A small triangle, on one of the base faces.
struct SubTriangle {
    std::uint32_t face;
    std::array<FacePoint, 3> corners;
};

/// On its face, a column for each.
inline glm::mat3 cornerWeightsOf(const SubTriangle& subTriangle)
{
    return {weightsOf(subTriangle.corners[0]), weightsOf(subTriangle.corners[1]), weightsOf(subTriangle.corners[2])};
}

struct TriangleError {
    float error = 0;
    /// Where the error is largest, as weights of the sub-triangle's corners. It is on an edge if one of them is 0.
    glm::vec3 worst{0.5F, 0.5F, 0};
};

/// Says how wrong a flat triangle is. It is all that the refiner knows of what it refines for. Any thread may call it.
class Measure {
public:
    virtual ~Measure() = default;

    /// Called a few dozen times for each triangle of the result. An error that is only rounding is 0.
    /// Once it is known to reach `enough`, it need not be measured further.
    [[nodiscard]] virtual TriangleError estimate(const SubTriangle& subTriangle, float enough) const = 0;

    /// Called for the triangles that decide the result's error.
    [[nodiscard]] virtual TriangleError measure(const SubTriangle& subTriangle) const = 0;

    /// The error to tell the user of, for a measure that steers by something else.
    [[nodiscard]] virtual float reported(const SubTriangle& subTriangle) const { return measure(subTriangle).error; }

    /// Whether the error comes from samples, such as texels, that say nothing of their neighbours. Vertices must then
    /// go exactly where a measured error says, however thin that leaves a triangle.
    [[nodiscard]] virtual bool isSampled() const { return false; }

    /// The most triangles that the sub-triangle could need, for any error.
    [[nodiscard]] virtual double mostPartsOf(const SubTriangle& /*subTriangle*/) const { return HUGE_VAL; }
};

} // namespace tessera::inline subdivision
