#pragma once

#include "sphere/quality.h"

#include <memory>

namespace tessera::inline spheres {

/// One way of dividing the unit sphere, at one frequency.
class Construction {
public:
    virtual ~Construction() = default;

    [[nodiscard]] virtual std::size_t vertexCount() const = 0;
    [[nodiscard]] virtual TriangleExtremes measure(const JobControl& job) const = 0;
    virtual void writeVertices(double scale, std::span<glm::vec3> positions, std::span<glm::vec3> normals,
                               const JobControl& job) const = 0;
    virtual void writeTriangles(std::span<glm::uvec3> triangles, const JobControl& job) const = 0;
};

/// One whose vertices are among those of twice the frequency.
class NestedConstruction : public Construction {
public:
    /// Where each vertex lies on the mesh of half the frequency, times `scale`; w is 1 if that mesh has the vertex too.
    /// The frequency must be even.
    virtual void writeCoarsePositions(double scale, std::span<glm::vec4> positions, const JobControl& job) const = 0;
};

/// Checks the options as makeSphere() does.
std::unique_ptr<Construction> makeConstruction(const SphereOptions& options, const JobControl& job);

/// For valid options without skew.
std::unique_ptr<NestedConstruction> makeNestedConstruction(const SphereOptions& options, const JobControl& job);

std::unique_ptr<NestedConstruction> makeGeodesicSphere(const SphereOptions& options, const JobControl& job);
std::unique_ptr<NestedConstruction> makeLatLongSphere(int frequency);
std::unique_ptr<Construction> makeSkewedSphere(const SphereOptions& options, const JobControl& job);

} // namespace tessera::inline spheres
