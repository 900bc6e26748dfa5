#include "planet/patches/skyline.h"

#include "planet/camera.h"

#include <algorithm>
#include <numeric>

namespace tessera::planet {
namespace {

constexpr int bins = 4096;

/// Distances are sorted into rings, 512 to each doubling from 2⁻³² to 1.
constexpr int ringBits = 9;
constexpr std::uint32_t rings = 32 << ringBits;

std::uint32_t ringOf(double away)
{
    const std::uint32_t bits = std::bit_cast<std::uint32_t>(std::clamp(float(away), 0x1p-32F, 0.999F));
    return (bits - std::bit_cast<std::uint32_t>(0x1p-32F)) >> (23 - ringBits);
}

/// A piece of ground by its bearing from the eye, and the sine of its angle from the eye at the planet's centre.
struct Footprint {
    std::uint32_t patch = 0;
    /// Those between which all of it lies.
    std::uint32_t nearestRing = 0;
    std::uint32_t furthestRing = 0;
    /// In bins. Every bearing between the first and the last crosses it.
    int first = 0;
    int last = 0;
    /// A line of sight whose slope is below the floor must pass under it, and none above the ceiling can meet it.
    float floor = 0;
    float ceiling = 0;
};

/// Horizon culling: going outwards, a piece is tested where it starts, and raises the skyline once it has ended.
class Skyline {
public:
    Skyline(const PlanetCamera& camera, std::size_t patches)
        : m_height(glm::length(camera.eye)), m_slack(float(2 * camera.pixelError / camera.pixelsPerRadian)),
          m_isHidden(patches, true)
    {
        m_footprints.reserve(patches * blocksAcrossPatch * blocksAcrossPatch);
        const glm::dvec3 up = camera.eye / m_height;
        const glm::dvec3 side =
            glm::normalize(glm::cross(up, std::abs(up.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0)));
        m_frame = {side, glm::cross(up, side), up};
    }

    /// A vertex as the eye sees it: its direction from the planet's centre with the eye at +Z, and its bearing.
    [[nodiscard]] glm::dvec4 locate(const PatchVertex& vertex) const
    {
        const glm::dvec3 at = glm::normalize(glm::dvec3(vertex.whole) + glm::dvec3(vertex.remainder)) * m_frame;
        // It rises with the angle, which is all that the bins need.
        const double round = at.y / (std::abs(at.x) + std::abs(at.y) + 1e-300);
        return {at, (at.x < 0 ? 2 - round : round) * bins / 4};
    }

    /// Its sides are great circles, so its corners bound its bearings.
    void add(std::size_t patch, const std::array<glm::dvec4, 4>& corners, double lowest, double highest)
    {
        const glm::dvec3 middle = (corners[0] + corners[1] + corners[2] + corners[3]) / 4.0;
        double reach = 0;
        glm::dvec2 turns(0);
        for (const glm::dvec4& corner : corners) {
            const double turn = corner.w - corners[0].w;
            const double least = turn > 0.5 * bins ? turn - bins : turn < -0.5 * bins ? turn + bins : turn;
            turns = {std::min(turns.x, least), std::max(turns.y, least)};
            reach = std::max(reach, glm::dot(glm::dvec3(corner) - middle, glm::dvec3(corner) - middle));
        }
        reach = 1.05 * std::sqrt(reach);
        const double away = glm::length(glm::dvec2(middle));
        if (reach > 0.1 || away < 1.5 * reach || middle.z < 0.55) {
            m_isHidden[patch] = false;
            return;
        }
        const auto slope = [&](double radius, double sine) {
            return float((radius * std::sqrt(1 - sine * sine) - m_height) / (radius * sine));
        };
        // From above a sphere, the slope is greatest on its horizon.
        const double crest = std::clamp(std::sqrt(std::max(1 - highest * highest / (m_height * m_height), 0.0)),
                                        away - reach, away + reach);
        const float floor = std::min(slope(lowest, away - reach), slope(lowest, away + reach));
        m_footprints.push_back({std::uint32_t(patch), ringOf(away - reach), ringOf(away + reach),
                                int(corners[0].w + turns.x + bins), int(corners[0].w + turns.y + bins),
                                floor - m_slack * (1 + floor * floor), slope(highest, crest)});
    }

    /// For each patch, whether all its pieces are hidden.
    [[nodiscard]] std::vector<bool> sweep() &&
    {
        const std::vector<std::uint32_t> ending = sortedBy(&Footprint::furthestRing);
        auto next = ending.begin();
        std::vector<float> skyline(bins, -HUGE_VALF);
        for (const std::uint32_t starting : sortedBy(&Footprint::nearestRing)) {
            const Footprint& tested = m_footprints[starting];
            for (; m_footprints[*next].furthestRing < tested.nearestRing; ++next) {
                const Footprint& ended = m_footprints[*next];
                for (int bin = ended.first + 1; bin < ended.last; ++bin)
                    skyline[bin & (bins - 1)] = std::max(skyline[bin & (bins - 1)], ended.floor);
            }
            bool isHidden = m_isHidden[tested.patch];
            for (int bin = tested.first; isHidden && bin <= tested.last; ++bin)
                isHidden = skyline[bin & (bins - 1)] > tested.ceiling;
            m_isHidden[tested.patch] = isHidden;
        }
        return std::move(m_isHidden);
    }

private:
    /// A counting sort, since this runs in every frame.
    [[nodiscard]] std::vector<std::uint32_t> sortedBy(std::uint32_t Footprint::*ring) const
    {
        std::vector<std::uint32_t> starts(rings + 1);
        for (const Footprint& footprint : m_footprints)
            ++starts[footprint.*ring + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::vector<std::uint32_t> order(m_footprints.size());
        for (std::uint32_t index = 0; index < order.size(); ++index)
            order[starts[m_footprints[index].*ring]++] = index;
        return order;
    }

    double m_height;
    /// How much lower a thinned ridge may look, in radians.
    float m_slack;
    glm::dmat3 m_frame{1};
    std::vector<bool> m_isHidden;
    std::vector<Footprint> m_footprints;
};

} // namespace

std::vector<bool> findHidden(std::span<const TerrainPatch* const> patches, const PlanetCamera& camera,
                             const Terrain& terrain, bool margin)
{
    Skyline skyline(camera, patches.size());
    for (std::size_t index = 0; index < patches.size(); ++index) {
        const TerrainPatch& patch = *patches[index];
        const double above =
            margin ? patch.error + tallestCoverAt(terrain, camera, distanceTo(patch.bounds, camera.eye)) : 0;
        constexpr int side = blocksAcrossPatch + 1;
        std::array<glm::dvec4, std::size_t{side} * side> grid{};
        for (int corner = 0; corner < side * side; ++corner)
            grid[corner] = skyline.locate(patch.vertices[blockCells * (corner % side + patchSide * (corner / side))]);
        for (int block = 0; block < blocksAcrossPatch * blocksAcrossPatch; ++block) {
            const int first = block + block / blocksAcrossPatch;
            const glm::dvec2 heights = patch.notes->blockHeights[block];
            skyline.add(index, {grid[first], grid[first + 1], grid[first + side], grid[first + side + 1]},
                        patch.lowest + heights.x, patch.lowest + heights.y + above);
        }
    }
    return std::move(skyline).sweep();
}

} // namespace tessera::planet
