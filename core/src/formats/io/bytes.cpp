#include "formats/io/bytes.h"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tessera::inline formats {

void Bytes::grow(std::size_t count)
{
    Buffer<char> larger(std::max(m_size + count, 2 * m_storage.size()));
    view().copy(larger.data(), m_size);
    m_storage = std::move(larger);
}

void Bytes::putDigits(std::uint64_t number, int digits)
{
    char* const start = roomFor(std::size_t(digits));
    for (int place = digits - 1; place >= 0; --place, number /= 10)
        start[place] = char('0' + number % 10);
    endAt(start + digits);
}

void Bytes::putDecimal(float number)
{
    constexpr std::size_t longest = 64;
    char* const start = roomFor(longest);
    endAt(std::to_chars(start, start + longest, number + 0.0F, std::chars_format::fixed).ptr);
}

void Bytes::putNumber(float number)
{
    put(" ");
    putDecimal(number);
}

void Bytes::putNumbers(const glm::vec3& vector)
{
    for (int k = 0; k < 3; ++k)
        putNumber(vector[k]);
}

void Bytes::putRounded(double number, int decimals)
{
    assert(decimals >= 1 && decimals <= 9);
    constexpr std::uint32_t powers[] = {1,       10,        100,        1000,        10'000,
                                        100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};
    const double inLastPlaces = std::abs(number) * powers[decimals];
    // So large a number is whole already.
    if (!(inLastPlaces < 1e18))
        return print(" {:.0f}", number);
    const auto rounded = std::uint64_t(std::llrint(inLastPlaces));
    put(number < 0 && rounded > 0 ? " -" : " ");
    putInteger(rounded / powers[decimals]);
    if (const std::uint64_t fraction = rounded % powers[decimals]; fraction > 0) {
        put(".");
        putDigits(fraction, decimals);
        m_size = view().find_last_not_of('0') + 1;
    }
}

} // namespace tessera::inline formats
