#include "simplify/patch_error.h"

#include "base/parallel.h"
#include "simplify/edits.h"

#include <algorithm>

namespace tessera::inline simplifying {
namespace {

/// The gradients of a triangle's second and third weights, which are 0 if it has no area.
glm::mat2x3 weightGradients(const glm::mat3& corners)
{
    const glm::dvec3 first = corners[1] - corners[0];
    const glm::dvec3 second = corners[2] - corners[0];
    const glm::dvec3 area = glm::cross(first, second);
    const double squared = glm::dot(area, area);
    if (!(squared > 1e-12 * glm::dot(first, first) * glm::dot(second, second)))
        return glm::mat2x3(0);
    return {glm::cross(second, area) / squared, glm::cross(area, first) / squared};
}

/// A triangle that gives the squared distances of four points at once.
class WideTriangle {
public:
    explicit WideTriangle(const glm::mat3& corners) : m_corners(corners), m_gradients(weightGradients(corners))
    {
        for (int k = 0; k < 3; ++k) {
            m_edges[k] = corners[(k + 1) % 3] - corners[k];
            m_inverseSquares[k] = 1 / std::max(glm::dot(m_edges[k], m_edges[k]), 1e-30F);
        }
        m_hasArea = m_gradients[0] != glm::vec3(0);
        m_normal =
            m_hasArea ? glm::normalize(glm::cross(glm::dvec3(m_edges[0]), glm::dvec3(m_edges[1]))) : glm::dvec3(0);
    }

    [[nodiscard]] Four squaredDistances(Four x, Four y, Four z) const
    {
        const Four zero{};
        const auto toEdge = [&](int k) {
            const Four dx = x - m_corners[k].x;
            const Four dy = y - m_corners[k].y;
            const Four dz = z - m_corners[k].z;
            const glm::vec3& edge = m_edges[k];
            const Four along =
                lesser(greater((dx * edge.x + dy * edge.y + dz * edge.z) * m_inverseSquares[k], zero), zero + 1);
            const Four rx = dx - along * edge.x;
            const Four ry = dy - along * edge.y;
            const Four rz = dz - along * edge.z;
            return rx * rx + ry * ry + rz * rz;
        };
        const Four outside = lesser(toEdge(0), lesser(toEdge(1), toEdge(2)));
        if (!m_hasArea)
            return outside;
        const auto along = [&](const glm::vec3& axis) {
            return (x - m_corners[0].x) * axis.x + (y - m_corners[0].y) * axis.y + (z - m_corners[0].z) * axis.z;
        };
        const Four u = along(m_gradients[0]);
        const Four v = along(m_gradients[1]);
        const Four height = along(m_normal);
        return lesser(lesser(u, v), 1 - u - v) >= 0 ? height * height : outside;
    }

private:
    glm::mat3 m_corners;
    glm::mat2x3 m_gradients;
    glm::mat3 m_edges{0};
    glm::vec3 m_inverseSquares{0};
    glm::vec3 m_normal{0};
    bool m_hasArea = false;
};

float fourthPowerOf(float value)
{
    // Far above any that matters, and low enough for sums of its power to fit a float.
    value = std::min(value, 1e6F);
    return value * value * value * value;
}

} // namespace

void PatchError::prepare(const Edit& edit)
{
    m_samples.clear();
    for (const Index face : edit.removed)
        m_all.gather(face, m_samples);
    m_blocks = chunkCount(m_samples.size(), 4);
    m_unit = 0;
    m_nearInput = m_samples.empty() ? m_nearInput : m_all[m_samples[0]].face;
    m_points.clear();
    choosePoses(edit);
    m_values.resize((m_all.channels.size() + 1) * m_blocks);
    for (std::size_t lane = 0; lane < 4 * m_blocks; ++lane) {
        Four* values = &m_values[lane / 4];
        for (const float value : m_all.looksOf(m_samples[std::min(lane, m_samples.size() - 1)])) {
            (*values)[lane % 4] = value;
            values += m_blocks;
        }
    }
}

void PatchError::addPose(std::size_t pose)
{
    const std::size_t first = m_poses.size() * m_blocks;
    m_poses.push_back(pose);
    m_positions.resize(first + m_blocks);
    for (std::size_t lane = 0; lane < 4 * m_blocks; ++lane) {
        const glm::vec3 position = m_all.positionOf(m_samples[std::min(lane, m_samples.size() - 1)], pose);
        Block& block = m_positions[first + lane / 4];
        block.x[lane % 4] = position.x;
        block.y[lane % 4] = position.y;
        block.z[lane % 4] = position.z;
    }
}

/// Most morph targets leave most of a model where it is.
void PatchError::findMovingPoses(const Edit& edit)
{
    const FittingPoses& poses = m_all.poses;
    std::uint64_t moving = 0;
    const auto addFace = [&](const EditableMesh& mesh, const EditFace& face) {
        for (int k = 0; k < 3; ++k)
            moving |= poses.posesThatMove(mesh.vertices[face.vertices[k]].source);
    };
    for (const Index face : edit.removed)
        addFace(m_all.mesh, m_all.mesh.faces[face]);
    for (const Index sample : m_samples)
        addFace(m_all.fine, m_all.inputFaceOf(sample));
    m_movingPoses.clear();
    for (; moving != 0; moving &= moving - 1)
        m_movingPoses.push_back(std::size_t(std::countr_zero(moving)) + 1);
}

/// The rest pose, and those that stretch or squeeze the patch most.
void PatchError::choosePoses(const Edit& edit)
{
    constexpr std::size_t mostPoses = 3;
    constexpr std::size_t mostProbes = 12;
    m_poses.clear();
    addPose(0);
    const FittingPoses& poses = m_all.poses;
    if (poses.size() == 1)
        return;
    findMovingPoses(edit);
    const EditVertex& middle =
        m_all.mesh.vertices[edit.vertex < Edit::newVertex ? edit.vertex : m_all.mesh.faces[edit.removed[0]].vertices.x];
    std::vector<const EditVertex*> probes;
    const auto addProbe = [&](const EditVertex& vertex) {
        if (poses.kindOf(vertex.source) != poses.kindOf(middle.source) && std::ranges::count(probes, &vertex) == 0)
            probes.push_back(&vertex);
    };
    for (const Index face : edit.removed) {
        for (int k = 0; k < 3; ++k)
            addProbe(m_all.mesh.vertices[m_all.mesh.faces[face].vertices[k]]);
    }
    for (std::size_t index = 0; index < m_samples.size(); index += chunkCount(m_samples.size(), mostProbes))
        addProbe(m_all.vertexOf(m_samples[index]));
    // Each probe names the poses in which it is furthest from the middle, and nearest to it.
    std::vector<std::pair<float, std::size_t>> named(2 * probes.size(), {0.0F, 0});
    for (const std::size_t pose : std::span(m_movingPoses).first(probes.empty() ? 0 : m_movingPoses.size())) {
        const glm::vec3 origin = poses.positionOf(middle, pose);
        for (std::size_t probe = 0; probe < probes.size(); ++probe) {
            const float stretch = glm::distance(poses.positionOf(*probes[probe], pose), origin) -
                                  glm::distance(probes[probe]->position, middle.position);
            auto& best = named[2 * probe + (stretch > 0 ? 1 : 0)];
            best = std::max(best, {std::abs(stretch), pose});
        }
    }
    std::ranges::sort(named, std::greater());
    for (const auto& [stretch, pose] : named) {
        if (stretch > 1e-6F && m_poses.size() <= mostPoses && std::ranges::count(m_poses, pose) == 0)
            addPose(pose);
    }
}

/// Those in which the samples are furthest from the added faces, and the middles of those from the input.
void PatchError::addWorstPoses(const Edit& edit)
{
    constexpr std::size_t most = 2;
    std::vector<std::pair<float, std::size_t>> worst;
    for (const std::size_t pose : m_movingPoses) {
        addPose(pose);
        worst.emplace_back(findNearestFaces(m_poses.size() - 1, edit), pose);
        m_poses.pop_back();
    }
    std::ranges::sort(worst, std::greater());
    double furthest = std::max(std::sqrt(worst[0].first), m_negligible);
    worst.resize(std::min(most, worst.size()));
    worst.emplace_back(0, 0);
    const bool isNegligible = !(worst[0].first > m_negligible * m_negligible / 4);
    for (const std::size_t pose : std::span(m_movingPoses).first(isNegligible ? 0 : m_movingPoses.size())) {
        for (std::size_t face = 0; face < edit.added.size(); ++face) {
            const Point middle{face, glm::vec3(1.0F / 3), pose};
            if (const double distance =
                    nearestOnInput(cornersIn(pose, edit.added[face], edit) * middle.weights, middle, edit, furthest)
                        .distance;
                distance > furthest) {
                furthest = distance;
                worst.back().second = pose;
            }
        }
    }
    for (const auto& [squared, pose] : worst) {
        if (std::ranges::count(m_poses, pose) == 0)
            addPose(pose);
    }
}

glm::mat3 PatchError::cornersIn(std::size_t pose, const EditFace& face, const Edit& edit) const
{
    return m_all.poses.cornersOf(m_all.mesh, face, pose, &edit);
}

/// A face's values are extrapolated to each sample, so one across a seam is far off.
void PatchError::compareLooks(const EditFace& face, const glm::mat3& corners, const Edit& edit)
{
    const glm::mat2x3 gradients = weightGradients(corners);
    const int placed = face.cornerOf(edit.vertex);
    const auto origin = placed < 0
                            ? m_wedges.end()
                            : std::ranges::find(m_wedges, face.wedges[placed], &EditableMesh::WedgeOrigin::wedge);
    const Four* values = m_values.data();
    m_looks.assign(m_blocks, Four{});
    for (const Samples::Channel& channel : m_all.channels) {
        const std::size_t slot = channel.slots[face.member];
        glm::vec3 own;
        for (int k = 0; k < 3; ++k)
            own[k] =
                channel.scales[face.member] * (k == placed ? m_all.mesh.valueAt(origin->wedges, origin->weights, slot)
                                                           : m_all.mesh.valueOf(face.wedges[k], slot));
        const glm::vec3 slope = gradients * glm::vec2(own.y - own.x, own.z - own.x);
        for (std::size_t block = 0; block < m_blocks; ++block, ++values) {
            const auto& [x, y, z] = m_positions[block];
            const Four off = (x - corners[0].x) * slope.x + (y - corners[0].y) * slope.y +
                             (z - corners[0].z) * slope.z + (own.x - *values);
            m_looks[block] += off * off;
        }
    }
    const Four worst = Four{} + m_all.worstLook * m_all.worstLook;
    for (std::size_t block = 0; block < m_blocks; ++block)
        m_looks[block] = values[block] == float(face.member) ? lesser(m_looks[block], worst) : worst;
}

/// Returns the largest squared error.
float PatchError::findNearestFaces(std::size_t index, const Edit& edit)
{
    m_least.assign(m_blocks, Four{} + HUGE_VALF);
    m_nearest.assign(m_blocks, Four{});
    const bool hasLooks = index == 0 && (!m_all.channels.empty() || m_all.input.members.size() > 1);
    for (std::size_t face = 0; face < edit.added.size(); ++face) {
        const glm::mat3 corners = cornersIn(m_poses[index], edit.added[face], edit);
        if (hasLooks)
            compareLooks(edit.added[face], corners, edit);
        const WideTriangle triangle(corners);
        const Four number = Four{} + float(face);
        for (std::size_t block = 0; block < m_blocks; ++block) {
            const auto& [x, y, z] = m_positions[index * m_blocks + block];
            const Four squared = triangle.squaredDistances(x, y, z) + (hasLooks ? m_looks[block] : Four{});
            m_nearest[block] = squared < m_least[block] ? number : m_nearest[block];
            m_least[block] = lesser(squared, m_least[block]);
        }
    }
    float largest = 0;
    for (const Four& squared : m_least)
        largest = std::max({largest, squared[0], squared[1], squared[2], squared[3]});
    return largest;
}

void PatchError::addSamples(std::size_t index, const Edit& edit, Score& score)
{
    const float largest = findNearestFaces(index, edit);
    for (std::size_t block = 0; block < m_blocks; ++block)
        m_worst[block] = greater(m_worst[block], m_least[block]);
    score.largest = std::max(score.largest, std::sqrt(largest));
    m_unit = m_unit > 0 ? m_unit : 1 / std::max(largest, 1e-12F);
    for (std::size_t lane = 0; lane < m_samples.size(); ++lane) {
        const float squared = m_least[lane / 4][lane % 4];
        score.sum += fourthPowerOf(squared * m_unit);
        if (!m_wantsResiduals || squared < 0.2F * score.largest * score.largest)
            continue;
        const EditFace& face = edit.added[std::size_t(m_nearest[lane / 4][lane % 4])];
        const Block& block = m_positions[index * m_blocks + lane / 4];
        const glm::dvec3 point(block.x[lane % 4], block.y[lane % 4], block.z[lane % 4]);
        const glm::dmat3 corners = cornersIn(m_poses[index], face, edit);
        const ClosestPoint closest = closestOnTriangle(point, corners);
        if (closest.distance == 0)
            continue;
        const glm::vec3 gradient =
            (point - corners * closest.weights) * (closest.weights[face.cornerOf(edit.vertex)] / closest.distance);
        m_residuals.push_back(
            {index == 0 ? gradient : gradient * glm::mat3(m_all.poses.motionOf(edit.placed.source, m_poses[index])),
             float(closest.distance)});
    }
}

/// Another piece that is near now may be far in a pose that is not measured, so it counts only if it moves alike.
TriangleTree::Nearest PatchError::nearestOnInput(const glm::dvec3& position, const Point& point, const Edit& edit,
                                                 double enough)
{
    const glm::vec3& weights = point.weights;
    const Index vertex = edit.added[point.face].vertices[weights.x > std::max(weights.y, weights.z) ? 0
                                                         : weights.y > weights.z                    ? 1
                                                                                                    : 2];
    const Index source = (vertex == edit.vertex ? edit.placed : m_all.mesh.vertices[vertex]).source;
    const auto staysNear = [this, source](std::uint32_t triangle) {
        const auto sourceAt = [&](int k) { return m_all.fine.vertices[m_all.fine.faces[triangle].vertices[k]].source; };
        const auto isAlike = [&](int k) { return m_all.poses.kindOf(sourceAt(k)) == m_all.poses.kindOf(source); };
        return m_all.input.pieces[sourceAt(0)] == m_all.input.pieces[source] ||
               (isAlike(0) && isAlike(1) && isAlike(2));
    };
    const TriangleTree::Nearest nearest = m_all.ofInput[point.pose]->nearest(
        position, m_nearInput, enough, m_all.poses.size() > 1 ? staysNear : TriangleTree::Filter());
    m_nearInput = nearest.triangle;
    return nearest;
}

/// Keeps the point of a face that is furthest from the input, if it is further than `enough`. It looks on a grid, and
/// then around the best so far.
void PatchError::findFurthestPoint(std::size_t face, std::size_t pose, const Edit& edit, double enough)
{
    constexpr double mostSteps = 10;
    const glm::mat3 corners = cornersIn(pose, edit.added[face], edit);
    const auto sideOpposite = [&](int k) { return corners[(k + 2) % 3] - corners[(k + 1) % 3]; };
    const int apex = std::ranges::max(std::array{0, 1, 2}, {}, [&](int k) { return glm::length(sideOpposite(k)); });
    const float base = std::max(glm::length(sideOpposite(apex)), 1e-20F);
    const float height = glm::length(glm::cross(sideOpposite(0), sideOpposite(1))) / base;
    // A peak is at least twice as wide as it is high, so the grid finds its slopes.
    const auto spacing = float(std::clamp(std::max(3 * enough, std::min<double>(m_all.grain, 6 * enough)),
                                          base / mostSteps, base / (bends() ? 4.0 : 2.0)));

    Point furthest{face, {}, pose};
    double largest = 0.8 * enough;
    const auto visit = [&](const glm::vec3& weights) {
        if (const double distance = nearestOnInput(corners * weights, {face, weights, pose}, edit, largest).distance;
            distance > largest) {
            largest = distance;
            furthest.weights = weights;
        }
    };
    const glm::mat3 unit(1);
    const int rows = int(1.7F + height / spacing);
    for (int row = 0; row < rows; ++row) {
        const float rise = float(row) / float(rows);
        const int columns = 1 + int(0.999F * (1 - rise) * base / spacing);
        for (int column = row == 0 ? 1 : 0; column < columns + (row == 0 ? 0 : 1); ++column)
            visit(glm::mix(glm::mix(unit[(apex + 1) % 3], unit[(apex + 2) % 3], float(column) / float(columns)),
                           unit[apex], rise));
    }
    // Around a vertex, one face is enough for each corner.
    const int placed = edit.added[face].cornerOf(edit.vertex);
    for (int k = 0; k < 3; ++k) {
        if (placed < 0 || k == (placed + 1) % 3 || (k == placed && face == 0))
            visit(unit[k]);
    }
    for (const float share : {0.5F, 0.25F}) {
        const glm::vec3 around = furthest.weights;
        for (int way = 0; way < 6 && around != glm::vec3(0); ++way) {
            const int from = way % 3;
            const int to = (way + 1 + way / 3) % 3;
            const float step =
                std::min(around[from], share * spacing / std::max(glm::distance(corners[from], corners[to]), spacing));
            if (step > 0)
                visit(around + step * (unit[to] - unit[from]));
        }
    }
    if (largest > enough)
        m_points.push_back(furthest);
}

void PatchError::addPoint(const Point& point, const Edit& edit, Score& score)
{
    const EditFace& face = edit.added[point.face];
    const glm::dvec3 position = cornersIn(point.pose, face, edit) * point.weights;
    const TriangleTree::Nearest nearest = nearestOnInput(position, point, edit, 0);
    const auto distance = float(nearest.distance);
    score.largest = std::max(score.largest, distance);
    score.sum += fourthPowerOf(distance * distance * m_unit);
    m_faceErrors[point.face] = std::max(m_faceErrors[point.face], distance * distance);
    if (!m_wantsResiduals || distance == 0)
        return;
    const glm::dvec3 toInput = m_all.ofInput[point.pose]->cornersOf(nearest.triangle) * nearest.weights - position;
    const glm::vec3 gradient = toInput * (point.weights[face.cornerOf(edit.vertex)] / nearest.distance);
    m_residuals.push_back(
        {point.pose == 0 ? gradient : gradient * glm::mat3(m_all.poses.motionOf(edit.placed.source, point.pose)),
         distance});
}

PatchError::Score PatchError::measure(const Edit& edit, float enough)
{
    if (!m_all.channels.empty())
        m_all.mesh.locateWedges(edit, m_wedges);
    m_faceErrors.assign(edit.added.size(), 0);
    m_worst.assign(m_blocks, Four{});
    m_residuals.clear();
    Score score;
    for (std::size_t index = 0; index < m_poses.size() && score.largest <= enough; ++index)
        addSamples(index, edit, score);
    for (auto point = m_points.begin(); point != m_points.end() && score.largest <= enough; ++point)
        addPoint(*point, edit, score);
    return score;
}

float PatchError::verify(const Edit& edit)
{
    if (bends())
        addWorstPoses(edit);
    Score score = measure(edit);
    const std::size_t known = m_points.size();
    // The samples are about as far one way as the faces are the other, so only a point that stands out matters.
    const double enough = std::max(0.8F * score.largest, m_negligible);
    for (const std::size_t pose : m_poses) {
        for (std::size_t face = 0; face < edit.added.size(); ++face)
            findFurthestPoint(face, pose, edit, enough);
    }
    for (const Point& point : std::span(m_points).subspan(known))
        addPoint(point, edit, score);
    return score.largest;
}

/// By least squares, in which the largest distances weigh most.
glm::vec3 PatchError::stepFor(const Score& score) const
{
    glm::dmat3 matrix(0);
    glm::dvec3 sum(0);
    for (const auto& [gradient, distance] : m_residuals) {
        const double share = distance / score.largest;
        const glm::dvec3 weighted = glm::dvec3(gradient) * (share * share * share * share * share * share);
        matrix += glm::outerProduct(weighted, glm::dvec3(gradient));
        sum += weighted * double(distance);
    }
    const double trace = matrix[0].x + matrix[1].y + matrix[2].z;
    return trace > 1e-9 ? glm::inverse(matrix + glm::dmat3(0.005 * trace + 1e-4)) * sum : glm::dvec3(0);
}

PatchError::Score PatchError::improve(Edit& edit, int steps)
{
    constexpr float rounding = 1e-6F;
    m_wantsResiduals = true;
    Score best = measure(edit);
    glm::vec3 step = best.largest > rounding ? stepFor(best) : glm::vec3(0);
    float share = 0.3F;
    for (; steps > 0 && share > 0.03F && step != glm::vec3(0); --steps) {
        const glm::vec3 before = edit.placed.position;
        edit.placed.position += step * share;
        const Score score = keepsFacesSound(m_all.mesh, edit) ? measure(edit, 1.1F * best.largest) : Score{HUGE_VALF};
        if (score.largest <= 1.1F * best.largest && score.sum < best.sum) {
            best = score;
            step = stepFor(best);
        } else {
            edit.placed.position = before;
            share /= 3;
        }
    }
    m_wantsResiduals = false;
    return best;
}

/// A sample goes to the face that stays nearest to it, which need not be the nearest at rest.
PatchError::Assignment PatchError::assignment(const Edit& edit)
{
    m_least.assign(m_blocks, Four{} + HUGE_VALF);
    for (std::size_t face = 0; face < edit.added.size(); ++face) {
        compareLooks(edit.added[face], cornersIn(0, edit.added[face], edit), edit);
        std::vector<Four> furthest(m_blocks);
        for (std::size_t index = 0; index < m_poses.size(); ++index) {
            const WideTriangle triangle(cornersIn(m_poses[index], edit.added[face], edit));
            for (std::size_t block = 0; block < m_blocks; ++block) {
                const auto& [x, y, z] = m_positions[index * m_blocks + block];
                furthest[block] = greater(furthest[block],
                                          triangle.squaredDistances(x, y, z) + (index == 0 ? m_looks[block] : Four{}));
            }
        }
        for (std::size_t block = 0; block < m_blocks; ++block) {
            m_nearest[block] = furthest[block] < m_least[block] ? Four{} + float(face) : m_nearest[block];
            m_least[block] = lesser(furthest[block], m_least[block]);
        }
    }
    Assignment result{.samples = m_samples, .errors = m_faceErrors};
    for (std::size_t lane = 0; lane < m_samples.size(); ++lane) {
        const std::uint8_t face = result.faces.emplace_back(std::uint8_t(m_nearest[lane / 4][lane % 4]));
        result.errors[face] = std::max(result.errors[face], m_worst[lane / 4][lane % 4]);
    }
    for (float& error : result.errors)
        error = std::sqrt(error);
    return result;
}

} // namespace tessera::inline simplifying
