#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

namespace tessera {
namespace detail {

void* allocateBuffer(std::size_t bytes);
void freeBuffer(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BufferAllocator {
    using value_type = T;

    BufferAllocator() = default;
    template <class U>
    explicit BufferAllocator(const BufferAllocator<U>&)
    {
    }

    T* allocate(std::size_t count) { return static_cast<T*>(allocateBuffer(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) noexcept { freeBuffer(memory, count * sizeof(T)); }
    void construct(T* place) { ::new (place) T; }
    bool operator==(const BufferAllocator&) const = default;
};

} // namespace detail

/// A contiguous array, like std::vector, that converts to std::span.
/// Elements made without a value are uninitialised, so that each byte of a large mesh is written once.
template <class T>
class Buffer : private std::vector<T, detail::BufferAllocator<T>> {
    static_assert(std::is_trivially_copyable_v<T>);
    using Storage = std::vector<T, detail::BufferAllocator<T>>;

public:
    using value_type = T;

    Buffer() = default;
    explicit Buffer(std::size_t count) : Storage(count) {}
    Buffer(std::size_t count, const T& value) : Storage(count, value) {}
    Buffer(std::initializer_list<T> values) : Storage(values) {}
    explicit Buffer(std::span<const T> values) : Storage(values.begin(), values.end()) {}

    using Storage::begin;
    using Storage::clear;
    using Storage::data;
    using Storage::empty;
    using Storage::end;
    using Storage::push_back;
    using Storage::reserve;
    using Storage::resize;
    using Storage::size;
    using Storage::operator[];

    bool operator==(const Buffer& other) const
    {
        return static_cast<const Storage&>(*this) == static_cast<const Storage&>(other);
    }
};

} // namespace tessera
