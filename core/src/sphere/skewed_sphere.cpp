// A face of the base is laid on a triangular lattice with its corners at (0, 0), (h, k) and (−k, h + k). The lattice's
// triangles then cross its edges, and each belongs to the face that has its centre.

#include "base/parallel.h"
#include "sphere/construction.h"
#include "sphere/face_pattern.h"
#include "sphere/polyhedron.h"

#include <glm/gtc/type_precision.hpp>

#include <algorithm>
#include <numeric>

namespace tessera {
namespace {

/// Of a face's corners. They are whole, and sum to h² + hk + k².
using Weights = glm::i64vec3;
using Knot = glm::i64vec2;

std::int64_t leastOf(const Weights& weights)
{
    return std::min({weights.x, weights.y, weights.z});
}

/// The side that is opposite the least weight.
int nearestSide(const Weights& weights)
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
        for (Knot knot(0); knot.y <= m_h + m_k; ++knot.y) {
            checkpoint(job, double(knot.y) / double(m_h + m_k + 1));
            for (knot.x = -m_k; knot.x <= m_h; ++knot.x) {
                if (leastOf(weightsOf(knot)) > 0) {
                    m_insideNumbers[cellOf(weightsOf(knot))] = std::uint32_t(m_inside.size());
                    m_inside.push_back(onFirstFace(weightsOf(knot)));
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
                const auto side = int(step / m_edgeParts);
                place.weights[(side + 1) % 3] = step % m_edgeParts * (m_area / m_edgeParts);
                place.weights[side] = m_area - place.weights[(side + 1) % 3];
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

    [[nodiscard]] Weights weightsOf(const Knot& knot) const
    {
        const Knot ofOthers((m_h + m_k) * knot.x + m_k * knot.y, m_h * knot.y - m_k * knot.x);
        return {m_area - ofOthers.x - ofOthers.y, ofOthers};
    }

    [[nodiscard]] std::size_t cellOf(const Weights& weights) const
    {
        const Knot knot = (Knot(m_h, m_k) * weights.y + Knot(-m_k, m_h + m_k) * weights.z) / m_area;
        return std::size_t(knot.y * (m_h + m_k + 1) + knot.x + m_k);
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
        const Polyhedron::Face& face = m_solid.faces[place.face];
        const int side = nearestSide(place.weights);
        const std::int64_t step = place.weights[(side + 1) % 3] / (m_area / m_edgeParts);
        if (step == 0 || step == m_edgeParts)
            return face.corners[(side + step / m_edgeParts) % 3];
        const Polyhedron::Side& along = face.sides[side];
        return m_solid.corners.size() + along.edge * (m_edgeParts - 1) + (along.forward ? step : m_edgeParts - step) -
               1;
    }

    /// A point beyond a side is one of the face that is there, as if that were unfolded.
    [[nodiscard]] Place placeOf(std::size_t face, const Weights& weights) const
    {
        const std::int64_t beyond = -leastOf(weights);
        if (beyond <= 0)
            return {face, weights};
        const int side = nearestSide(weights);
        const Polyhedron::Side& crossed = m_solid.faces[face].sides[side];
        Weights there(beyond);
        there[int(crossed.sideThere)] = weights[(side + 1) % 3] - beyond;
        there[int(crossed.sideThere + 1) % 3] = weights[side] - beyond;
        assert(leastOf(there) >= 0);
        return {crossed.faceThere, there};
    }

    template <class Visit>
    void forEachTriangle(std::size_t face, const JobControl& job, const Visit& visit) const
    {
        const auto visitIfOwned = [&](const Weights& a, const Weights& b, const Weights& c) {
            const Weights centre = a + b + c;
            if (leastOf(centre) > 0 || (leastOf(centre) == 0 && m_solid.faces[face].sides[nearestSide(centre)].forward))
                visit(placeOf(face, a), placeOf(face, b), placeOf(face, c));
        };
        for (Knot knot(0); knot.y < m_h + m_k; ++knot.y) {
            checkpoint(job, double(knot.y) / double(m_h + m_k));
            for (knot.x = -m_k; knot.x < m_h; ++knot.x) {
                const Weights right = weightsOf(knot + Knot(1, 0));
                const Weights above = weightsOf(knot + Knot(0, 1));
                visitIfOwned(weightsOf(knot), right, above);
                visitIfOwned(right, weightsOf(knot + Knot(1, 1)), above);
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

} // namespace tessera
