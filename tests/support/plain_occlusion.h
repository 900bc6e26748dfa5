#pragma once

#include <tessera/occlusion.h>

// Occlusion by the plainest means, sharing no code with the library's. Models are in the world's coordinates and have
// normals, as posed() gives them.

namespace tessera::test {

/// From each vertex alone. For each primitive.
std::vector<Buffer<float>> bakeAtVertices(const Model& model, int rays, double reach = HUGE_VAL,
                                          const JobControl& job = {});

/// The root-mean-square difference between interpolated values and the true occlusion, at random points of the surface
/// that can be seen from outside. With a primitive, of that one alone.
double errorOverSurface(const Model& model, std::span<const Buffer<float>> open,
                        std::optional<std::size_t> primitive = {}, int points = 2000, double reach = HUGE_VAL);

/// For each primitive, in the form that errorOverSurface() takes.
std::vector<Buffer<float>> openFractions(const Occlusion& occlusion);

/// The red of each primitive's colours.
std::vector<Buffer<float>> bakedValues(const Model& model);

/// Closed, and with flat faces. `inward` makes it a room.
Mesh boxBetween(const glm::vec3& low, const glm::vec3& high, bool inward = false);

/// A square that faces up, with normals and texture coordinates from 0 to 1 along x and z.
Mesh squareAt(float height, float halfSide);

/// A shape for each: a floor of two triangles, and a table, a crate and a ball that stand on it and sink in a little.
Model furnishedFloor();

/// Forty balls that pass through each other, as the parts of a character do.
Model heapOfBalls();

} // namespace tessera::test
