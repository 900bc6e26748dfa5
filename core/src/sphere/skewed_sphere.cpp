// A face of the base is laid on a triangular lattice with its corners at (0, 0), (h, k) and (−k, h + k). The lattice's
// triangles then cross its edges, and each belongs to the face that has its centre.

#include "base/parallel.h"
#include "sphere/construction.h"
#include "sphere/face_pattern.h"
#include "sphere/polyhedron.h"

#include <glm/gtc/type_precision.hpp>

#include <algorithm>
#include <numeric>

namespace tessera::inline spheres {
namespace {

/// Of a face's corners. They are whole, and sum to h² + hk + k².
using Weights = glm::i64vec3;
using LatticePoint = glm::i64vec2;

std::int64_t leastOf(const Weights& weights)
{
    return std::min({weights.x, weights.y, weights.z});
}

/// The edge that is opposite the least weight.
int nearestEdge(const Weights& weights)
{
    return weights.z == leastOf(weights) ? 0 : weights.x == leastOf(weights) ? 1 : 2;
}

class SkewedSphere final : public Construction {
public:
    SkewedSphere(const SphereOptions& options, const JobControl& job)
        : m_options(options), m_solid(polyhedron(options.base)), m_h(options.frequency), m_k(options.skew),
          m_area(m_h * m_h + m_h * m_k + m_k * m_k), m_edgeParts(std::gcd(m_h, m_k)),
          m_insideNumbers(std::size_t((m_h + m_k + 1) * (m_h + m_k + 1)), 0)
    {
        for (LatticePoint point(0); point.y <= m_h + m_k; ++point.y) {
            checkpoint(job, double(point.y) / double(m_h + m_k + 1));
            for (point.x = -m_k; point.x <= m_h; ++point.x) {
                if (leastOf(weightsOf(point)) > 0) {
                    m_insideNumbers[cellOf(weightsOf(point))] = std::uint32_t(m_inside.size());
                    m_inside.push_back(onFirstFace(weightsOf(point)));
                }
            }
        }
    }

    [[nodiscard]] std::size_t vertexCount() const override { return firstInside(m_solid.faces.size()); }

    [[nodiscard]] TriangleExtremes measure(const JobControl& job) const override
    {
        // The first face has the triangles on all its edges.
        TriangleExtremes extremes;
        forEachTriangle(0, job, [&](const Place& a, const Place& b, const Place& c) {
            extremes.add(pointAt(a), pointAt(b), pointAt(c));
        });
        return extremes;
    }

    void writeVertices(double scale, std::span<glm::vec3> positions, std::span<glm::vec3> normals,
                       const JobControl& job) const override
    {
        const auto write = [&](std::size_t vertex, const glm::dvec3& direction) {
            normals[vertex] = direction;
            positions[vertex] = direction * scale;
        };
        for (std::size_t face = 0; face < m_solid.faces.size(); ++face) {
            for (std::int64_t step = 0; step < 3 * m_edgeParts; ++step) {
                Place place{face, Weights(0)};
                const auto edge = int(step / m_edgeParts);
                place.weights[(edge + 1) % 3] = step % m_edgeParts * (m_area / m_edgeParts);
                place.weights[edge] = m_area - place.weights[(edge + 1) % 3];
                write(vertexAt(place), pointAt(place));
            }
            parallelForEach(m_inside.size(), shareOf(job, face), [&](std::size_t point) {
                write(firstInside(face) + point, m_solid.faces[face].fromFirst * m_inside[point]);
            });
        }
    }

    void writeTriangles(std::span<glm::uvec3> triangles, const JobControl& job) const override
    {
        auto out = triangles.begin();
        for (std::size_t face = 0; face < m_solid.faces.size(); ++face)
            forEachTriangle(face, shareOf(job, face), [&](const Place& a, const Place& b, const Place& c) {
                *out++ = {vertexAt(a), vertexAt(b), vertexAt(c)};
            });
        assert(out == triangles.end());
    }

private:
    struct Place {
        std::size_t face;
        Weights weights;
    };

    [[nodiscard]] JobControl shareOf(const JobControl& job, std::size_t face) const
    {
        const auto faces = double(m_solid.faces.size());
        return subJob(job, double(face) / faces, double(face + 1) / faces);
    }

    [[nodiscard]] Weights weightsOf(const LatticePoint& point) const
    {
        const LatticePoint ofOthers((m_h + m_k) * point.x + m_k * point.y, m_h * point.y - m_k * point.x);
        return {m_area - ofOthers.x - ofOthers.y, ofOthers};
    }

    [[nodiscard]] std::size_t cellOf(const Weights& weights) const
    {
        const LatticePoint point =
            (LatticePoint(m_h, m_k) * weights.y + LatticePoint(-m_k, m_h + m_k) * weights.z) / m_area;
        return std::size_t(point.y * (m_h + m_k + 1) + point.x + m_k);
    }

    [[nodiscard]] std::size_t firstInside(std::size_t face) const
    {
        return m_solid.corners.size() + m_solid.edgeCount * std::size_t(m_edgeParts - 1) + face * m_inside.size();
    }

    [[nodiscard]] glm::dvec3 onFirstFace(const Weights& weights) const
    {
        return pointOfFirstFace(m_options, glm::dvec3(weights) / double(m_area));
    }

    [[nodiscard]] glm::dvec3 pointAt(const Place& place) const
    {
        const Weights& weights = place.weights;
        return m_solid.faces[place.face].fromFirst *
               (leastOf(weights) > 0 ? m_inside[m_insideNumbers[cellOf(weights)]] : onFirstFace(weights));
    }

    [[nodiscard]] std::size_t vertexAt(const Place& place) const
    {
        if (leastOf(place.weights) > 0)
            return firstInside(place.face) + m_insideNumbers[cellOf(place.weights)];
        const int edge = nearestEdge(place.weights);
        const std::int64_t step = place.weights[(edge + 1) % 3] / (m_area / m_edgeParts);
        return m_solid.vertexOnEdge(m_solid.faces[place.face], edge, step, m_edgeParts);
    }

    /// A point beyond an edge is one of the face that is there, as if that were unfolded.
    [[nodiscard]] Place placeOf(std::size_t face, const Weights& weights) const
    {
        const std::int64_t beyond = -leastOf(weights);
        if (beyond <= 0)
            return {face, weights};
        const int edge = nearestEdge(weights);
        const Polyhedron::HalfEdge& crossed = m_solid.faces[face].halfEdges[edge];
        Weights there(beyond);
        there[int(crossed.twinCorner)] = weights[(edge + 1) % 3] - beyond;
        there[int(crossed.twinCorner + 1) % 3] = weights[edge] - beyond;
        assert(leastOf(there) >= 0);
        return {crossed.twinFace, there};
    }

    template <class Visit>
    void forEachTriangle(std::size_t face, const JobControl& job, const Visit& visit) const
    {
        const auto visitIfOwned = [&](const Weights& a, const Weights& b, const Weights& c) {
            const Weights centre = a + b + c;
            if (leastOf(centre) > 0 ||
                (leastOf(centre) == 0 && m_solid.faces[face].halfEdges[nearestEdge(centre)].forward))
                visit(placeOf(face, a), placeOf(face, b), placeOf(face, c));
        };
        for (LatticePoint point(0); point.y < m_h + m_k; ++point.y) {
            checkpoint(job, double(point.y) / double(m_h + m_k));
            for (point.x = -m_k; point.x < m_h; ++point.x) {
                const Weights right = weightsOf(point + LatticePoint(1, 0));
                const Weights above = weightsOf(point + LatticePoint(0, 1));
                visitIfOwned(weightsOf(point), right, above);
                visitIfOwned(right, weightsOf(point + LatticePoint(1, 1)), above);
            }
        }
    }

    SphereOptions m_options;
    const Polyhedron& m_solid;
    std::int64_t m_h;
    std::int64_t m_k;
    /// Of a face, in triangles.
    std::int64_t m_area;
    /// The lattice's points divide an edge of the base into so many.
    std::int64_t m_edgeParts;
    /// For the lattice around a face, where that is inside it: the point's place in `m_inside`.
    Buffer<std::uint32_t> m_insideNumbers;
    Buffer<glm::dvec3> m_inside;
};

} // namespace

std::unique_ptr<Construction> makeSkewedSphere(const SphereOptions& options, const JobControl& job)
{
    return std::make_unique<SkewedSphere>(options, job);
}

} // namespace tessera::inline spheres
