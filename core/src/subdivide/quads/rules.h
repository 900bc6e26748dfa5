// Catmull and Clark's rules, for one value at each vertex of a net.
//
//     face point      the mean of its corners
//     edge point      the mean of its two ends and its two face points
//     vertex point    the old vertex, moved by 1/n² of the way to each of its n neighbours and n face points

#pragma once

#include "subdivide/quads/net.h"

#include <glm/glm.hpp>

namespace tessera::inline subdivision {

// These two give a value for each vertex of the next level.

Buffer<glm::vec3> splitSmoothly(const Net& net, std::span<const glm::vec3> values, const JobControl& job);
Buffer<glm::vec3> splitFlatly(const Net& net, std::span<const glm::vec3> values, const JobControl& job);

/// Where each vertex of the next level ends up, from the values there. A crease that is left counts as infinitely
/// sharp.
Buffer<glm::vec3> limitPoints(const Net& net, std::span<const glm::vec3> values);

/// The normals of the limit surface of a net of quads. Any thread may ask.
class LimitNormals {
public:
    /// Both must outlive it.
    LimitNormals(const Net& net, std::span<const glm::vec3> points);

    /// On this corner's side of any hard edge. It is 0 where there is no area.
    [[nodiscard]] glm::vec3 at(Net::Index corner) const;

private:
    const Net& m_net;
    std::span<const glm::vec3> m_points;
    /// For each edge.
    std::vector<bool> m_isHard;
};

} // namespace tessera::inline subdivision
