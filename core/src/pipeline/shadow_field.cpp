#include "pipeline/shadow_field.h"

#include "base/parallel.h"

#include <queue>

namespace tessera::inline pipeline {
namespace {

/// As fractions of the model's diagonal. A cell above the first is halved whatever it shows, as a small shadow could
/// lie between its samples.
constexpr float longestUnseen = 1.0F / 24;
constexpr float shortestEdge = 1.0F / 400;

ShadowField::Sample trace(const ShadowProbe& probe, std::uint32_t face, const FacePoint& point)
{
    const std::optional<float> open = probe.openAt(face, point);
    return {open.value_or(1), open.has_value()};
}

bool boxesMeet(const std::array<FacePoint, 3>& a, const std::array<FacePoint, 3>& b)
{
    const auto startsBeforeEnd = [](const auto& first, const auto& second) {
        return glm::all(glm::lessThan(glm::min(glm::min(first[0], first[1]), first[2]),
                                      glm::max(glm::max(second[0], second[1]), second[2])));
    };
    return startsBeforeEnd(a, b) && startsBeforeEnd(b, a);
}

} // namespace

FacePoint ShadowField::Cell::pointAt(int sample) const
{
    return sample < 3 ? subTriangle.corners[sample]
                      : (subTriangle.corners[sample - 3] + subTriangle.corners[(sample - 2) % 3]) / 2.0F;
}

void ShadowField::Cell::fillBuried(float fallback)
{
    glm::vec2 sum(0);
    for (const Sample& sample : samples)
        sum += sample.isVisible ? glm::vec2(sample.open, 1) : glm::vec2(0);
    for (Sample& sample : samples) {
        if (!sample.isVisible)
            sample.open = sum.y > 0 ? sum.x / sum.y : fallback;
    }
}

ShadowField::ShadowField(const BaseFaces& faces, const ShadowProbe& probe, const Goal& goal, const JobControl& job)
    : m_faces(faces), m_diagonal(probe.diagonal()), m_favoursLarge(goal.favoursLarge), m_cells(faces.size())
{
    parallelForEach(
        faces.size(), subJob(job, 0, 0.4),
        [&](std::size_t face) { m_cells[face] = traceFace(std::uint32_t(face), probe); }, 8);

    // The most urgent are halved in waves, each of which is traced in parallel.
    std::priority_queue<std::pair<float, std::uint32_t>> queue;
    std::uint32_t queued = 0;
    for (std::uint64_t splits = 0; splits < goal.mostSplits;) {
        for (; queued < m_cells.size(); ++queued) {
            if (const float urgency = urgencyOf(m_cells[queued], goal.tolerance); urgency > 0)
                queue.emplace(urgency, queued);
        }
        if (queue.empty())
            break;
        const double expected = std::min(double(goal.mostSplits), double(splits + 2 * faces.size()) + 8000);
        checkpoint(job, 0.4 + 0.6 * double(splits) / expected);
        std::vector<std::uint32_t> wave(
            std::min({std::uint64_t{queue.size()}, 64 + splits / 16, goal.mostSplits - splits}));
        for (std::uint32_t& cell : wave) {
            cell = queue.top().second;
            queue.pop();
            m_cells[cell].firstHalf = std::uint32_t(m_cells.size());
            m_cells.resize(m_cells.size() + 2);
        }
        parallelForEach(
            wave.size(), withoutProgress(job), [&](std::size_t index) { split(wave[index], probe); }, 4);
        splits += wave.size();
    }
}

ShadowField::Cell ShadowField::traceFace(std::uint32_t face, const ShadowProbe& probe) const
{
    Cell cell{{face, faceCorners}};
    if (m_faces.isCollapsed(face) || weightOf(lengthsOf(cell.subTriangle)) == 0)
        return cell;
    for (int sample = 0; sample < 6; ++sample)
        cell.samples[sample] = trace(probe, face, cell.pointAt(sample));
    cell.fillBuried(1);
    return cell;
}

/// At the middle of its longest side. Both halves have that as their second corner, and the apex as their third.
void ShadowField::split(std::uint32_t index, const ShadowProbe& probe)
{
    const Cell& cell = m_cells[index];
    const std::uint32_t face = cell.subTriangle.face;
    const int side = indexOfLargest(lengthsOf(cell.subTriangle));
    const int apex = (side + 2) % 3;
    const FacePoint middle = cell.pointAt(3 + side);
    const Sample onCut = trace(probe, face, (middle + cell.pointAt(apex)) / 2.0F);
    for (int half = 0; half < 2; ++half) {
        const int end = (side + half) % 3;
        const int outerSide = half == 0 ? apex : end;
        Cell& made = m_cells[cell.firstHalf + half];
        made.subTriangle = {face, {cell.pointAt(end), middle, cell.pointAt(apex)}};
        made.samples = {cell.samples[end],
                        cell.samples[3 + side],
                        cell.samples[apex],
                        trace(probe, face, made.pointAt(3)),
                        onCut,
                        cell.samples[3 + outerSide]};
        made.fillBuried(cell.samples[3 + side].open);
    }
}

float ShadowField::urgencyOf(const Cell& cell, float tolerance) const
{
    const glm::vec3 lengths = lengthsOf(cell.subTriangle);
    if (std::ranges::none_of(cell.samples, &Sample::isVisible))
        return 0;
    float bend = 0;
    for (int side = 0; side < 3; ++side) {
        const float straight = (cell.samples[side].open + cell.samples[(side + 1) % 3].open) / 2;
        bend = std::max(bend, std::abs(cell.samples[3 + side].open - straight));
    }
    // A sliver's own length hides nothing that its neighbours would not show.
    const float middleSide =
        lengths.x + lengths.y + lengths.z - lengths[indexOfLargest(lengths)] - lengths[indexOfLargest(-lengths)];
    const float size = std::sqrt(middleSide * lengths[indexOfLargest(-lengths)]);
    if (size > longestUnseen)
        return 1 + size;
    return bend * weightOf(lengths) <= tolerance ? 0 : bend * weightOf(lengths) * priorityOf(lengths);
}

glm::vec3 ShadowField::lengthsOf(const SubTriangle& subTriangle) const
{
    const std::array<glm::vec3, 3> flat = m_faces.flatCorners(subTriangle.face);
    const glm::dmat2x3 axes = glm::dmat2x3(flat[1], flat[2]) / m_diagonal;
    glm::vec3 lengths;
    for (int side = 0; side < 3; ++side)
        lengths[side] =
            float(glm::length(axes * glm::dvec2(subTriangle.corners[(side + 1) % 3] - subTriangle.corners[side])));
    return lengths;
}

float ShadowField::weightOf(const glm::vec3& lengths)
{
    return std::clamp(lengths[indexOfLargest(lengths)] / shortestEdge - 1, 0.0F, 1.0F);
}

float ShadowField::priorityOf(const glm::vec3& lengths) const
{
    constexpr float large = 1.0F / 16;
    return m_favoursLarge ? std::min(lengths[indexOfLargest(lengths)] / large, 1.0F) : 1;
}

ShadowField::Sample ShadowField::at(std::uint32_t face, const FacePoint& point) const
{
    const Cell* cell = &m_cells[face];
    while (cell->firstHalf != 0) {
        const Cell* first = &m_cells[cell->firstHalf];
        cell = weightsWithin(first->subTriangle.corners, point).x >= 0 ? first : first + 1;
    }
    const glm::vec3 weights = weightsWithin(cell->subTriangle.corners, point);
    Sample result{0};
    float nearest = -1;
    for (int index = 0; index < 6; ++index) {
        const float own = weights[index % 3];
        const float share = index < 3 ? own * (2 * own - 1) : 4 * own * weights[(index + 1) % 3];
        result.open += share * cell->samples[index].open;
        if (share > nearest) {
            nearest = share;
            result.isVisible = cell->samples[index].isVisible;
        }
    }
    return result;
}

float ShadowField::furthestFrom(const SubTriangle& subTriangle, const glm::vec3& atCorners) const
{
    return furthestIn(m_cells[subTriangle.face], subTriangle, atCorners);
}

float ShadowField::furthestIn(const Cell& cell, const SubTriangle& subTriangle, const glm::vec3& atCorners) const
{
    if (!boxesMeet(cell.subTriangle.corners, subTriangle.corners))
        return 0;
    if (cell.firstHalf != 0)
        return std::max(furthestIn(m_cells[cell.firstHalf], subTriangle, atCorners),
                        furthestIn(m_cells[cell.firstHalf + 1], subTriangle, atCorners));
    float furthest = 0;
    for (int index = 0; index < 6; ++index) {
        const glm::vec3 weights = weightsWithin(subTriangle.corners, cell.pointAt(index));
        if (cell.samples[index].isVisible && glm::all(glm::greaterThanEqual(weights, glm::vec3(0))))
            furthest = std::max(furthest, std::abs(cell.samples[index].open - glm::dot(weights, atCorners)));
    }
    return furthest;
}

} // namespace tessera::inline pipeline
