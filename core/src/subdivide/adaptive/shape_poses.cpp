#include "subdivide/adaptive/shape_poses.h"

#include "base/parallel.h"
#include "model/animation.h"
#include "model/counts.h"
#include "model/hierarchy.h"
#include "subdivide/adaptive/lanes.h"

#include <algorithm>
#include <cfloat>
#include <random>

namespace tessera::inline subdivision {
namespace {

struct ClipMoment {
    const Clip* clip;
    double seconds;
};

/// Those of every clip, thinned evenly if they are too many.
std::vector<ClipMoment> chooseMoments(const Model& model)
{
    std::vector<ClipMoment> moments;
    for (const Clip& clip : model.clips) {
        for (const double seconds : momentsOf(clip))
            moments.push_back({&clip, seconds});
    }
    // A pose takes about 150 bytes for each node.
    const std::size_t most = std::clamp<std::size_t>((1 << 20) / (model.nodes.size() + 1), 32, 8192);
    const std::size_t kept = std::min(most, moments.size());
    std::vector<ClipMoment> thinned = {{nullptr, 0}};
    for (std::size_t index = 0; index < kept; ++index)
        thinned.push_back(moments[index * moments.size() / kept]);
    return thinned;
}

std::vector<bool> findMovingNodes(const Model& model)
{
    const std::vector<int> movers = findAnimatedAncestors(model);
    std::vector<bool> moves(model.nodes.size());
    for (std::size_t node = 0; node < moves.size(); ++node)
        moves[node] = movers[node] >= 0 || model.nodes[node].skin >= 0;
    for (const Clip& clip : model.clips) {
        for (const Channel& channel : clip.channels)
            moves[channel.node] = true;
    }
    return moves;
}

} // namespace

ShapePoses::ShapePoses(const Model& model, const JobControl& job) : m_model(model), m_ofShapes(model.shapes.size())
{
    const std::vector<ClipMoment> moments = chooseMoments(model);
    m_poses.resize(moments.size());
    parallelForEach(
        moments.size(), job,
        [&](std::size_t index) { m_poses[index] = samplePose(model, moments[index].clip, moments[index].seconds); },
        16);

    const std::vector<bool> moves = findMovingNodes(model);
    for (const auto& [shape, node, instance] : placements(model)) {
        for (const Pose& pose :
             std::span(m_poses).first(node >= 0 && moves[node] && instance <= 0 ? m_poses.size() : 1))
            m_ofShapes[shape].push_back(
                {&pose, node, node < 0 ? std::span<const float>() : pose.morphWeights[node], instance});
    }
    std::size_t targets = 0;
    for (std::size_t shape = 0; shape < m_ofShapes.size(); ++shape) {
        if (m_ofShapes[shape].empty())
            m_ofShapes[shape].push_back({m_poses.data(), -1, {}});
        targets = std::max(targets, morphTargetCount(model.shapes[shape]));
    }
    m_oneHot.resize(2 * targets + 1);
    m_oneHot[targets] = 1;
}

ShapePose ShapePoses::fullyMorphed(const ShapePose& rest, std::size_t target) const
{
    const std::size_t targets = m_oneHot.size() / 2;
    return {rest.pose, rest.node, std::span(m_oneHot).subspan(targets - target, targets), rest.instance};
}

glm::dmat4 ShapePoses::matrixOf(const ShapePose& shapePose, int bone) const
{
    if (shapePose.node < 0)
        return glm::dmat4(1);
    if (const int index = m_model.nodes[shapePose.node].skin; index >= 0 && bone >= 0) {
        const Skin& skin = m_model.skins[index];
        return shapePose.pose->world[skin.joints[bone]] * skin.inverseBindMatrices[bone];
    }
    const glm::dmat4& world = shapePose.pose->world[shapePose.node];
    return shapePose.instance < 0
               ? world
               : world * instanceMatrix(m_model, {.node = shapePose.node, .instance = shapePose.instance});
}

std::vector<std::uint32_t> findExtremePoints(std::span<const float> points, std::size_t dimensions)
{
    // The engine's numbers are the same everywhere, unlike those of the standard distributions.
    std::mt19937 random(1);
    std::vector<Lanes> directions(dimensions);
    for (Lanes& components : directions)
        std::ranges::generate(components.values, [&] { return float(random()) / 2147483648.0F - 1; });
    Lanes lowest = FLT_MAX;
    Lanes highest = -FLT_MAX;
    // The two ends of each direction, and the first point.
    std::vector<std::uint32_t> outermost(2 * Lanes::count + 1);
    for (std::uint32_t point = 0; point < points.size() / dimensions; ++point) {
        Lanes along = 0;
        for (std::size_t axis = 0; axis < dimensions; ++axis)
            along = along + directions[axis] * points[point * dimensions + axis];
        for (int lane = 0; lane < Lanes::count; ++lane) {
            outermost[lane] = along[lane] < lowest[lane] ? point : outermost[lane];
            outermost[Lanes::count + lane] = along[lane] > highest[lane] ? point : outermost[Lanes::count + lane];
            lowest[lane] = std::min(lowest[lane], along[lane]);
            highest[lane] = std::max(highest[lane], along[lane]);
        }
    }
    std::ranges::sort(outermost);
    outermost.erase(std::unique(outermost.begin(), outermost.end()), outermost.end());
    return outermost;
}

} // namespace tessera::inline subdivision
