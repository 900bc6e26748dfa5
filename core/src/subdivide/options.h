#pragma once

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// The ways of saying how fine to go.
enum class Detail {
    Level,
    EdgeLength,
    /// The refiner adds triangles where the error is largest, up to a tolerance, a budget or another limit.
    Adaptive,
};

inline Detail detailOf(const SubdivideOptions& options)
{
    return options.maxError || options.budget ? Detail::Adaptive : options.maxEdge ? Detail::EdgeLength : Detail::Level;
}

inline bool isAdaptive(const SubdivideOptions& options)
{
    return detailOf(options) == Detail::Adaptive;
}

/// Whether it moves the old vertices too.
inline bool isSmoothing(Scheme scheme)
{
    return scheme == Scheme::Loop || scheme == Scheme::CatmullClark;
}

/// Of the largest deviation: what may go on the warp of a polygon, whose levels do not follow its triangles.
inline constexpr double warpShare = 0.2;

/// Whether a smoothing scheme keeps the textures where they are on the input. A relief goes by the linear coordinates.
inline bool holdsTextures(const SubdivideOptions& options)
{
    return isSmoothing(options.scheme) && !options.smoothsTexCoords && !options.displacement && options.strength > 0;
}

} // namespace tessera::inline subdivision
