// Each face starts as a chart. Neighbours are then merged, small and alike ones first and those that a crease parts
// last. A merge stands if the two can be flattened together with little stretch, into a shape that packs well.

#include "unwrap/charts.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/normals.h"
#include "unwrap/flattening.h"

#include <map>
#include <queue>
#include <utility>

namespace tessera::inline unwrapping {
namespace {

constexpr double mostMeanStretch = 1.015;
constexpr double mostStretch = 2;

class ChartMerger {
public:
    explicit ChartMerger(const CutSurface& surface);

    void mergeAll(const JobControl& job);
    void mergeBeyondOddShapes(const JobControl& job);
    Charts finish(const JobControl& job);

private:
    /// All the edges between two charts.
    struct Contact {
        double length = 0;
        double sharpLength = 0;
        double visibleLength = 0;
        bool isHard = false;
        int failures = 0;

        void add(const Contact& other)
        {
            length += other.length;
            sharpLength += other.sharpLength;
            visibleLength += other.visibleLength;
            isHard |= other.isHard;
            failures = std::max(failures, other.failures);
        }
    };
    struct Chart {
        std::vector<Index> faces;
        double area = 0;
        /// The sum over the faces, by area.
        glm::dvec3 normal{0};
        std::map<Index, Contact> contacts;
        Index version = 0;
    };
    struct Offer {
        double cost;
        std::array<Index, 2> charts;
        std::array<Index, 2> versions;

        auto operator<=>(const Offer&) const = default;
    };

    void offer(Index a, Index b);
    [[nodiscard]] std::vector<Index> halfEdgesBetween(Index from, Index to) const;
    [[nodiscard]] std::vector<Index> longestRunOf(std::span<const Index> halfEdges) const;
    [[nodiscard]] Flattening flatten(std::span<const Index> faces, std::size_t firstMoved, std::span<const Index> seam);
    [[nodiscard]] bool packsWell(const Outline& outline) const;
    [[nodiscard]] bool settle(Flattening& flat) const;
    bool tryJoining(Index kept, Index gone, std::span<const Index> seam);
    void store(std::span<const Index> faces, const Flattening& flat);
    void merge(Index kept, Index gone);
    void shortenToFit(Flattening& flat) const;

    const CutSurface& m_surface;
    std::vector<FlatTriangle> m_shapes;
    double m_area = 0;
    std::vector<Chart> m_charts;
    Charts m_result;
    /// For each half-edge: whether its two faces share it in the plane.
    std::vector<bool> m_isJoined;
    /// For each face, its number in the last flattening that had it.
    Buffer<Index> m_numbers;
    bool m_allowsOddShapes = false;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> m_offers;
};

ChartMerger::ChartMerger(const CutSurface& surface)
    : m_surface(surface), m_charts(surface.triangles.size()), m_result{.ofFaces = identityMap(m_charts.size())},
      m_isJoined(surface.halfEdges.size()), m_numbers(m_charts.size())
{
    for (Index face = 0; face < m_charts.size(); ++face) {
        const FlatTriangle& shape = m_shapes.emplace_back(surface.cornersOf(face));
        std::ranges::copy(shape.corners, std::back_inserter(m_result.places));
        m_area += shape.area;
        m_charts[face] = {{face}, shape.area, areaNormal(surface.positions, surface.triangles[face]) / 2.0};
        for (const CutSurface::HalfEdge& edge : std::span(surface.halfEdges).subspan(std::size_t{3} * face, 3)) {
            if (edge.twin != noTwin)
                m_charts[face].contacts[edge.twin / 3].add({edge.length,
                                                            edge.fold > glm::radians(60.0F) ? edge.length : 0,
                                                            edge.length * edge.visibility, edge.isHard});
        }
    }
}

void ChartMerger::mergeAll(const JobControl& job)
{
    for (Index chart = 0; chart < m_charts.size(); ++chart) {
        for (auto& [other, contact] : m_charts[chart].contacts) {
            contact.failures = 0;
            if (other < chart)
                offer(other, chart);
        }
    }
    for (std::size_t merges = 0; !m_offers.empty();) {
        const auto [cost, charts, versions] = m_offers.top();
        m_offers.pop();
        if (versions != std::array{m_charts[charts[0]].version, m_charts[charts[1]].version})
            continue;
        // Each halving of the count takes about as long.
        checkpoint(job, std::min(1.0, std::log2(double(m_charts.size()) / double(m_charts.size() - merges)) / 10));
        const bool keepsFirst = m_charts[charts[0]].faces.size() >= m_charts[charts[1]].faces.size();
        const Index kept = charts[keepsFirst ? 0 : 1];
        const Index gone = charts[keepsFirst ? 1 : 0];
        const std::vector<Index> all = halfEdgesBetween(gone, kept);
        const std::vector<Index> longest = longestRunOf(all);
        // Where they meet twice, they make a flat ring, or else a tube that has to stay cut.
        if (tryJoining(kept, gone, all) || (longest.size() < all.size() && tryJoining(kept, gone, longest))) {
            merge(kept, gone);
            ++merges;
        } else {
            m_charts[gone].contacts[kept].failures = ++m_charts[kept].contacts[gone].failures;
        }
    }
}

/// The way to a rectangle, such as a whole wall, may lead through shapes that pack badly. Merges that end in one of
/// those are undone.
void ChartMerger::mergeBeyondOddShapes(const JobControl& job)
{
    const Charts before = m_result;
    const std::vector<bool> wasJoined = m_isJoined;
    m_allowsOddShapes = true;
    mergeAll(job);
    for (const Chart& chart : m_charts) {
        if (chart.faces.empty() || packsWell(flatten(chart.faces, chart.faces.size(), {}).outline()))
            continue;
        for (const Index face : chart.faces) {
            m_result.ofFaces[face] = before.ofFaces[face];
            for (Index corner = 3 * face; corner < 3 * face + 3; ++corner) {
                m_result.places[corner] = before.places[corner];
                m_isJoined[corner] = wasJoined[corner];
            }
        }
    }
}

void ChartMerger::offer(Index a, Index b)
{
    // Beyond this, a merge takes longer than it is worth.
    constexpr std::size_t mostFaces = 20'000;
    constexpr int mostFailures = 3;
    const Chart& first = m_charts[a];
    const Chart& second = m_charts[b];
    const Contact& contact = first.contacts.at(b);
    const bool isCrease =
        contact.sharpLength > 0.8 * contact.length && std::min(first.area, second.area) > 5e-4 * m_area;
    // Only a surface that hardly curves can make a large rectangle.
    const bool curves =
        m_allowsOddShapes && glm::length(first.normal + second.normal) < 0.8 * (first.area + second.area);
    if (contact.isHard || isCrease || curves || contact.failures >= mostFailures ||
        first.faces.size() + second.faces.size() > mostFaces)
        return;
    const glm::dvec3 apart = first.normal / first.area - second.normal / second.area;
    const double cost = first.area * second.area / (first.area + second.area) * (glm::dot(apart, apart) + 0.5) /
                        (contact.visibleLength + 1e-12);
    m_offers.push({std::ldexp(cost, contact.failures), {a, b}, {first.version, second.version}});
}

std::vector<Index> ChartMerger::halfEdgesBetween(Index from, Index to) const
{
    std::vector<Index> found;
    for (const Index face : m_charts[from].faces) {
        for (Index halfEdge = 3 * face; halfEdge < 3 * face + 3; ++halfEdge) {
            if (const Index twin = m_surface.halfEdges[halfEdge].twin;
                twin != noTwin && m_result.ofFaces[twin / 3] == to)
                found.push_back(halfEdge);
        }
    }
    return found;
}

/// The longest path among them that is unbroken in both charts.
std::vector<Index> ChartMerger::longestRunOf(std::span<const Index> halfEdges) const
{
    const auto keyOf = [&](std::size_t own, std::size_t other) {
        return std::array{m_result.places[own].x, m_result.places[own].y, m_result.places[other].x,
                          m_result.places[other].y};
    };
    std::map<std::array<double, 4>, std::size_t> starts;
    for (std::size_t index = 0; index < halfEdges.size(); ++index)
        starts[keyOf(halfEdges[index], nextHalfEdge(m_surface.halfEdges[halfEdges[index]].twin))] = index;
    DisjointSets runs(halfEdges.size());
    for (std::size_t index = 0; index < halfEdges.size(); ++index) {
        if (const auto next =
                starts.find(keyOf(nextHalfEdge(halfEdges[index]), m_surface.halfEdges[halfEdges[index]].twin));
            next != starts.end())
            runs.join(index, next->second);
    }
    std::vector<double> lengths(halfEdges.size());
    for (std::size_t index = 0; index < halfEdges.size(); ++index) {
        const CutSurface::HalfEdge& edge = m_surface.halfEdges[halfEdges[index]];
        lengths[runs.leader(index)] += edge.length * edge.visibility + 1e-12;
    }
    const auto best = Index(std::ranges::max_element(lengths) - lengths.begin());
    std::vector<Index> run;
    for (std::size_t index = 0; index < halfEdges.size(); ++index) {
        if (runs.leader(index) == best)
            run.push_back(halfEdges[index]);
    }
    return run;
}

/// The faces from `firstMoved` on are turned and moved to meet the others at their half-edges in `seam`.
Flattening ChartMerger::flatten(std::span<const Index> faces, std::size_t firstMoved, std::span<const Index> seam)
{
    const Buffer<glm::dvec2>& places = m_result.places;
    glm::dvec2 from(0);
    glm::dvec2 to(0);
    glm::dvec2 turn(1e-300, 0);
    const auto forEachPair = [&](const auto& visit) {
        for (const Index halfEdge : seam) {
            const Index twin = m_surface.halfEdges[halfEdge].twin;
            visit(places[halfEdge], places[nextHalfEdge(twin)]);
            visit(places[nextHalfEdge(halfEdge)], places[twin]);
        }
    };
    forEachPair([&](const glm::dvec2& own, const glm::dvec2& other) {
        from += own / double(2 * seam.size());
        to += other / double(2 * seam.size());
    });
    forEachPair([&](const glm::dvec2& own, const glm::dvec2& other) { turn += inFrameOf(other - to, own - from); });
    turn = glm::length(turn) > 0 ? glm::normalize(turn) : glm::dvec2(1, 0);

    for (Index number = 0; number < faces.size(); ++number)
        m_numbers[faces[number]] = number;
    DisjointSets vertices(3 * faces.size());
    const auto halfEdgeOf = [&](std::size_t corner) { return 3 * std::size_t{faces[corner / 3]} + corner % 3; };
    for (std::size_t corner = 0; corner < 3 * faces.size(); ++corner) {
        if (const Index twin = m_surface.halfEdges[halfEdgeOf(corner)].twin; m_isJoined[halfEdgeOf(corner)])
            vertices.join(corner, 3 * m_numbers[twin / 3] + (twin + 1) % 3);
    }
    Flattening flat{.faces = std::vector<Flattening::Face>(faces.size())};
    std::vector<Index> numbers(3 * faces.size(), noTwin);
    std::vector<double> counts;
    for (std::size_t corner = 0; corner < numbers.size(); ++corner) {
        Index& vertex = numbers[vertices.leader(corner)];
        if (vertex == noTwin) {
            vertex = Index(counts.size());
            counts.push_back(0);
            flat.places.emplace_back(0);
        }
        const glm::dvec2& own = places[halfEdgeOf(corner)];
        flat.places[vertex] +=
            ((corner / 3 < firstMoved ? own : to + inFrameOf(turn, own - from)) - flat.places[vertex]) /
            ++counts[vertex];
        flat.faces[corner / 3].vertices[int(corner % 3)] = vertex;
        flat.faces[corner / 3].shape = &m_shapes[faces[corner / 3]];
    }
    for (std::size_t corner = 0; corner < numbers.size(); ++corner) {
        const glm::uvec3& own = flat.faces[corner / 3].vertices;
        if (!m_isJoined[halfEdgeOf(corner)])
            flat.border.emplace_back(own[int(corner % 3)], own[int((corner + 1) % 3)]);
    }
    return flat;
}

/// The larger it is, the more like a rectangle it must be.
bool ChartMerger::packsWell(const Outline& outline) const
{
    const double area = areaOf(outline);
    if (area < 0.001 * m_area && outline.size() < 16 &&
        glm::length(boxAround(outline, {1, 0}).size()) < std::sqrt(m_area) / 2)
        return true;
    const glm::dvec2 size = tightestBoxAround(outline).size();
    const double wasted = (size.x * size.y - area) / m_area;
    return std::max(size.x, size.y) < (wasted < 0.01 ? 1.1 : 0.55) * std::sqrt(m_area) && wasted < 0.018;
}

/// Relaxes it as far as it needs, and returns whether it will do.
bool ChartMerger::settle(Flattening& flat) const
{
    constexpr int mostSteps = 6;
    Flattening::Stretch stretch = flat.stretch();
    const auto isWithin = [&](double share) {
        return stretch.mean - 1 <= share * (mostMeanStretch - 1) && stretch.worst - 1 <= share * (mostStretch - 1);
    };
    if (flat.border.empty())
        return false;
    if (!isWithin(0.25)) {
        flat.relax([&](int step) {
            stretch = flat.stretch();
            return isWithin(0.8) || step == mostSteps || stretch.mean - 1 > (1 + 3.0 / step) * (mostMeanStretch - 1);
        });
    }
    if (!isWithin(1))
        return false;
    const Outline outline = flat.outline();
    return (m_allowsOddShapes || packsWell(outline)) && !crossesItself(outline);
}

bool ChartMerger::tryJoining(Index kept, Index gone, std::span<const Index> seam)
{
    const auto setJoined = [&](bool isJoined) {
        for (const Index halfEdge : seam)
            m_isJoined[halfEdge] = m_isJoined[m_surface.halfEdges[halfEdge].twin] = isJoined;
    };
    std::vector<Index> faces = m_charts[kept].faces;
    faces.insert(faces.end(), m_charts[gone].faces.begin(), m_charts[gone].faces.end());
    setJoined(true);
    Flattening flat = flatten(faces, m_charts[kept].faces.size(), seam);
    if (!settle(flat)) {
        setJoined(false);
        return false;
    }
    store(faces, flat);
    return true;
}

void ChartMerger::store(std::span<const Index> faces, const Flattening& flat)
{
    for (std::size_t corner = 0; corner < 3 * faces.size(); ++corner)
        m_result.places[3 * std::size_t{faces[corner / 3]} + corner % 3] =
            flat.places[flat.faces[corner / 3].vertices[int(corner % 3)]];
}

void ChartMerger::merge(Index kept, Index gone)
{
    Chart& whole = m_charts[kept];
    const Chart part = std::exchange(m_charts[gone], {.version = noTwin});
    for (const Index face : part.faces) {
        m_result.ofFaces[face] = kept;
        whole.faces.push_back(face);
    }
    whole.area += part.area;
    whole.normal += part.normal;
    ++whole.version;
    for (const auto& [other, contact] : part.contacts) {
        m_charts[other].contacts.erase(gone);
        if (other == kept)
            continue;
        whole.contacts[other].add(contact);
        m_charts[other].contacts[kept].add(contact);
    }
    for (const auto& [other, contact] : whole.contacts)
        offer(kept, other);
}

/// Faces that are longer than a full atlas is wide, as on a pole, would make all the others smaller too.
void ChartMerger::shortenToFit(Flattening& flat) const
{
    const TurnedBox box = tightestBoxAround(flat.outline());
    const glm::dvec2 factors = glm::clamp(1.15 * std::sqrt(m_area) / box.size(), 1 / mostStretch, 1.0);
    for (glm::dvec2& place : flat.places)
        place = inFrameOf(box.axis, place) * factors;
}

Charts ChartMerger::finish(const JobControl& job)
{
    m_charts.assign(m_charts.size(), {});
    for (Index face = 0; face < m_charts.size(); ++face) {
        m_charts[m_result.ofFaces[face]].faces.push_back(face);
        m_charts[m_result.ofFaces[face]].area += m_shapes[face].area;
    }
    for (const Chart& chart : m_charts) {
        if (chart.faces.empty())
            continue;
        checkpoint(job, 0);
        Flattening flat = flatten(chart.faces, chart.faces.size(), {});
        if (const Flattening::Stretch before = flat.stretch(); before.mean > 1.0001) {
            Flattening relaxed = flat;
            relaxed.relax([](int step) { return step == 10; });
            if (const Flattening::Stretch after = relaxed.stretch();
                after.mean < before.mean && after.worst <= mostStretch && !crossesItself(relaxed.outline()))
                flat = std::move(relaxed);
        }
        const double scale = std::sqrt(chart.area / areaOf(flat.outline()));
        for (glm::dvec2& place : flat.places)
            place *= scale;
        shortenToFit(flat);
        store(chart.faces, flat);
        for (const Index face : chart.faces)
            m_result.ofFaces[face] = Index(m_result.outlines.size());
        m_result.outlines.push_back(flat.outline());
    }
    return std::move(m_result);
}

} // namespace

Charts findCharts(const CutSurface& surface, const JobControl& job)
{
    ChartMerger merger(surface);
    merger.mergeAll(job);
    merger.mergeBeyondOddShapes(withoutProgress(job));
    return merger.finish(withoutProgress(job));
}

} // namespace tessera::inline unwrapping
