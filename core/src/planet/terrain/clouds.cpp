#include <tessera/clouds.h>

#include "base/parallel.h"
#include "planet/terrain/ease.h"
#include "planet/terrain/weather.h"

#include <random>

namespace tessera {
namespace {

using namespace planet;

constexpr int weatherSide = 384;
constexpr int billowSide = 64;

/// `s` and `t` are within ±1, and run as in table 8.19 of the OpenGL 4.6 specification.
glm::dvec3 throughCubeMap(int face, double s, double t)
{
    const glm::dvec3 points[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    return glm::normalize(points[face]);
}

class Weather {
public:
    explicit Weather(std::uint32_t seed)
    {
        std::uint64_t own = std::uint64_t{seed} << 16 | std::uint64_t{1} << 60;
        for (const double frequency : {1.3, 3.1})
            m_eddies.emplace_back(frequency, own++);
        for (int octave = 0; octave < 7; ++octave)
            m_masses.emplace_back(1.9 * std::pow(2.07, octave), own++);
    }

    /// About ±1.
    [[nodiscard]] NoiseBlock at(const PointBlock& points) const
    {
        PointBlock blown = points;
        for (int step = 0; step < 3; ++step)
            blow(blown);
        NoiseBlock sum{};
        NoiseBlock noise;
        double amplitude = 0.52;
        for (const Octave& octave : m_masses) {
            // Small clouds that were blown as far would be drawn out into threads.
            simplexNoise(octave, Precision::Float, octave.frequency < 10 ? blown : points, noise);
            for (std::size_t at = 0; at < blockSize; ++at)
                sum[at] += amplitude * noise[at];
            amplitude *= 0.78;
        }
        return sum;
    }

private:
    /// Carries points along the contours of the pressure, which winds the clouds into fronts and spirals.
    void blow(PointBlock& points) const
    {
        constexpr double step = 0.004;
        const NoiseBlock here = pressureAt(points, glm::dvec3(0));
        const std::array moved = {pressureAt(points, {step, 0, 0}), pressureAt(points, {0, step, 0}),
                                  pressureAt(points, {0, 0, step})};
        for (std::size_t at = 0; at < blockSize; ++at) {
            const glm::dvec3 point = pointAt(points, at);
            const glm::dvec3 gradient = (glm::dvec3(moved[0][at], moved[1][at], moved[2][at]) - here[at]) / step;
            setVector(points, at, point + 0.011 * glm::cross(point, gradient));
        }
    }

    [[nodiscard]] NoiseBlock pressureAt(const PointBlock& base, const glm::dvec3& shift) const
    {
        const PointBlock points = shifted(base, shift);
        NoiseBlock sum{};
        NoiseBlock noise;
        for (const Octave& octave : m_eddies) {
            simplexNoise(octave, Precision::Float, points, noise);
            for (std::size_t at = 0; at < blockSize; ++at)
                sum[at] += noise[at] * 2 / (octave.frequency + 0.7);
        }
        return sum;
    }

    std::vector<Octave> m_eddies;
    std::vector<Octave> m_masses;
};

constexpr int billowCount = billowSide * billowSide * billowSide;

int billowIndex(const glm::ivec3& place)
{
    const glm::ivec3 wrapped = place & (billowSide - 1);
    return wrapped.x + billowSide * (wrapped.y + billowSide * wrapped.z);
}

glm::ivec3 billowPlace(int index)
{
    return {index % billowSide, index / billowSide % billowSide, index / (billowSide * billowSide)};
}

/// Scatters round heaps, which have no grain along the axes as lattice noise would.
void addHeaps(std::vector<float>& values, int radius, float height, std::mt19937& engine)
{
    const int count = billowCount / (radius * radius * radius);
    std::vector<std::pair<glm::ivec3, float>> shape;
    const int side = 2 * radius + 1;
    for (int within = 0; within < side * side * side; ++within) {
        const glm::ivec3 offset = glm::ivec3(within % side, within / side % side, within / (side * side)) - radius;
        const float inside = 1 - glm::dot(glm::vec3(offset), glm::vec3(offset)) / float(radius * radius);
        if (inside > 0)
            shape.emplace_back(offset, height * inside * inside);
    }
    for (int heap = 0; heap < count; ++heap) {
        const glm::ivec3 centre = billowPlace(int(engine() % billowCount));
        const float sign = heap % 2 == 0 ? 1 : -1;
        for (const auto& [offset, rise] : shape)
            values[billowIndex(centre + offset)] += sign * rise;
    }
}

} // namespace

std::vector<NoiseBlock> planet::cloudinessAt(std::uint32_t seed, std::span<const PointBlock> blocks)
{
    const Weather weather(seed);
    std::vector<NoiseBlock> cloudiness(blocks.size());
    std::ranges::transform(blocks, cloudiness.begin(), [&](const PointBlock& points) { return weather.at(points); });
    return cloudiness;
}

WeatherMap makeWeather(std::uint32_t seed)
{
    static_assert(weatherSide % blockSize == 0);
    const Weather weather(seed);
    Buffer<std::uint8_t> texels(6 * weatherSide * weatherSide);
    const auto fillBlock = [&](std::size_t block) {
        const auto coordinate = [](std::size_t texel) {
            return (2.0 * double(texel % weatherSide) + 1) / weatherSide - 1;
        };
        PointBlock points;
        for (std::size_t at = 0; at < blockSize; ++at) {
            const std::size_t texel = block * blockSize + at;
            setVector(points, at,
                      throughCubeMap(int(texel / weatherSide / weatherSide), coordinate(texel),
                                     coordinate(texel / weatherSide)));
        }
        const NoiseBlock cloudy = weather.at(points);
        for (std::size_t at = 0; at < blockSize; ++at) {
            // Air sinks over the subtropics, and keeps them clear.
            const double sinking = ease(0.3, 0.0, std::abs(std::abs(points.y[at]) - 0.38));
            texels[block * blockSize + at] =
                std::uint8_t(std::clamp(140 + 110 * cloudy[at] - 16 * sinking, 0.0, 255.0));
        }
    };
    parallelForEach(texels.size() / blockSize, {}, fillBlock, 64);
    return {weatherSide, std::move(texels)};
}

BillowMap makeBillows()
{
    std::mt19937 engine(1);
    std::vector<float> values(billowCount);
    addHeaps(values, 11, 0.42F, engine);
    addHeaps(values, 6, 0.36F, engine);
    addHeaps(values, 3, 0.22F, engine);
    Buffer<glm::u8vec4> texels(billowCount);
    for (int index = 0; index < billowCount; ++index) {
        glm::vec4 texel(values[index]);
        for (int axis = 0; axis < 3; ++axis) {
            glm::ivec3 step(0);
            step[axis] = 1;
            texel[axis] =
                2 * (values[billowIndex(billowPlace(index) + step)] - values[billowIndex(billowPlace(index) - step)]);
        }
        texels[index] = glm::clamp(128.0F + 100.0F * texel, 0.0F, 255.0F);
    }
    return {billowSide, std::move(texels)};
}

} // namespace tessera
