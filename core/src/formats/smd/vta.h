#pragma once

#include "formats/io/input.h"

#include <glm/glm.hpp>

namespace tessera::smd {

/// A VTA's contents, with Y up.
struct VertexAnimation {
    struct Vertex {
        /// In the first frame.
        std::uint32_t number = 0;
        glm::vec3 position{0};
        glm::vec3 normal{0};
    };
    struct Frame {
        /// From the comment that some exporters put after the time.
        std::string name;
        std::vector<Vertex> vertices;
    };

    /// The first lists every vertex, and each later one those that it changes.
    std::vector<Frame> frames;
    std::int64_t firstTime = 0;
};

VertexAnimation parseVta(Input& input);

/// Gives a shape a morph target for each frame but the first. The compiler multiplies the shape by `scale`, and not the
/// VTA. `input` is the VTA's.
void addFlexes(Input& input, Shape& shape, const VertexAnimation& animation, double scale = 1);

} // namespace tessera::smd
