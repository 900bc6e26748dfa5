#pragma once

#include <glm/glm.hpp>

#include <cstdint>

namespace tessera::inline baking {

/// A place on a surface that rays start from. Its triangle has an area.
struct SamplePoint {
    std::uint32_t triangle;
    /// Of the triangle's corners.
    glm::vec3 weights;
};

} // namespace tessera::inline baking
