#pragma once

#include <fast_float/fast_float.h>

#include <charconv>

namespace tessera::inline formats {

/// std::from_chars, but compiled in place, which is twice as fast.
template <class Number>
auto parseNumber(const char* first, const char* last, Number& value)
{
    if constexpr (std::is_floating_point_v<Number>)
        return fast_float::from_chars(first, last, value);
    else
        return std::from_chars(first, last, value);
}

} // namespace tessera::inline formats
