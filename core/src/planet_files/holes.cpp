#include "planet_files/holes.h"

#include "base/bilinear.h"
#include "base/parallel.h"

#include <algorithm>
#include <vector>

namespace tessera::planet {
namespace {

bool isHole(float value)
{
    return std::isnan(value);
}

/// Many maps of land have no data for the sea.
void floodSeas(std::span<float> metres, const glm::ivec2& size, const JobControl& job)
{
    constexpr float lowShore = 50;
    const std::size_t smallestSea = std::max<std::size_t>(16, metres.size() / 20'000);
    std::vector<bool> met(metres.size());
    std::vector<std::uint32_t> hole;
    for (std::size_t start = 0; start < metres.size(); ++start) {
        if (met[start] || !isHole(metres[start]))
            continue;
        met[start] = true;
        hole.assign(1, std::uint32_t(start));
        std::size_t shore = 0;
        std::size_t low = 0;
        for (std::size_t next = 0; next < hole.size(); ++next) {
            if (next % (1 << 20) == 0)
                checkpoint(job, double(start) / double(metres.size()));
            const glm::ivec2 at(hole[next] % size.x, hole[next] / size.x);
            for (const glm::ivec2& step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
                const glm::ivec2 beside = glm::clamp(at + step, glm::ivec2(0), size - 1);
                const std::size_t pixel = std::size_t(beside.y) * size.x + beside.x;
                if (!isHole(metres[pixel])) {
                    ++shore;
                    low += std::abs(metres[pixel]) < lowShore ? 1 : 0;
                } else if (!met[pixel]) {
                    met[pixel] = true;
                    hole.push_back(std::uint32_t(pixel));
                }
            }
        }
        if (hole.size() >= smallestSea && 4 * low >= shore) {
            for (const std::uint32_t pixel : hole)
                metres[pixel] = 0;
        }
    }
}

/// Pull and push (Gortler and others, 1996): a hole takes the values of a map of half the size, filled in the same way.
void bridge(std::span<float> metres, const glm::ivec2& size, const JobControl& job)
{
    if (std::ranges::none_of(metres, isHole))
        return;
    const glm::ivec2 half = (size + 1) / 2;
    std::vector<float> coarse(std::size_t(half.x) * half.y);
    const auto pull = [&](std::size_t index) {
        glm::vec2 sum(0);
        for (int corner = 0; corner < 4; ++corner) {
            const glm::ivec2 at =
                glm::min(2 * glm::ivec2(index % half.x, index / half.x) + glm::ivec2(corner % 2, corner / 2), size - 1);
            const float value = metres[std::size_t(at.y) * size.x + at.x];
            sum += isHole(value) ? glm::vec2(0) : glm::vec2(value, 1);
        }
        coarse[index] = sum.y > 0 ? sum.x / sum.y : NAN;
    };
    parallelForEach(coarse.size(), job, pull);
    bridge(coarse, half, job);
    const auto coarseAt = [&](int x, int y) {
        return coarse[std::size_t(std::clamp(y, 0, half.y - 1)) * half.x + std::clamp(x, 0, half.x - 1)];
    };
    parallelForEach(metres.size(), job, [&](std::size_t index) {
        if (isHole(metres[index]))
            metres[index] =
                filterLinearly((glm::dvec2(glm::ivec2(index % size.x, index / size.x)) - 0.5) / 2.0, coarseAt);
    });
}

} // namespace

std::size_t fillHoles(std::span<float> metres, const glm::ivec2& size, const JobControl& job)
{
    floodSeas(metres, size, job);
    const auto left = std::size_t(std::ranges::count_if(metres, isHole));
    bridge(metres, size, withoutProgress(job));
    return left;
}

} // namespace tessera::planet
