#pragma once

#include "subdivide/fine_mesh.h"

namespace tessera {

/// A small triangle, on one of the base faces.
struct Piece {
    std::uint32_t face;
    std::array<FacePoint, 3> corners;
};

/// On its face, a column for each.
inline glm::mat3 cornerWeightsOf(const Piece& piece)
{
    return {weightsOf(piece.corners[0]), weightsOf(piece.corners[1]), weightsOf(piece.corners[2])};
}

struct Verdict {
    float error = 0;
    /// Where the error is largest, as weights of the piece's corners. It is on a side if one of them is 0.
    glm::vec3 worst{0.5F, 0.5F, 0};
};

/// Says how wrong a flat triangle is. It is all that the refiner knows of what it refines for. Any thread may call it.
class Measure {
public:
    virtual ~Measure() = default;

    /// Called a few dozen times for each triangle of the result. An error that is only rounding is 0.
    /// Once it is known to reach `enough`, it need not be measured further.
    [[nodiscard]] virtual Verdict estimate(const Piece& piece, float enough) const = 0;

    /// Called for the triangles that decide the result's error.
    [[nodiscard]] virtual Verdict measure(const Piece& piece) const = 0;

    /// The error to tell the user of, for a measure that steers by something else.
    [[nodiscard]] virtual float reported(const Piece& piece) const { return measure(piece).error; }

    /// Whether the error comes from samples, such as texels, that say nothing of their neighbours. Vertices must then
    /// go exactly where a verdict says, however thin that leaves a triangle.
    [[nodiscard]] virtual bool isSampled() const { return false; }

    /// The most triangles that the piece could need, for any error.
    [[nodiscard]] virtual double mostPartsOf(const Piece& /*piece*/) const { return HUGE_VAL; }
};

} // namespace tessera
