#pragma once

#include <tessera/job.h>
#include <tessera/mesh.h>

#include <memory>

namespace tessera {

/// Triangles that rays can hit from either side. Every call of Embree is behind this.
class RayScene {
public:
    static constexpr int packetSize = 16;

    /// Rays that start and point nearly alike are traced faster together.
    struct Packet {
        float origins[3][packetSize];
        float directions[3][packetSize];
        /// A bit for each ray that is to be traced.
        unsigned active = 0;
    };

    RayScene(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles, const JobControl& job);
    ~RayScene();

    /// A bit for each active ray that hits nothing within `reach`.
    [[nodiscard]] unsigned escaping(const Packet& packet, float reach) const;

private:
    struct Handles;
    std::unique_ptr<Handles> m_handles;
};

} // namespace tessera
