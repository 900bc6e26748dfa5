#include "planet_files/flow_map.h"

#include "planet_files/pictures.h"

#include <queue>
#include <utility>

namespace tessera::planet {
namespace {

/// Sends the rain of each pixel down to the steepest of its eight neighbours. A flood from the outlets, lowest pixel
/// first, gives the order, and so also a way out of every hollow (Barnes and others, 2014).
class Drainage {
public:
    /// `step` is the metres between pixels, on the globe at its equator.
    Drainage(const Terrain& terrain, const MapGrid& mapGrid, bool isGlobe, const glm::dvec2& step,
             const JobControl& job)
        : m_grid(mapGrid), m_isGlobe(isGlobe), m_step(step), m_heights(mapGrid.pixels()), m_rivers(mapGrid.pixels()),
          m_states(mapGrid.pixels())
    {
        const PlanetOptions& options = terrain.options;
        forEachPixel(terrain, mapGrid, {}, job, [&](const TileSamples& samples, int x, int y, const glm::ivec2& pixel) {
            const Ground& ground = samples.ground(x, y);
            const std::size_t index = mapGrid.indexOf(pixel);
            m_heights[index] = float(std::max(ground.height, options.seaLevel));
            m_states[index] = options.seaLevel > -1 && ground.height < options.seaLevel ? State::Sea : State::Dry;
            // A region's rivers may come from far outside it.
            const bool isRiver = !isGlobe && ground.waterWidth > 0 && ground.toWater < mapGrid.spacing / 2;
            m_rivers[index] =
                isRiver ? float(terrain.land().catchmentAt(samples.direction(x, y)) * options.radius * options.radius)
                        : 0;
        });
    }

    /// In square metres, and 0 on the sea.
    [[nodiscard]] Buffer<float> areas(const JobControl& job)
    {
        const std::vector<glm::uvec2> course = flood(job);
        Buffer<double> sums(m_grid.pixels(), 0);
        Buffer<float> drained(m_grid.pixels(), 0);
        for (auto link = course.rbegin(); link != course.rend(); ++link) {
            const double sum = sums[link->x] + m_step.y * widthAt(pixelOf(link->x).y);
            sums[link->y] += sum;
            drained[link->x] = std::max(float(sum), m_rivers[link->x]);
        }
        return drained;
    }

private:
    enum class State : std::uint8_t { Dry, Waiting, Drained, Sea };

    [[nodiscard]] glm::ivec2 pixelOf(std::uint32_t index) const
    {
        return {index % m_grid.size.x, index / m_grid.size.x};
    }
    [[nodiscard]] double widthAt(int row) const
    {
        return m_step.x * (m_isGlobe ? std::sin(std::numbers::pi * (row + 0.5) / m_grid.size.y) : 1);
    }

    /// Calls visit(index, step). Returns whether a region ends there.
    bool forEachNeighbour(std::uint32_t index, const auto& visit) const
    {
        const glm::ivec2 pixel = pixelOf(index);
        bool isOnBorder = false;
        for (const glm::ivec2 step : {glm::ivec2(1, 0), {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}) {
            glm::ivec2 other = pixel + step;
            other.x = m_isGlobe ? (other.x + m_grid.size.x) % m_grid.size.x : other.x;
            if (other == glm::clamp(other, glm::ivec2(0), m_grid.size - 1))
                visit(std::uint32_t(m_grid.indexOf(other)), step);
            else
                isOnBorder = !m_isGlobe;
        }
        return isOnBorder;
    }

    /// Each pixel of land with the one that it drains to, which comes before it. An outlet drains to itself.
    std::vector<glm::uvec2> flood(const JobControl& job)
    {
        using Entry = std::pair<float, std::uint32_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> waiting;
        const auto meet = [&](std::uint32_t index) {
            if (m_states[index] == State::Dry) {
                m_states[index] = State::Waiting;
                waiting.emplace(m_heights[index], index);
            }
        };
        for (std::uint32_t index = 0; index < m_grid.pixels(); ++index) {
            bool isCoast = false;
            if (forEachNeighbour(
                    index, [&](std::uint32_t other, const glm::ivec2&) { isCoast |= m_states[other] == State::Sea; }) ||
                isCoast)
                meet(index);
            if (index % 65536 == 0)
                checkpoint(job, 0);
        }
        if (waiting.empty())
            meet(std::uint32_t(std::ranges::min_element(m_heights) - m_heights.begin()));

        std::vector<glm::uvec2> course;
        course.reserve(m_grid.pixels());
        while (!waiting.empty()) {
            const std::uint32_t index = waiting.top().second;
            waiting.pop();
            const glm::dvec2 metres(widthAt(pixelOf(index).y), m_step.y);
            std::uint32_t receiver = index;
            double steepest = -HUGE_VAL;
            const bool isOnBorder = forEachNeighbour(index, [&](std::uint32_t other, const glm::ivec2& step) {
                meet(other);
                const double slope = (m_heights[index] - m_heights[other]) / glm::length(metres * glm::dvec2(step));
                if (m_states[other] >= State::Drained && slope > steepest) {
                    receiver = other;
                    steepest = slope;
                }
            });
            m_states[index] = State::Drained;
            course.emplace_back(index, isOnBorder && steepest <= 0 ? index : receiver);
            if (course.size() % 65536 == 0)
                checkpoint(job, double(course.size()) / double(m_grid.pixels()));
        }
        return course;
    }

    const MapGrid& m_grid;
    bool m_isGlobe;
    glm::dvec2 m_step;
    Buffer<float> m_heights;
    /// The catchment of the generator's own river, where a pixel is on one.
    Buffer<float> m_rivers;
    Buffer<State> m_states;
};

} // namespace

std::vector<Image<std::uint16_t>> flowMapsOf(const SheetLayout& layout, const glm::ivec2& size, const JobControl& job)
{
    std::optional<PlanetRegion> uncut = layout.region;
    const glm::ivec2 tiles = uncut ? std::exchange(uncut->tiles, glm::ivec2(1)) : glm::ivec2(1);
    const SheetLayout whole(layout.terrain, uncut);
    const MapGrid mapGrid = uncut ? gridOfSheet(whole, 0, tiles * (size - 1) + 1) : gridOfGlobe(layout.terrain, size);
    const Buffer<float> areas = Drainage(layout.terrain, mapGrid, !uncut, stepsOfMap(layout, size), subJob(job, 0, 0.5))
                                    .areas(subJob(job, 0.5, 1));

    std::vector<Image<std::uint16_t>> maps(std::size_t(layout.pieces()));
    const auto encode = [&](std::size_t piece) {
        const glm::ivec2 first = glm::ivec2(piece % tiles.x, piece / tiles.x) * (size - 1);
        maps[piece] = generateImage<std::uint16_t>(size, [&](const glm::ivec2& pixel) {
            return std::lround(4096 * std::log10(std::clamp(areas[mapGrid.indexOf(first + pixel)], 1.0F, 9e15F)));
        });
    };
    parallelForEach(maps.size(), withoutProgress(job), encode, 1);
    return maps;
}

} // namespace tessera::planet
