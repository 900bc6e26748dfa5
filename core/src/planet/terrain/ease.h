#pragma once

#include <algorithm>
#include <type_traits>

namespace tessera::planet {

/// Smoothly from 0 at `from` to 1 at `to`, which may be the lower of the two.
template <class Real>
Real ease(std::type_identity_t<Real> from, std::type_identity_t<Real> to, Real value)
{
    const Real along = std::min(std::max((value - from) * (1 / (to - from)), Real(0)), Real(1));
    return along * along * (3 - 2 * along);
}

} // namespace tessera::planet
