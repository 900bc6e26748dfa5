#pragma once

#include <tessera/job.h>
#include <tessera/mesh.h>

#include <cmath>
#include <memory>
#include <optional>

struct RTCDeviceTy;
struct RTCSceneTy;

namespace tessera::inline baking {

/// Starting one takes longer than building a small scene, so all the scenes of a bake share it.
class RayDevice {
public:
    explicit RayDevice(int threads);

private:
    friend class RayScene;
    void requireNoError() const;

    std::shared_ptr<RTCDeviceTy> m_handle;
};

/// Triangles that answer rays, which hit them from either side, from any thread.
/// Every call of Embree is behind this.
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

    struct Hit {
        std::uint32_t triangle;
        float distance;
        /// Of the triangle's corners.
        glm::vec3 weights;
    };

    RayScene(const RayDevice& device, std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles,
             const JobControl& job);

    /// A bit for each active ray that hits nothing within `reach`.
    [[nodiscard]] unsigned escaping(const Packet& packet, float reach) const;

    [[nodiscard]] std::optional<Hit> firstHit(const glm::vec3& origin, const glm::vec3& direction, float from,
                                              float to) const;

private:
    std::shared_ptr<RTCSceneTy> m_handle;
};

} // namespace tessera::inline baking
