#pragma once

#include <tessera/model.h>

#include <algorithm>

namespace tessera::inline models {

/// Which of an image's texels lies at a place that may be beyond its borders.
inline int wrapTexel(std::int64_t texel, int size, Wrap wrap)
{
    if (wrap == Wrap::Clamp)
        return int(std::clamp<std::int64_t>(texel, 0, size - 1));
    const int period = wrap == Wrap::Mirror ? 2 * size : size;
    const auto inPeriod = int((texel % period + period) % period);
    return inPeriod < size ? inPeriod : period - 1 - inPeriod;
}

inline glm::ivec2 wrapTexel(const glm::i64vec2& texel, const glm::ivec2& size, const TextureMap& mapping)
{
    return {wrapTexel(texel.x, size.x, mapping.wrapU), wrapTexel(texel.y, size.y, mapping.wrapV)};
}

} // namespace tessera::inline models
