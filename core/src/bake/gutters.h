#pragma once

#include "base/parallel.h"

#include <glm/glm.hpp>

#include <span>
#include <vector>

namespace tessera::inline baking {

/// Calls visit(texel, weight) for a texel of a square image and the eight around it, with the weights of a tent.
template <class Visit>
void forEachNear(std::uint32_t texel, int size, const Visit& visit)
{
    for (int step = 0; step < 9; ++step) {
        const glm::ivec2 offset(step % 3 - 1, step / 3 - 1);
        const glm::ivec2 at = glm::ivec2(texel % size, texel / size) + offset;
        if (std::min(at.x, at.y) >= 0 && std::max(at.x, at.y) < size)
            visit(std::uint32_t(at.y * size + at.x), float(4 >> (std::abs(offset.x) + std::abs(offset.y))));
    }
}

/// Gives every texel of a square image that is not among `baked` the nearest baked one's value, so that no mipmap shows
/// a seam.
template <class Texel>
void fillGutters(std::span<Texel> image, int size, std::vector<std::uint32_t> baked, const JobControl& job)
{
    std::vector<bool> isFilled(image.size());
    for (const std::uint32_t texel : baked)
        isFilled[texel] = true;
    for (std::size_t next = 0; next < baked.size(); ++next) {
        if (next % 65536 == 0)
            checkpoint(job, 0);
        const std::uint32_t from = baked[next];
        forEachNear(from, size, [&](std::uint32_t near, float) {
            if (isFilled[near])
                return;
            isFilled[near] = true;
            image[near] = image[from];
            baked.push_back(near);
        });
    }
}

} // namespace tessera::inline baking
