#pragma once

#include <glm/glm.hpp>

namespace tessera::inline base {

/// Where a unit vector points, as latitude and longitude in degrees.
inline glm::dvec2 placeOf(const glm::dvec3& direction)
{
    return glm::degrees(glm::dvec2(std::atan2(direction.y, glm::length(glm::dvec2(direction.x, direction.z))),
                                   std::atan2(direction.x, direction.z)));
}

/// East, up and south at a latitude and longitude.
inline glm::dmat3 frameAt(const glm::dvec2& place)
{
    const glm::dvec2 sine = glm::sin(glm::radians(place));
    const glm::dvec2 cosine = glm::cos(glm::radians(place));
    const glm::dvec3 east(cosine.y, 0, -sine.y);
    const glm::dvec3 up(cosine.x * sine.y, sine.x, cosine.x * cosine.y);
    return {east, up, glm::cross(east, up)};
}

inline glm::dvec3 directionOf(const glm::dvec2& place)
{
    return frameAt(place)[1];
}

/// The level unit vector at a place that points `heading` degrees east of north.
inline glm::dvec3 bearingAt(const glm::dvec2& place, double heading)
{
    return frameAt(place) * glm::dvec3(std::sin(glm::radians(heading)), 0, -std::cos(glm::radians(heading)));
}

} // namespace tessera::inline base
