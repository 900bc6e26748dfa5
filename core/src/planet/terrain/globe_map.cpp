#include "planet/terrain/globe_map.h"

#include "base/parallel.h"
#include "model/wrapping.h"

#include <algorithm>

namespace tessera::planet {
namespace {

/// Nearer a pole than this, pixels are so narrow that their detail would show as streaks.
constexpr double polarLatitude = 70;

/// Gives each value of a row that goes round the globe the mean over a width, which need not be whole.
template <class Value>
void blurRing(std::vector<Value>& row, double width)
{
    const auto count = int(row.size());
    std::vector<Value> sums(row.size() + 1, Value(0));
    for (std::size_t x = 0; x < row.size(); ++x)
        sums[x + 1] = sums[x] + row[x];
    const auto sumUpTo = [&](double place) {
        const double turns = place < 0 ? -1 : place >= count ? 1 : 0;
        const double within = place - turns * count;
        const int whole = std::min(int(within), count - 1);
        return sums.back() * turns + glm::mix(sums[whole], sums[whole + 1], within - whole);
    };
    for (int x = 0; x < count; ++x)
        row[x] = (sumUpTo(x + 0.5 + width / 2) - sumUpTo(x + 0.5 - width / 2)) / width;
}

} // namespace

template <class Pixel>
GlobeMap<Pixel>::GlobeMap(Image<Pixel> map, const ElevationMap& bounds)
    : m_map(std::move(map)), m_centre((bounds.south + bounds.north) / 2, (bounds.west + bounds.east) / 2),
      m_span(bounds.north - bounds.south, bounds.east - bounds.west), m_goesRound(bounds.goesRound())
{
    for (int y = 0; y < m_map.size.y; ++y)
        m_rows.push_back(&m_map.pixels[std::ptrdiff_t(y) * m_map.size.x]);
    if (m_goesRound)
        smoothPolarRows();
}

template <class Pixel>
void GlobeMap<Pixel>::smoothPolarRows()
{
    using Value = std::conditional_t<std::is_arithmetic_v<Pixel>, double, glm::dvec4>;
    std::vector<int> polar;
    for (int y = 0; y < m_map.size.y; ++y) {
        if (std::abs(latitudeOf(y)) > polarLatitude)
            polar.push_back(y);
    }
    m_polar.reset(new Pixel[polar.size() * m_map.size.x]);
    const double tallness = m_span.x / m_map.size.y / (m_span.y / m_map.size.x);
    const auto smoothRow = [&](std::size_t index) {
        const auto narrowness = [](double latitude) { return 1 / std::max(std::cos(glm::radians(latitude)), 1e-9); };
        const int y = polar[index];
        const double width = std::min(1 + 0.7 * tallness * (narrowness(latitudeOf(y)) - narrowness(polarLatitude)),
                                      double(m_map.size.x));
        std::vector<Value> row(m_rows[y], m_rows[y] + m_map.size.x);
        blurRing(row, width);
        Pixel* smooth = &m_polar[std::ptrdiff_t(index) * m_map.size.x];
        std::ranges::transform(
            row, smooth, [](const Value& value) { return Pixel(value + (std::is_same_v<Pixel, float> ? 0 : 0.5)); });
        m_rows[y] = smooth;
    };
    parallelForEach(polar.size(), {}, smoothRow, 64);
}

template <class Pixel>
void GlobeMap<Pixel>::bringInside(int& x, int& y) const
{
    const double edge = m_centre.x + (y < 0 ? m_span.x : -m_span.x) / 2;
    if (m_goesRound && (y < 0 || y >= m_map.size.y) && std::abs(edge) >= 90)
        x += m_map.size.x / 2;
    x = wrapTexel(x, m_map.size.x, m_goesRound ? Wrap::Repeat : Wrap::Mirror);
    y = wrapTexel(y, m_map.size.y, Wrap::Mirror);
}

template class GlobeMap<std::uint16_t>;
template class GlobeMap<float>;
template class GlobeMap<glm::u8vec4>;

} // namespace tessera::planet
