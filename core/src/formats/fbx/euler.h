#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <array>

namespace tessera::fbx {

/// The axes in the order in which they are turned about.
using RotationOrder = glm::ivec3;
inline constexpr RotationOrder xyz{0, 1, 2};

/// From the property RotationOrder, whose seventh value, "spheric", is XYZ too.
inline RotationOrder rotationOrder(double number)
{
    constexpr std::array<RotationOrder, 6> orders = {{xyz, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    return number >= 0 && number < 6 ? orders[std::size_t(number)] : xyz;
}

inline glm::dquat fromEuler(const glm::dvec3& degrees, const RotationOrder& order = xyz)
{
    glm::dquat rotation(1, 0, 0, 0);
    for (const int axis : {order.x, order.y, order.z}) {
        if (degrees[axis] != 0)
            rotation = glm::angleAxis(glm::radians(degrees[axis]), glm::dmat3(1)[axis]) * rotation;
    }
    return rotation;
}

inline glm::dvec3 toEuler(const glm::dquat& rotation, const RotationOrder& order)
{
    const glm::dmat3 matrix = glm::mat3_cast(rotation);
    const int first = order.x;
    const int second = order.y;
    const int third = order.z;
    const double sign = (first + 1) % 3 == second ? 1 : -1;
    const double cosine = std::hypot(matrix[first][first], matrix[first][second]);
    glm::dvec3 angles;
    angles[second] = std::atan2(-sign * matrix[first][third], cosine);
    // In gimbal lock the first and the third axis are one, so the first takes all of their turn.
    const bool isLocked = cosine < 1e-8;
    angles[first] = isLocked ? std::atan2(-sign * matrix[third][second], matrix[second][second])
                             : std::atan2(sign * matrix[second][third], matrix[third][third]);
    angles[third] = isLocked ? 0 : std::atan2(sign * matrix[first][second], matrix[first][first]);
    return glm::degrees(angles);
}

} // namespace tessera::fbx
