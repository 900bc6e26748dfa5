#pragma once

namespace tessera::inline meshes {

/// Four numbers that one instruction works on.
using Four = float __attribute__((vector_size(16)));

inline Four lesser(Four a, Four b)
{
    return a < b ? a : b;
}

inline Four greater(Four a, Four b)
{
    return a > b ? a : b;
}

} // namespace tessera::inline meshes
