#pragma once

#include <tessera/subdivide.h>

namespace tessera {

inline bool isAdaptive(const SubdivideOptions& options)
{
    return options.maxError || options.budget;
}

/// Whether it moves the old vertices too.
inline bool isSmoothing(Scheme scheme)
{
    return scheme == Scheme::Loop || scheme == Scheme::CatmullClark;
}

} // namespace tessera
