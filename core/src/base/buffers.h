#pragma once

#include <tessera/buffer.h>

#include <algorithm>

namespace tessera {

template <class T>
void append(Buffer<T>& buffer, std::type_identity_t<std::span<const T>> more)
{
    const std::size_t size = buffer.size();
    buffer.resize(size + more.size());
    std::ranges::copy(more, buffer.data() + size);
}

} // namespace tessera
