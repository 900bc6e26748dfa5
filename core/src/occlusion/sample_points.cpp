#include "occlusion/sample_points.h"

#include "mesh/grouping.h"
#include "mesh/vertices.h"

#include <algorithm>
#include <numbers>

namespace tessera::inline occlusion {
namespace {

constexpr std::uint32_t directionCount = 1 << 16;

/// Sobol's sequence in two dimensions, lifted from the disc to the hemisphere around +Z, which weights it by the
/// cosine. Every aligned run of 2^n is well spread.
std::vector<glm::vec3> makeDirections()
{
    std::vector<glm::vec3> directions;
    for (std::uint32_t index = 0; index < directionCount; ++index) {
        glm::uvec2 point(0);
        glm::uvec2 column(directionCount / 2);
        for (std::uint32_t bits = index; bits != 0; bits >>= 1) {
            point ^= column * (bits & 1);
            column = {column.x >> 1, column.y ^ column.y >> 1};
        }
        const double squared = (point.x + 0.5) / directionCount;
        const double angle = 2 * std::numbers::pi * point.y / directionCount;
        directions.emplace_back(std::sqrt(squared) * glm::dvec2(std::cos(angle), std::sin(angle)),
                                std::sqrt(1 - squared));
    }
    return directions;
}

/// Where in the sequence a run of that many directions starts.
std::uint32_t firstDirection(std::uint32_t seed, std::size_t count)
{
    return std::uint32_t(mixHash(mixHash(1, seed), 1) & ~(std::bit_ceil(count) - 1));
}

/// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
glm::mat3 basisAround(const glm::vec3& z)
{
    const float sign = z.z < 0 ? -1 : 1;
    const float a = -1 / (sign + z.z);
    const float b = z.x * z.y * a;
    return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

/// The rays of a sample point.
class Fan {
public:
    Fan(const PosedScene& posedScene, const SamplePoint& samplePoint)
        : scope(posedScene.scopeOf(samplePoint.triangle)), m_plane(posedScene.planes[samplePoint.triangle])
    {
        const glm::uvec3 corners = posedScene.triangles[samplePoint.triangle];
        const auto interpolate = [&](const Buffer<glm::vec3>& values) {
            return glm::mat3(values[corners.x], values[corners.y], values[corners.z]) * samplePoint.weights;
        };
        origin = interpolate(posedScene.positions) + m_plane * posedScene.lift;
        m_basis = basisAround(unitOr(interpolate(posedScene.normals), m_plane));
    }

    /// A smooth normal leans away from its triangle. Rays that would pass below that are mirrored in it, or a coarse
    /// curved surface would shade itself.
    [[nodiscard]] glm::vec3 direction(std::uint32_t index) const
    {
        constexpr float leastRise = 0.02F;
        const glm::vec3 wanted = m_basis * m_directions[index % directionCount];
        const float rise = glm::dot(wanted, m_plane);
        return rise >= leastRise ? wanted : wanted + m_plane * (std::max(-rise, leastRise) - rise);
    }

    glm::vec3 origin;
    std::uint32_t scope;

private:
    static const std::vector<glm::vec3>& sharedDirections()
    {
        static const std::vector<glm::vec3> directions = makeDirections();
        return directions;
    }

    const glm::vec3* m_directions = sharedDirections().data();
    glm::vec3 m_plane;
    glm::mat3 m_basis;
};

/// A solid is taken to be no wider than this, or than the reach. So with a short reach, the furniture in a room is not
/// buried, whichever way its walls face.
constexpr float leastHorizon = 0.1F;

/// How the rays of a sample point have ended so far.
class Endings {
public:
    Endings(const PosedScene& posedScene, const Fan& fan, std::uint32_t seed)
        : m_posedScene(posedScene), m_fan(fan), m_first(firstDirection(seed, mostRays))
    {
    }

    /// Inside a solid, nearly all rays end on the backs of faces. Parts are seldom quite closed, so a few may get out.
    /// In a gap, they end near by. Most sample points are like the one before, and two rays that agree with that are
    /// enough.
    bool findBurial(std::optional<bool> before)
    {
        constexpr int mostOutOfASolid = 5;
        constexpr int mostOutOfAGap = 2;
        constexpr int convincingRun = 8;
        traceNext();
        traceNext();
        if (before && m_escapes + m_farFronts == (*before ? 0 : 2))
            return *before;
        while (m_traced < mostRays && m_backs < convincingRun + 2 * (m_traced - m_backs)) {
            traceNext();
            const bool mayBeInSolid =
                m_escapes <= (m_backs > 0 ? mostOutOfASolid : mostOutOfAGap) && m_traced - m_backs <= mostRays / 2;
            const bool mayBeInGap = std::max(m_escapes, m_farFronts) <= mostOutOfAGap;
            if (!mayBeInSolid && !mayBeInGap)
                return false;
        }
        return true;
    }

private:
    static constexpr int mostRays = 32;

    void traceNext()
    {
        const float narrowGap = std::min(0.015F, 0.05F * m_posedScene.reach);
        const auto obstacle =
            m_posedScene.firstObstacle(m_fan.scope, m_fan.origin, m_fan.direction(m_first + m_traced++),
                                       std::max(m_posedScene.reach, leastHorizon));
        if (!obstacle)
            ++m_escapes;
        else if (obstacle->isBack)
            ++m_backs;
        else if (obstacle->distance > narrowGap)
            ++m_farFronts;
    }

    const PosedScene& m_posedScene;
    const Fan& m_fan;
    std::uint32_t m_first;
    int m_traced = 0;
    int m_escapes = 0;
    int m_backs = 0;
    int m_farFronts = 0;
};

/// Fills packets with rays, and adds what each one finds to its sample point.
class RayBatch {
public:
    explicit RayBatch(const PosedScene& posedScene) : m_posedScene(posedScene) {}

    void add(const Fan& fan, const glm::vec3& direction, float& sum)
    {
        if (fan.scope != m_scope)
            flush();
        m_scope = fan.scope;

        for (int axis = 0; axis < 3; ++axis) {
            m_packet.origins[axis][m_count] = fan.origin[axis];
            m_packet.directions[axis][m_count] = direction[axis];
        }
        m_sums[m_count] = &sum;
        if (++m_count == RayScene::packetSize)
            flush();
    }

    void flush()
    {
        if (m_count == 0)
            return;
        std::array<float, RayScene::packetSize> light;
        m_packet.active = (1U << m_count) - 1;
        m_posedScene.transmit(m_scope, m_packet, light);
        for (int lane = 0; lane < m_count; ++lane)
            *m_sums[lane] += light[lane];
        m_count = 0;
    }

private:
    const PosedScene& m_posedScene;
    RayScene::Packet m_packet{};
    std::array<float*, RayScene::packetSize> m_sums{};
    int m_count = 0;
    std::uint32_t m_scope = 0;
};

} // namespace

void expose(const PosedScene& posedScene, std::span<const SamplePoint> samplePoints, int raysEach, std::uint32_t seed,
            std::span<Exposure> exposures, std::optional<bool> buriedBefore)
{
    RayBatch batch(posedScene);
    std::uint32_t direction = firstDirection(seed, samplePoints.size() * std::size_t(raysEach));
    for (std::uint32_t samplePoint = 0; samplePoint < samplePoints.size(); ++samplePoint, direction += raysEach) {
        const Fan fan(posedScene, samplePoints[samplePoint]);
        buriedBefore = Endings(posedScene, fan, ~seed + 7919 * samplePoint).findBurial(buriedBefore);
        exposures[samplePoint] = {0, *buriedBefore};
        for (int ray = 0; ray < raysEach && !*buriedBefore; ++ray)
            batch.add(fan, fan.direction(direction + ray), exposures[samplePoint].open);
    }
    batch.flush();
    for (Exposure& exposure : exposures.first(samplePoints.size()))
        exposure.open /= float(raysEach);
}

std::vector<float> freePaths(const PosedScene& posedScene, const SamplePoint& samplePoint, int rays, std::uint32_t seed)
{
    const Fan fan(posedScene, samplePoint);
    const std::uint32_t first = firstDirection(seed, std::size_t(rays));
    std::vector<float> paths;
    for (int ray = 0; ray < rays; ++ray) {
        const auto obstacle =
            posedScene.firstObstacle(fan.scope, fan.origin, fan.direction(first + ray), posedScene.reach);
        paths.push_back(obstacle ? obstacle->distance : HUGE_VALF);
    }
    return paths;
}

} // namespace tessera::inline occlusion
