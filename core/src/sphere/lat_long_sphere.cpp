// The latitude-longitude sphere: the north pole, 2n − 1 rings of 4n vertices, the south pole.

#include "base/parallel.h"
#include "sphere/construction.h"
#include "sphere/face_pattern.h"

#include <numbers>

namespace tessera::inline spheres {
namespace {

class LatLongSphere final : public NestedConstruction {
public:
    explicit LatLongSphere(std::size_t n) : m_bands(2 * n), m_segments(4 * n), m_circle(4 * n + 1)
    {
        // Quarter turns are made by swapping, so that poles, equator and date line are exact.
        for (std::size_t step = 0; step < m_circle.size(); ++step) {
            const double angle = double(step) * std::numbers::pi / double(m_bands);
            m_circle[step] = step < n ? glm::dvec2(std::cos(angle), std::sin(angle))
                                      : glm::dvec2(-m_circle[step - n].y, m_circle[step - n].x);
        }
    }

    [[nodiscard]] std::size_t vertexCount() const override { return (m_bands - 1) * m_segments + 2; }

    [[nodiscard]] TriangleExtremes measure(const JobControl&) const override
    {
        TriangleExtremes extremes;
        for (std::size_t band = 0; band < m_bands / 2; ++band) {
            extremes.add(point(band, 0), point(band + 1, 0), point(band + 1, 1));
            if (band > 0)
                extremes.add(point(band, 0), point(band + 1, 1), point(band, 1));
        }
        return extremes;
    }

    void writeVertices(double scale, std::span<glm::vec3> positions, std::span<glm::vec3> normals,
                       const JobControl& job) const override
    {
        forEachVertex(job, [&](std::size_t ring, std::size_t segment) {
            positions[vertex(ring, segment)] = point(ring, segment) * scale;
            normals[vertex(ring, segment)] = point(ring, segment);
        });
    }

    void writeCoarsePositions(double scale, std::span<glm::vec4> positions, const JobControl& job) const override
    {
        forEachVertex(job, [&](std::size_t ring, std::size_t segment) {
            const GridParents parents = gridParents(ring, segment);
            const glm::dvec3 sum = point(parents.rowA, parents.columnA) + point(parents.rowB, parents.columnB);
            positions[vertex(ring, segment)] = {sum * (scale / 2), (ring | segment) % 2 == 0};
        });
    }

    void writeTriangles(std::span<glm::uvec3> triangles, const JobControl& job) const override
    {
        const auto writeBand = [&](std::size_t band) {
            glm::uvec3* out = &triangles[band == 0 ? 0 : (2 * band - 1) * m_segments];
            for (std::size_t west = 0; west < m_segments; ++west) {
                const std::size_t east = west + 1 == m_segments ? 0 : west + 1;
                if (band + 1 < m_bands)
                    *out++ = {vertex(band, west), vertex(band + 1, west), vertex(band + 1, east)};
                if (band > 0)
                    *out++ = {vertex(band, west), vertex(band + 1, east), vertex(band, east)};
            }
        };
        parallelForEach(m_bands, job, writeBand, ringsPerChunk());
    }

private:
    [[nodiscard]] std::size_t ringsPerChunk() const { return 16384 / m_segments + 1; }

    [[nodiscard]] glm::dvec3 point(std::size_t ring, std::size_t segment) const
    {
        const double width = m_circle[ring].y;
        return {width * m_circle[segment].y, m_circle[ring].x, width * m_circle[segment].x};
    }

    [[nodiscard]] std::size_t vertex(std::size_t ring, std::size_t segment) const
    {
        return ring == 0 ? 0 : 1 + (ring - 1) * m_segments + (ring == m_bands ? 0 : segment);
    }

    template <class Visit>
    void forEachVertex(const JobControl& job, const Visit& visit) const
    {
        const auto visitRing = [&](std::size_t ring) {
            const std::size_t count = ring == 0 || ring == m_bands ? 1 : m_segments;
            for (std::size_t segment = 0; segment < count; ++segment)
                visit(ring, segment);
        };
        parallelForEach(m_bands + 1, job, visitRing, ringsPerChunk());
    }

    std::size_t m_bands;
    std::size_t m_segments;
    std::vector<glm::dvec2> m_circle; ///< Cosine and sine of each step round the equator.
};

} // namespace

std::unique_ptr<NestedConstruction> makeLatLongSphere(int frequency)
{
    return std::make_unique<LatLongSphere>(std::size_t(frequency));
}

} // namespace tessera::inline spheres
