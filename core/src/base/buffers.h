#pragma once

#include "base/parallel.h"

#include <tessera/buffer.h>

#include <algorithm>

namespace tessera::inline base {

template <class T>
void append(Buffer<T>& buffer, std::type_identity_t<std::span<const T>> more)
{
    const std::size_t size = buffer.size();
    buffer.resize(size + more.size());
    std::ranges::copy(more, buffer.data() + size);
}

/// On every thread, since clearing its fresh pages takes longer than filling them.
template <class T>
Buffer<T> copyOf(const Buffer<T>& buffer, const JobControl& job)
{
    Buffer<T> copy(buffer.size());
    parallelFor(buffer.size(), (2 << 20) / sizeof(T), withoutProgress(job), [&](std::size_t begin, std::size_t end) {
        std::copy(buffer.data() + begin, buffer.data() + end, copy.data() + begin);
    });
    return copy;
}

} // namespace tessera::inline base
