#include "subdivide/surfaces/tabled_limits.h"

#include "base/parallel.h"
#include "subdivide/quads/polygon_domain.h"
#include "subdivide/quads/quad_cage.h"
#include "subdivide/quads/rules.h"
#include "subdivide/smoothing/loop_levels.h"

namespace tessera::inline subdivision {
namespace {

class TabledLimit : public Limit {
public:
    TabledLimit(const WeldedSurface& surface, Buffer<glm::vec3> cage, Buffer<glm::vec3> points)
        : m_surface(surface), m_cage(std::move(cage)), m_points(std::move(points))
    {
    }

    [[nodiscard]] glm::vec3 offsetAt(std::size_t face, const FacePoint& point) const final
    {
        return valueAt(face, point) - glm::dvec3(m_cage[m_surface.triangles[face].x]);
    }

    /// A value at one vertex reaches the limit points of all its neighbours.
    [[nodiscard]] bool isZeroOn(std::size_t face) const final
    {
        const auto isZeroAt = [&](const FacePoint& point) { return glm::vec3(valueAt(face, point)) == glm::vec3(0); };
        return std::ranges::all_of(faceCorners, isZeroAt) && isZeroAt(FacePoint(0.3F));
    }

    [[nodiscard]] const glm::vec3& cageAt(std::size_t vertex) const final { return m_cage[vertex]; }

protected:
    [[nodiscard]] glm::dvec3 pointAt(std::size_t point) const { return m_points[point]; }

private:
    const WeldedSurface& m_surface;
    Buffer<glm::vec3> m_cage;
    Buffer<glm::vec3> m_points;
};

/// What the tables of all a cage's values share.
struct QuadGrids {
    struct Face {
        TriangleInDomain laid;
        /// Of its polygon, among those of all the meshes.
        Net::Index firstCorner;
    };

    QuadGrids(const MeshGroup& group, const LoopCage& cage, const QuadCage& quads, int tableLevel,
              const JobControl& job)
        : level(tableLevel), cells(std::size_t{1} << (tableLevel - 1))
    {
        faces.reserve(cage.surface.triangles.size());
        for (std::size_t member = 0; member < group.meshes.size(); ++member) {
            const Polygons& outlines = quads.outlines[member];
            std::size_t triangle = 0;
            for (const TriangleInDomain& laid : layOnDomains(*group.meshes[member], outlines)) {
                if (cage.faceFor(member, triangle++).index == faces.size())
                    faces.push_back({laid, Net::Index(quads.firstCorner[member] + outlines.starts[laid.polygon])});
            }
        }
        points.resize(quads.nets[0].corners.size() * (cells + 1) * (cells + 1));
        parallelForEach(
            quads.nets[0].corners.size(), job, [&](std::size_t corner) { numberPoints(quads, corner); }, 64);
    }

    [[nodiscard]] std::size_t slotOf(std::size_t corner, std::size_t column, std::size_t row) const
    {
        return (corner * (cells + 1) + row) * (cells + 1) + column;
    }

    void numberPoints(const QuadCage& quads, std::size_t corner)
    {
        using Square = std::array<glm::dvec2, 4>;
        const auto side = double(cells);
        const QuadCage::StandIn standIn = quads.standInFor(Net::Index(corner), 0);
        const glm::dvec2 along = standIn.isReversed ? glm::dvec2(0, side) : glm::dvec2(side, 0);
        forEachQuadBelow(standIn.corner, Square{{{0, 0}, along, {side, side}, side - along}}, level - 1,
                         [&](std::size_t quad, const Square& at) {
                             for (std::size_t k = 0; k < 4; ++k)
                                 points[slotOf(corner, std::size_t(at[k].x), std::size_t(at[k].y))] =
                                     quads.nets.back().quadAt(Net::Index(quad))[k];
                         });
    }

    int level;
    /// Along a side of the quad at each corner of the cage.
    std::size_t cells;
    std::vector<Face> faces;
    /// For each of those quads, a square grid of the level's points.
    Buffer<Net::Index> points;
};

/// Lagrange's weights for the four grid lines nearest to a place, or the three that there are.
struct GridWeights {
    GridWeights(double fraction, std::size_t cells)
    {
        // A polygon that has one vertex twice can give a fraction that is no number.
        const double place = fraction > 0 ? fraction * double(cells) : 0;
        count = std::min<std::size_t>(cells + 1, 4);
        first = std::size_t(std::clamp(std::floor(place) - 1, 0.0, double(cells + 1 - count)));
        const double t = place - double(first);
        weights = count == 3 ? glm::dvec4((t - 1) * (t - 2) / 2, t * (2 - t), t * (t - 1) / 2, 0)
                             : glm::dvec4((1 - t) * (t - 2) * (t - 3), 3 * t * (t - 2) * (t - 3),
                                          3 * t * (1 - t) * (t - 3), t * (t - 1) * (t - 2)) /
                                   6.0;
    }

    std::size_t first;
    std::size_t count;
    glm::dvec4 weights;
};

class CatmullClarkTable final : public TabledLimit {
public:
    CatmullClarkTable(const WeldedSurface& surface, const QuadCage& quads, std::shared_ptr<const QuadGrids> grids,
                      const Buffer<glm::vec3>& cage, const JobControl& job)
        : TabledLimit(surface, cage,
                      limitPoints(quads.nets.back(), quads.refine(cage, grids->level, QuadCage::Rules::Smooth, job))),
          m_grids(std::move(grids))
    {
    }

    [[nodiscard]] glm::dvec3 valueAt(std::size_t face, const FacePoint& point) const override
    {
        const auto& [laid, firstCorner] = m_grids->faces[face];
        const QuadPoint found = findInPolygon(laid, weightsOf(point));
        const GridWeights across(found.at.x, m_grids->cells);
        const GridWeights up(found.at.y, m_grids->cells);
        glm::dvec3 sum(0);
        for (std::size_t row = 0; row < up.count; ++row) {
            const Net::Index* points =
                &m_grids->points[m_grids->slotOf(firstCorner + found.corner, across.first, up.first + row)];
            for (std::size_t column = 0; column < across.count; ++column)
                sum += pointAt(points[column]) * (across.weights[int(column)] * up.weights[int(row)]);
        }
        return sum;
    }

private:
    std::shared_ptr<const QuadGrids> m_grids;
};

class LoopTable final : public TabledLimit {
public:
    LoopTable(const LoopCage& cage, std::size_t frequency, const Buffer<glm::vec3>& values, const JobControl& job)
        : TabledLimit(cage.surface, values,
                      loopLimitPoints(cage.surface, cage.rules,
                                      applyLoopRules(cage.surface, cage.rules, values, frequency, job), frequency,
                                      job)),
          m_grid(gridOf(cage.surface, frequency))
    {
    }

    /// Each cell is four of the grid's triangles, with a point at each corner and in the middle of each edge.
    [[nodiscard]] glm::dvec3 valueAt(std::size_t face, const FacePoint& point) const override
    {
        const int cells = int(m_grid.frequency / 2);
        const glm::dvec2 place = glm::dvec2(point) * double(cells);
        glm::ivec2 cell = glm::clamp(glm::ivec2(glm::floor(place)), 0, cells - 1);
        cell.x = std::min(cell.x, cells - 1 - cell.y);
        glm::dvec2 within = place - glm::dvec2(cell);
        const int turn = within.x + within.y > 1 && cell.x + cell.y + 1 < cells ? -1 : 1;
        if (turn < 0) {
            cell += 1;
            within = 1.0 - within;
        }
        const glm::dvec3 weights(1 - within.x - within.y, within);
        const std::array<glm::ivec2, 3> corners = {cell, cell + glm::ivec2(turn, 0), cell + glm::ivec2(0, turn)};
        const auto between = [&](int a, int b) {
            const glm::ivec2 at = corners[a] + corners[b];
            return pointAt(pointOfFace(m_grid, face, std::size_t(at.x), std::size_t(at.y)));
        };
        glm::dvec3 sum(0);
        for (int k = 0; k < 3; ++k)
            sum += between(k, k) * (weights[k] * (2 * weights[k] - 1)) +
                   between(k, (k + 1) % 3) * (4 * weights[k] * weights[(k + 1) % 3]);
        return sum;
    }

private:
    TessellationGrid m_grid;
};

} // namespace

LimitMaker tableCatmullClark(const MeshGroup& group, const LoopCage& cage, int level, const JobControl& job)
{
    const auto quads = std::make_shared<const QuadCage>(group, cage.whole, level, job);
    const auto grids = std::make_shared<const QuadGrids>(group, cage, *quads, level, job);
    return [&cage, quads, grids](const Buffer<glm::vec3>& values, const JobControl& control) {
        return std::make_unique<const CatmullClarkTable>(cage.surface, *quads, grids, values, control);
    };
}

LimitMaker tableLoop(const LoopCage& cage, int level)
{
    return [&cage, level](const Buffer<glm::vec3>& values, const JobControl& job) {
        return std::make_unique<const LoopTable>(cage, std::size_t{1} << level, values, job);
    };
}

} // namespace tessera::inline subdivision
