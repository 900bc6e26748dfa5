#include "subdivide/bisection.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "subdivide/curved.h"

#include <tessera/error.h>

#include <algorithm>
#include <cfloat>
#include <map>
#include <unordered_map>

namespace tessera {
namespace {

double squaredLength(const glm::vec3& a, const glm::vec3& b, const EdgeLimit& limit)
{
    const glm::dvec3 edge = (glm::dvec3(a) - glm::dvec3(b)) * limit.scale;
    return glm::dot(edge, edge);
}

/// Counts from the squares of the sides, in units of the limit. Bisection makes few different shapes, so large ones
/// are remembered.
class Counter {
public:
    explicit Counter(double enough) : m_enough(enough) {}

    double count(double a, double b, double longest)
    {
        if (a > longest)
            std::swap(a, longest);
        if (b > longest)
            std::swap(b, longest);
        if (!(longest > 1))
            return 1;
        if (longest > m_enough * m_enough)
            return std::sqrt(longest);
        double unremembered = 0;
        double& known =
            longest < 64 ? unremembered : m_known[{float(std::min(a, b)), float(std::max(a, b)), float(longest)}];
        if (known == 0) {
            const double median = std::max(0.0, (a + b) / 2 - longest / 4);
            const double first = count(a, median, longest / 4);
            known = first > m_enough ? first : first + count(b, median, longest / 4);
        }
        return known;
    }

private:
    double m_enough;
    std::map<std::array<float, 3>, double> m_known;
};

/// Without this, a midpoint could round to one of its ends for ever.
void requirePrecision(const Mesh& mesh, const EdgeLimit& limit)
{
    for (const glm::vec3& position : mesh.positions) {
        if (glm::length(glm::dvec3(position) * limit.scale) * FLT_EPSILON * 8 > limit.length)
            throw LimitError("Edges that short are below the precision of coordinates this far from the origin. "
                             "Allow longer ones, or move the model nearer the origin.");
    }
}

class Bisector {
public:
    Bisector(const Mesh& coarse, const EdgeLimit& limit) : m_coarse(coarse), m_limit(limit)
    {
        fine.positions = coarse.positions;
    }

    /// `onTriangle` is called now and then with the number made so far.
    void split(std::size_t face, const PnTriangle& patch, const std::function<void(std::size_t)>& onTriangle)
    {
        const glm::uvec3 corners = m_coarse.triangles[face];
        firstOfFace.push_back(weights.size());
        m_pending.push_back({{{corners.x, {1, 0, 0}}, {corners.y, {0, 1, 0}}, {corners.z, {0, 0, 1}}}});
        while (!m_pending.empty()) {
            const Piece piece = m_pending.back();
            m_pending.pop_back();
            const int side = sideToSplit(piece);
            if (side < 0) {
                fine.triangles.push_back({piece[0].vertex, piece[1].vertex, piece[2].vertex});
                if (fine.triangles.size() % 16384 == 0)
                    onTriangle(fine.triangles.size());
                continue;
            }
            const Corner middle = midpoint(piece[side], piece[(side + 1) % 3], patch, isCollapsed(corners));
            m_pending.emplace_back(piece)[side] = middle;
            m_pending.emplace_back(piece)[(side + 1) % 3] = middle;
        }
    }

    Mesh fine;
    /// Of each new vertex, on the face that first needed it.
    Buffer<glm::vec3> weights;
    /// Into `weights`.
    Buffer<std::size_t> firstOfFace;

private:
    struct Corner {
        std::uint32_t vertex;
        glm::vec3 weights;
    };
    using Piece = std::array<Corner, 3>;

    [[nodiscard]] int sideToSplit(const Piece& piece) const
    {
        int side = -1;
        double longest = m_limit.length * m_limit.length;
        for (int k = 0; k < 3; ++k) {
            const double length =
                squaredLength(fine.positions[piece[k].vertex], fine.positions[piece[(k + 1) % 3].vertex], m_limit);
            if (length > longest) {
                longest = length;
                side = k;
            }
        }
        return side;
    }

    Corner midpoint(const Corner& a, const Corner& b, const PnTriangle& patch, bool collapsed)
    {
        const std::uint64_t key = std::uint64_t(std::min(a.vertex, b.vertex)) << 32 | std::max(a.vertex, b.vertex);
        const glm::vec3 halfway = (a.weights + b.weights) / 2.0F;
        const bool inside = !collapsed && glm::all(glm::greaterThan(halfway, glm::vec3(0)));
        auto& midpoints = inside ? m_insideFace : m_onOldEdges;
        const auto [entry, isNew] = midpoints.try_emplace(key, std::uint32_t(fine.positions.size()));
        const Corner middle{entry->second, halfway};
        if (isNew) {
            fine.positions.push_back(patch.at(middle.weights));
            weights.push_back(middle.weights);
        } else if (inside) {
            midpoints.erase(entry); // it has only two users, so this table stays small enough for the cache
        }
        return middle;
    }

    const Mesh& m_coarse;
    const EdgeLimit& m_limit;
    std::vector<Piece> m_pending;
    /// Midpoints, by the ends of their edges.
    std::unordered_map<std::uint64_t, std::uint32_t> m_insideFace;
    std::unordered_map<std::uint64_t, std::uint32_t> m_onOldEdges;
};

} // namespace

double countAfterSplitting(const Mesh& mesh, const EdgeLimit& limit, double enough)
{
    double total = 0;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const auto side = [&](std::uint32_t a, std::uint32_t b) {
            return squaredLength(mesh.positions[a], mesh.positions[b], limit) / (limit.length * limit.length);
        };
        total += Counter(enough).count(side(triangle.x, triangle.y), side(triangle.y, triangle.z),
                                       side(triangle.z, triangle.x));
        if (total > enough)
            break;
    }
    return total;
}

std::vector<Mesh> splitLongEdges(const MeshGroup& group, Scheme scheme, const EdgeLimit& limit,
                                 std::uint64_t maxTriangles, const JobControl& job)
{
    const MeshList meshes = group.meshes;
    std::optional<CurvedSurface> curved;
    if (scheme == Scheme::Curved)
        curved.emplace(group);
    std::vector<Mesh> result;
    std::size_t made = 0;
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        const Mesh& coarse = *meshes[index];
        const JobControl part =
            subJob(job, double(index) / double(meshes.size()), double(index + 1) / double(meshes.size()));
        requirePrecision(coarse, limit);
        const double expected = countAfterSplitting(coarse, limit, double(maxTriangles));
        const std::function<void(std::size_t)> onTriangle = [&](std::size_t count) {
            requireTrianglesSoFar(double(made + count), maxTriangles, "That longest edge");
            checkpoint(part, 0.8 * std::min(1.0, double(count) / expected));
        };
        Bisector bisector(coarse, limit);
        const double headroom = curved ? 1.2 : 1.02;
        bisector.fine.triangles.reserve(std::size_t(expected * headroom));
        bisector.weights.reserve(std::size_t(expected * headroom * 0.55));
        bisector.fine.positions.reserve(coarse.positions.size() + std::size_t(expected * headroom * 0.55));
        for (std::size_t face = 0; face < coarse.triangles.size(); ++face)
            bisector.split(face, curved ? curved->patch(index, face) : flatTriangle(coarse, face), onTriangle);
        bisector.firstOfFace.push_back(bisector.weights.size());
        onTriangle(bisector.fine.triangles.size());
        made += bisector.fine.triangles.size();

        Mesh& fine = result.emplace_back();
        const VertexInterpolator interpolator(coarse, fine, bisector.fine.positions.size(),
                                              VertexInterpolator::Positions::Blend);
        parallelForEach(
            coarse.triangles.size(), subJob(part, 0.8, 1),
            [&](std::size_t face) {
                const std::size_t first = bisector.firstOfFace[face];
                const VertexRun run{face,
                                    std::span(bisector.weights).subspan(first, bisector.firstOfFace[face + 1] - first),
                                    coarse.positions.size() + first};
                interpolator.fill(run);
                if (curved)
                    curved->bendDirections(index, run, fine);
            },
            256);
        fine.positions = std::move(bisector.fine.positions);
        fine.triangles = std::move(bisector.fine.triangles);
    }
    return result;
}

} // namespace tessera
