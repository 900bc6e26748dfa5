#pragma once

#include <tessera/model.h>

namespace tessera::test {

/// The furthest that a vertex of `dense` is from the triangles of `mesh`. It shares no code with the refiner's measure.
double furthestVertex(const Mesh& dense, const Mesh& mesh);

/// The same between two refinements of a model, posed at one moment of a clip, or with −1 at rest.
double furthestVertex(const Model& dense, const Model& model, int clip = -1, double seconds = 0);

/// The furthest that any of `points` is from the nearest of `others`.
double furthestFromAny(std::span<const glm::vec3> points, std::span<const glm::vec3> others);

/// Of all the corners of all triangles that have an area, in degrees.
double firstPercentileAngle(const Model& model);

} // namespace tessera::test
