#pragma once

#include <tessera/buffer.h>

#include <fmt/format.h>
#include <glm/vec3.hpp>

#include <bit>
#include <charconv>
#include <cstring>

namespace tessera::inline formats {

static_assert(std::endian::native == std::endian::little, "binary formats are read and written as they lie in memory");

/// Fills room that has been made. In a long loop it stays in a register, which the size of a Bytes cannot.
class RawCursor {
public:
    explicit RawCursor(char* start) : m_at(start) {}

    template <class... Values>
    void put(const Values&... values)
    {
        ((std::memcpy(m_at, &values, sizeof values), m_at += sizeof values), ...);
    }

private:
    char* m_at;
};

/// Part of a file, as it is put together in memory.
class Bytes {
public:
    void put(std::string_view bytes)
    {
        bytes.copy(roomFor(bytes.size()), bytes.size());
        m_size += bytes.size();
    }
    /// Adds so many bytes, all of which the caller must then fill.
    [[nodiscard]] RawCursor extend(std::size_t count)
    {
        const RawCursor cursor(roomFor(count));
        m_size += count;
        return cursor;
    }
    template <class... Values>
    void putRaw(const Values&... values)
    {
        extend((sizeof values + ...)).put(values...);
    }
    template <class... Args>
    void print(fmt::format_string<Args...> format, Args&&... args)
    {
        put(fmt::format(format, std::forward<Args>(args)...));
    }
    /// Puts again some bytes that it has already.
    void repeat(std::size_t offset, std::size_t count)
    {
        char* const to = roomFor(count);
        std::memcpy(to, m_storage.data() + offset, count);
        m_size += count;
    }

    void putInteger(std::uint64_t number)
    {
        constexpr std::size_t mostDigits = 20;
        char* const start = roomFor(mostDigits);
        endAt(std::to_chars(start, start + mostDigits, number).ptr);
    }
    /// With zeros in front. The number has no more digits than that.
    void putDigits(std::uint64_t number, int digits);
    /// The shortest decimal without an exponent that reads back as the same float.
    void putDecimal(float number);
    /// The same after a space.
    void putNumber(float number);
    void putNumbers(const glm::vec3& vector);
    /// A space, and then the number rounded to between 1 and 9 decimals, without trailing zeros.
    void putRounded(double number, int decimals);

    [[nodiscard]] std::size_t size() const { return m_size; }
    [[nodiscard]] std::string_view view() const { return {m_storage.data(), m_size}; }
    void clear() { m_size = 0; }

private:
    char* roomFor(std::size_t count)
    {
        if (m_size + count > m_storage.size())
            grow(count);
        return m_storage.data() + m_size;
    }
    void grow(std::size_t count);
    void endAt(const char* end) { m_size = std::size_t(end - m_storage.data()); }

    Buffer<char> m_storage;
    std::size_t m_size = 0;
};

} // namespace tessera::inline formats
