// Samples at even steps would miss a thin line, so the sub-triangle is drawn into the image, and each texel's centre is
// taken back to the surface. That needs an affine chart. Where one bends, the sub-triangle is halved until it hardly
// does.

#include "subdivide/relief/texel_scan.h"

#include "base/parallel.h"
#include "subdivide/relief/texel_triangle.h"

namespace tessera::inline subdivision {
namespace {

/// In texels: how far a chart may be from affine over a part.
constexpr double allowedBend = 0.02;

Lattice latticeFor(const Relief& relief, std::size_t face, int chart)
{
    const glm::dvec2 size = relief.projection.texelSize(face, chart);
    // As for a face that takes one colour from a palette.
    if (!(std::max(size.x, size.y) < 4))
        return {};
    const glm::dvec2 perTexel = glm::floor(size / Relief::longestStep) + 1.0;
    return {chart, perTexel, std::min(size.x / perTexel.x, size.y / perTexel.y)};
}

/// Whether a triangle's edge lies on one of its face's.
bool isOnBorder(const glm::dmat3& onFace, int edge)
{
    return edgeWithZeroWeight(onFace[edge] + onFace[(edge + 1) % 3]) >= 0;
}

/// By Pick's theorem, a triangle of samples that has half a cell's area holds no other. Steep relief ends as these.
bool isEmptyCell(const glm::dmat3x2& corners)
{
    const auto isWhole = [](double number) {
        return std::abs(std::abs(number - double(std::int64_t(number))) - 0.5) > 0.5 - TexelTriangle::snap / 4;
    };
    const auto isSample = [&](int k) { return isWhole(corners[k].x) && isWhole(corners[k].y); };
    return std::abs(glm::determinant(glm::dmat2(corners[1] - corners[0], corners[2] - corners[0]))) < 1.5 &&
           isSample(0) && isSample(1) && isSample(2);
}

/// A triangle within the sub-triangle.
struct PiecePart {
    /// As weights of the sub-triangle's corners.
    glm::dmat3 corners{1};
    std::array<RestPoint, 3> restPoints;
    /// Of its edges, once they have been needed.
    mutable std::optional<std::array<RestPoint, 3>> middles;
};

class TexelScan {
public:
    TexelScan(const Relief& relief, const SubTriangle& subTriangle, int glance, const JobControl& job)
        : m_relief(relief), m_subTriangle(subTriangle), m_isGlance(glance > 0), m_stride(std::max(glance, 1)),
          m_job(job), m_onFace(cornerWeightsOf(subTriangle))
    {
    }

    TriangleError run()
    {
        const PiecePart whole{.restPoints = m_relief.surface.atEach(m_subTriangle.face, m_onFace)};
        for (int k = 0; k < 3; ++k)
            m_offsets[k] = m_relief.offsetAt(m_subTriangle.face, m_onFace[k], whole.restPoints[k]);
        const ReliefLayout& layout = m_relief.layout;
        if (layout.pattern &&
            (layout.pattern->over(m_subTriangle) != FaceMask::Cover::None || m_relief.isNearJoin(m_subTriangle)))
            scanPart(whole);
        for (const PlacedStamp& stamp : layout.stamps) {
            if (stamp.reaches(m_subTriangle))
                scanStamp(stamp, whole);
        }
        return triangleError();
    }

    /// The same, with much less work, for a sub-triangle that Relief::isPlainOver(). `places` are its face's corners.
    TriangleError runPlain(const Lattice& lattice, const glm::dmat3x2& places)
    {
        const glm::dmat3x2 corners = places * m_onFace;
        const glm::dvec2 scale = lattice.perTexel * (1.0 / m_stride);
        const glm::dmat3x2 samples(corners[0] * scale, corners[1] * scale, corners[2] * scale);
        if (isEmptyCell(samples) && !isOnBorder(m_onFace, 0) && !isOnBorder(m_onFace, 1) && !isOnBorder(m_onFace, 2))
            return {};
        m_heights.emplace();
        for (int k = 0; k < 3; ++k)
            (*m_heights)[k] = m_relief.heightFor(m_relief.projection.sample(lattice.chart, corners[k]));
        static const PiecePart whole;
        const Drawn drawn{whole, lattice, TexelTriangle(samples), TexelTriangle::snap};
        m_gradient = *m_heights * glm::dmat2x3(drawn.triangle.weightsPer({1, 0}), drawn.triangle.weightsPer({0, 1}));
        scanDrawn(drawn);
        return triangleError();
    }

private:
    struct Worst {
        double error = 0;
        /// Of the sub-triangle's corners.
        glm::dvec3 weights{0.5, 0.5, 0};
        /// If the chart bends: the texel, and how those weights change along a row and down a column.
        HeightProjection::Place texel;
        glm::dmat2x3 perTexel{0};
    };

    [[nodiscard]] TriangleError triangleError() const
    {
        // No flip can take an edge of the face away, so a point beside one would only leave a sliver along it.
        const Worst& chosen = m_worstOnBorder.error >= 0.75 * m_worst.error ? m_worstOnBorder : m_worst;
        return {float(std::max(m_worst.error, m_worstOnBorder.error)), placeOf(chosen)};
    }

    /// A part as one lattice sees it.
    struct Drawn {
        const PiecePart& part;
        Lattice lattice;
        TexelTriangle triangle;
        /// How far outside the triangle a sample may be, and belong to it.
        double margin;
        /// Nothing outside these rows and columns is looked at.
        glm::i64vec2 first{INT64_MIN};
        glm::i64vec2 last{INT64_MAX};
    };

    void scanStamp(const PlacedStamp& stamp, const PiecePart& whole)
    {
        const double perTexel = (std::floor(stamp.texel() / Relief::longestStep) + 1) / m_stride;
        const glm::dmat3x2 corners = *stamp.placesOn(m_subTriangle.face) * m_onFace * perTexel;
        scanDrawn({whole,
                   {},
                   TexelTriangle(corners),
                   TexelTriangle::snap,
                   glm::i64vec2(std::int64_t(-perTexel) - 1),
                   glm::dvec2(stamp.map().size) * perTexel + 1.0});
    }

    [[nodiscard]] bool bends(int chart) const
    {
        return chart == HeightProjection::Round || (chart < HeightProjection::Round && m_relief.surface.isCurved());
    }

    /// In the round chart, on the same turn as `near`.
    [[nodiscard]] glm::dvec2 placeNear(int chart, const RestPoint& restPoint, const glm::dvec2& near) const
    {
        glm::dvec2 place = m_relief.projection.placeIn(chart, restPoint);
        if (chart == HeightProjection::Round)
            place.x = near.x + std::remainder(place.x - near.x, m_relief.projection.circumference());
        return place;
    }

    [[nodiscard]] glm::dmat3x2 cornersIn(const Lattice& lattice, const PiecePart& part) const
    {
        glm::dmat3x2 corners;
        if (lattice.chart == HeightProjection::NoChart) {
            const glm::dmat3 face = m_relief.surface[m_subTriangle.face].corners;
            const glm::dvec3 along = glm::normalize(face[1] - face[0]);
            const glm::dvec3 across = glm::normalize(glm::cross(glm::cross(along, face[2] - face[0]), along));
            return glm::transpose(glm::dmat2x3(along, across)) * face * m_onFace * part.corners / lattice.step;
        }
        corners[0] = m_relief.projection.placeIn(lattice.chart, part.restPoints[0]);
        for (int k = 1; k < 3; ++k)
            corners[k] = placeNear(lattice.chart, part.restPoints[k], corners[0]);
        for (int k = 0; k < 3; ++k)
            corners[k] *= lattice.perTexel;
        return corners;
    }

    [[nodiscard]] const RestPoint& middleOf(const PiecePart& part, int edge) const
    {
        if (!part.middles)
            part.middles = m_relief.surface.atEach(m_subTriangle.face, m_onFace * middlesOf(part.corners));
        return (*part.middles)[edge];
    }

    /// In texels, as wide as they are on the surface.
    [[nodiscard]] double bendOf(const Lattice& lattice, const PiecePart& part, const glm::dmat3x2& corners) const
    {
        double bend = 0;
        for (int edge = 0; edge < 3; ++edge) {
            const RestPoint& middle = middleOf(part, edge);
            const glm::dvec2 straight = (corners[edge] + corners[(edge + 1) % 3]) / (2.0 * lattice.perTexel);
            glm::dvec2 off = placeNear(lattice.chart, middle, straight) - straight;
            if (lattice.chart == HeightProjection::Round)
                off.x *= std::min(1.0, m_relief.projection.narrowingAt(middle.position));
            bend = std::max(bend, glm::length(off));
        }
        return bend;
    }

    [[nodiscard]] bool goesRoundAxis(const Lattice& lattice, const glm::dmat3x2& corners) const
    {
        const auto [least, most] = std::minmax({corners[0].x, corners[1].x, corners[2].x});
        return lattice.chart == HeightProjection::Round &&
               most - least > m_relief.projection.circumference() * lattice.perTexel.x / 4;
    }

    /// Returns false if its longest edge is shorter than that.
    bool scanHalves(const PiecePart& part, double shortest)
    {
        const glm::dmat3 flat = glm::dmat3(m_relief.surface[m_subTriangle.face].corners) * m_onFace * part.corners;
        const glm::vec3 lengths(glm::distance(flat[0], flat[1]), glm::distance(flat[1], flat[2]),
                                glm::distance(flat[2], flat[0]));
        const int edge = indexOfLargest(lengths);
        if (!(lengths[edge] > shortest))
            return false;
        const RestPoint& middle = middleOf(part, edge);
        for (const int replaced : {edge, (edge + 1) % 3}) {
            PiecePart half{part.corners, part.restPoints};
            half.corners[replaced] = (part.corners[edge] + part.corners[(edge + 1) % 3]) / 2.0;
            half.restPoints[replaced] = middle;
            scanPart(half);
        }
        return true;
    }

    /// Whether the normals at its corners tell which charts count anywhere on it.
    [[nodiscard]] bool turnsLittle(const PiecePart& part) const
    {
        const auto& [a, b, c] = part.restPoints;
        return std::min({glm::dot(a.normal, b.normal), glm::dot(b.normal, c.normal), glm::dot(c.normal, a.normal)}) >
               HeightProjection::nearCosine;
    }

    void scanPart(const PiecePart& part)
    {
        const HeightProjection& projection = m_relief.projection;
        const int only = projection.onlyChartOf(m_subTriangle.face);
        const bool blends = only == HeightProjection::NoChart;
        if (blends && !m_isGlance && !turnsLittle(part) && scanHalves(part, 2 * Relief::longestStep))
            return;
        HeightProjection::Charts charts = blends ? 0U : 1U << only;
        for (int k = 0; blends && k < 3; ++k)
            charts |= projection.chartsNear(part.restPoints[k].normal);
        for (int chart = 0; chart < HeightProjection::ChartCount; ++chart) {
            if (!charts[chart])
                continue;
            const Lattice lattice = latticeFor(m_relief, m_subTriangle.face, chart);
            const glm::dmat3x2 corners = cornersIn(lattice, part);
            const double bend = bends(lattice.chart) ? bendOf(lattice, part, corners) / m_stride : 0;
            const double finest = std::max(lattice.perTexel.x, lattice.perTexel.y);
            const double allowed = std::min(m_isGlance ? 0.5 : allowedBend, (m_isGlance ? 1 : 0.25) / finest);
            const bool isAtPole = goesRoundAxis(lattice, corners);
            if ((bend > allowed || isAtPole) && scanHalves(part, 2 * lattice.step * m_stride))
                return;
            if (!isAtPole)
                scanDrawn({part, lattice, TexelTriangle(corners / double(m_stride)),
                           TexelTriangle::snap + (m_isGlance ? 0 : std::min(bend, allowed) * finest)});
        }
    }

    void scanDrawn(const Drawn& drawn)
    {
        const bool takesRuns = m_heights && m_stride == 1 && drawn.lattice.perTexel == glm::dvec2(1);
        const TexelTriangle::Range rows = drawn.triangle.rows(drawn.margin);
        for (std::int64_t y = std::max(rows.first, drawn.first.y); y <= std::min(rows.last, drawn.last.y); ++y) {
            if (++m_rows % 64 == 0 && m_job.stop.stop_requested())
                checkpoint(m_job, 0);
            const TexelTriangle::Range all = drawn.triangle.columns(y, -drawn.margin);
            if (all.first > all.last)
                continue;
            const TexelTriangle::Range inner =
                takesRuns ? drawn.triangle.columns(y, TexelTriangle::snap) : TexelTriangle::Range{1, 0};
            if (inner.first > inner.last) {
                scanSingly(drawn, y, all);
                continue;
            }
            scanSingly(drawn, y, {all.first, inner.first - 1});
            scanRun(drawn, y, inner);
            scanSingly(drawn, y, {inner.last + 1, all.last});
        }
        const glm::dmat3 onFace = m_heights ? m_onFace : m_onFace * drawn.part.corners;
        for (int edge = 0; edge < 3; ++edge) {
            if (isOnBorder(onFace, edge))
                scanBorder(drawn, edge);
        }
    }

    void scanSingly(const Drawn& drawn, std::int64_t y, const TexelTriangle::Range& columns)
    {
        for (std::int64_t x = std::max(columns.first, drawn.first.x); x <= std::min(columns.last, drawn.last.x); ++x) {
            if (const auto weights = drawn.triangle.snappedWeightsAt({x, y}))
                look(drawn, {x, y}, *weights, m_worst);
        }
    }

    /// Where the relief is plain, this is all the work: a row of the image against a straight line.
    void scanRun(const Drawn& drawn, std::int64_t y, const TexelTriangle::Range& columns)
    {
        const double perValue = m_relief.heightFor(1) - m_relief.heightFor(0);
        const double slope = m_gradient.x;
        double flat = m_heights->x - m_relief.heightFor(0) +
                      glm::dot(m_gradient, glm::dvec2(columns.first, y) - drawn.triangle.corner(0));
        double worst = m_worst.error;
        std::optional<std::int64_t> worstColumn;
        for (std::int64_t x = columns.first; x <= columns.last;) {
            const std::span<const float> run = m_relief.projection.runAt(drawn.lattice.chart, x, y);
            for (const float value : run.first(std::min(run.size(), std::size_t(columns.last + 1 - x)))) {
                if (const double error = std::abs(value * perValue - flat); error > worst) [[unlikely]] {
                    worst = error;
                    worstColumn = x;
                }
                flat += slope;
                ++x;
            }
        }
        if (worstColumn) {
            m_worst.error = worst;
            m_worst.weights = drawn.triangle.weightsAt({*worstColumn, y});
        }
    }

    /// No texel's centre need lie on an edge of the face, and it would then never be cut.
    void scanBorder(const Drawn& drawn, int edge)
    {
        const glm::dvec2 start = drawn.triangle.corner(edge);
        const glm::dvec2 along = drawn.triangle.corner((edge + 1) % 3) - start;
        const int axis = std::abs(along.x) >= std::abs(along.y) ? 0 : 1;
        const auto [low, high] = std::minmax({start[axis], start[axis] + along[axis]});
        const TexelTriangle::Range lines = TexelTriangle::wholeNumbersBetween(low, high);
        for (std::int64_t line = std::max(lines.first, drawn.first[axis]);
             line <= std::min(lines.last, drawn.last[axis]) && low < high; ++line) {
            const glm::dvec2 crossing = start + along * ((double(line) - start[axis]) / along[axis]);
            if (const auto weights = drawn.triangle.weightsOnEdge(edge, crossing))
                look(drawn, crossing, *weights, m_worstOnBorder);
        }
    }

    [[nodiscard]] double errorAt(const PiecePart& part, const glm::dvec3& inPart,
                                 const HeightProjection::Place& texel) const
    {
        if (m_heights)
            return std::abs(m_relief.heightFor(m_relief.projection.sample(texel.chart, texel.at)) -
                            glm::dot(*m_heights, inPart));
        const glm::dvec3 inSubTriangle = part.corners * inPart;
        const glm::dvec3 onFace = m_onFace * inSubTriangle;
        const auto& [a, b, c] = part.restPoints;
        const RestPoint restPoint{glm::dmat3(a.position, b.position, c.position) * inPart,
                                  m_relief.surface.normalAt(m_subTriangle.face, onFace),
                                  glm::dmat3x2(a.texCoord, b.texCoord, c.texCoord) * inPart};
        return glm::distance(m_relief.offsetAt(m_subTriangle.face, onFace, restPoint, texel),
                             m_offsets * inSubTriangle);
    }

    /// `inPart` are the weights of that sample.
    void look(const Drawn& drawn, const glm::dvec2& sample, const glm::dvec3& inPart, Worst& worst) const
    {
        const glm::dvec3 inSubTriangle = drawn.part.corners * inPart;
        const glm::dvec2 perTexel = drawn.lattice.perTexel / double(m_stride);
        const HeightProjection::Place texel{drawn.lattice.chart, sample / perTexel};
        double error = errorAt(drawn.part, inPart, texel);
        // A pattern ties all over. Taking the first would peel it off row by row, and scan the rest each time.
        if (m_isGlance)
            error *= 0.9 + 0.3 * std::min({inSubTriangle.x, inSubTriangle.y, inSubTriangle.z});
        if (error <= worst.error)
            return;
        worst = {error, inSubTriangle};
        if (bends(texel.chart)) {
            worst.texel = texel;
            worst.perTexel = drawn.part.corners * glm::dmat2x3(drawn.triangle.weightsPer({perTexel.x, 0}),
                                                               drawn.triangle.weightsPer({0, perTexel.y}));
        }
    }

    /// One step of Newton's method puts it on the very texel, where a vertex has that one's height.
    [[nodiscard]] glm::dvec3 placeOf(const Worst& worst) const
    {
        if (worst.texel.chart == HeightProjection::NoChart)
            return worst.weights;
        const RestPoint restPoint = m_relief.restPointAt(m_subTriangle.face, m_onFace * worst.weights);
        const glm::dvec3 step =
            worst.perTexel * (worst.texel.at - placeNear(worst.texel.chart, restPoint, worst.texel.at));
        return glm::all(glm::lessThan(glm::abs(step), worst.weights / 2.0)) ? worst.weights + step : worst.weights;
    }

    const Relief& m_relief;
    const SubTriangle& m_subTriangle;
    bool m_isGlance;
    int m_stride;
    const JobControl& m_job;
    /// Of the sub-triangle's corners.
    glm::dmat3 m_onFace;
    glm::dmat3 m_offsets{0};
    /// In place of those, if the sub-triangle is plain.
    std::optional<glm::dvec3> m_heights;
    /// Of those, along a row and down a column.
    glm::dvec2 m_gradient{0};
    std::uint64_t m_rows = 0;
    Worst m_worst;
    Worst m_worstOnBorder;
};

/// `places` are the face's corners in the lattice's chart.
double countOnFace(const Relief& relief, std::size_t face, const Lattice& lattice, const glm::dmat3x2& places)
{
    if (lattice.chart != HeightProjection::Uv) {
        const bool hasChart = !relief.projection.usesTexCoords(face);
        const double step = std::min(hasChart ? relief.projection.usualTexelSize() : 1, Relief::longestStep);
        return relief.surface[face].area / (step * step);
    }
    const glm::dmat2 edges((places[1] - places[0]) * lattice.perTexel, (places[2] - places[0]) * lattice.perTexel);
    // A long thin triangle costs its rows. One that is very far out could not be told from its neighbours.
    return std::abs(glm::determinant(edges)) / 2 + glm::length(edges[0]) + glm::length(edges[1]) +
           glm::length(places[0]) * 1e-6;
}

} // namespace

TexelScanner::TexelScanner(const Relief& relief, const JobControl& job)
    : m_relief(relief), m_job(withoutProgress(job)), m_faces(relief.surface.size(), Face())
{
    const auto prepareFace = [&](std::size_t index) {
        if (relief.surface[index].area == 0)
            return;
        Face& face = m_faces[index];
        if (const int chart = relief.projection.onlyChartOf(index); chart != HeightProjection::NoChart) {
            face.lattice = latticeFor(relief, index, chart);
            for (int k = 0; k < 3; ++k)
                face.places[k] = relief.projection.placeIn(chart, relief.surface.flatAt(index, weightsAlong(k, 0)));
        }
        const ReliefLayout& layout = relief.layout;
        if (layout.pattern && layout.pattern->activeFaces()[index])
            face.samples = countOnFace(relief, index, face.lattice, face.places);
        for (const PlacedStamp& stamp : layout.stamps) {
            const double step = std::min(stamp.texel(), Relief::longestStep);
            const double area = stamp.width() * stamp.texel() * stamp.map().size.y;
            if (stamp.reaches({std::uint32_t(index), faceCorners}))
                face.samples += std::min<double>(relief.surface[index].area, area) / (step * step);
        }
    };
    parallelForEach(m_faces.size(), m_job, prepareFace, 4096);
}

TriangleError TexelScanner::scan(const SubTriangle& subTriangle, int glance) const
{
    const Face& face = m_faces[subTriangle.face];
    if (face.samples == 0)
        return {};
    TexelScan scan(m_relief, subTriangle, glance, m_job);
    return face.lattice.chart != HeightProjection::NoChart && m_relief.isPlainOver(subTriangle)
               ? scan.runPlain(face.lattice, face.places)
               : scan.run();
}

bool TexelScanner::isSlowToScan(const SubTriangle& subTriangle) const
{
    const int chart = m_relief.projection.onlyChartOf(subTriangle.face);
    return chart != HeightProjection::Uv && (chart >= HeightProjection::Round || m_relief.surface.isCurved());
}

double TexelScanner::countSamples(const SubTriangle& subTriangle) const
{
    const auto& [a, b, c] = subTriangle.corners;
    return std::abs(glm::determinant(glm::dmat2(b - a, c - a))) * m_faces[subTriangle.face].samples;
}

} // namespace tessera::inline subdivision
