// Occlusion in motion is a mean and a few principal components, which are found from some of the frames. Each frame is
// then projected on them, and that takes few rays, as the noise of all the vertices cancels.

#include "occlusion/motion_bake.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "model/animation.h"
#include "occlusion/principal_components.h"
#include "occlusion/vertex_bake.h"

#include <algorithm>
#include <cfloat>
#include <numeric>

namespace tessera::inline occlusion {
namespace {

struct Moment {
    /// −1 for the rest pose.
    int clip;
    double seconds;
};

/// A value for each vertex of each primitive.
using Frame = std::vector<Buffer<float>>;

double startOfClip(const Clip& clip)
{
    double start = duration(clip);
    for (const Channel& channel : clip.channels)
        start = std::min<double>(start, std::max(channel.times.front(), 0.0F));
    return start;
}

/// Evenly spaced in each clip, and a clip's follow each other.
std::vector<Moment> chooseKeys(const Model& model)
{
    constexpr double usualRate = 30;
    constexpr double fewestKeys = 48;
    constexpr double mostKeys = 2000;
    double total = 0;
    for (const Clip& clip : model.clips)
        total += duration(clip) - startOfClip(clip);
    const double keysInAll = std::clamp(total * usualRate, fewestKeys, mostKeys);
    // A very long clip must not leave the short ones without keys.
    const double fairShare = std::min(fewestKeys, mostKeys / double(model.clips.size()));
    std::vector<Moment> keys;
    for (int clip = 0; clip < int(model.clips.size()); ++clip) {
        const double start = startOfClip(model.clips[clip]);
        const double length = duration(model.clips[clip]) - start;
        const double wanted =
            length > 0 ? std::max(keysInAll * length / total, std::min(length * usualRate, fairShare)) : 0;
        const auto steps = int(std::ceil(wanted - 0.01));
        for (int step = 0; step <= steps; ++step)
            keys.push_back({clip, float(start + length * step / std::max(steps, 1))});
    }
    return keys;
}

std::vector<Moment> spreadAmong(std::span<const Moment> moments, std::size_t most)
{
    const std::size_t count = std::min(most, moments.size());
    std::vector<Moment> chosen;
    chosen.reserve(count);
    for (std::size_t index = 0; index < count; ++index)
        chosen.push_back(moments[(2 * index + 1) * moments.size() / (2 * count)]);
    return chosen;
}

std::vector<Moment> halfwayBetween(std::span<const Moment> keys)
{
    std::vector<Moment> moments;
    for (std::size_t key = 1; key < keys.size(); ++key) {
        if (keys[key].clip == keys[key - 1].clip)
            moments.push_back({keys[key].clip, (keys[key - 1].seconds + keys[key].seconds) / 2});
    }
    return moments;
}

/// Shapes that share their weights. three.js plays a node's weights on the meshes below it too, so those go together.
std::vector<std::vector<std::size_t>> findShapeGroups(const Model& model)
{
    DisjointSets together(model.shapes.size());
    std::vector<int> shapeAbove(model.nodes.size(), -1);
    for (const std::size_t index : parentsFirst(model.nodes)) {
        const Node& node = model.nodes[index];
        const int above = node.parent < 0 ? -1 : shapeAbove[node.parent];
        shapeAbove[index] = node.shape < 0 ? above : node.shape;
        if (node.shape >= 0 && above >= 0)
            together.join(node.shape, above);
    }
    std::vector<std::vector<std::size_t>> groups(model.shapes.size());
    for (std::size_t shape = 0; shape < model.shapes.size(); ++shape)
        groups[together.leader(shape)].push_back(shape);
    std::erase(groups, std::vector<std::size_t>());
    return groups;
}

struct ShapeGroup {
    std::vector<std::size_t> shapes;
    std::vector<std::size_t> primitives;
    std::optional<PrincipalComponents> components;
    /// At each key, and then at rest.
    std::vector<std::vector<float>> weights;

    [[nodiscard]] PrincipalComponents::Vector valuesIn(const Frame& frame) const
    {
        PrincipalComponents::Vector values;
        for (const std::size_t primitive : primitives)
            values.insert(values.end(), frame[primitive].begin(), frame[primitive].end());
        return values;
    }
};

class MotionBake {
public:
    MotionBake(const BakeSet& bakeSet, const JobControl& job) : m_bakeSet(bakeSet), m_keys(chooseKeys(bakeSet.model))
    {
        for (int clip = 0; clip < int(bakeSet.model.clips.size()); ++clip)
            m_grounds.push_back(bakeSet.groundIn(clip, job));
        for (std::vector<std::size_t>& shapes : findShapeGroups(bakeSet.model)) {
            ShapeGroup& group = m_groups.emplace_back(ShapeGroup{std::move(shapes)});
            for (const std::size_t shape : group.shapes) {
                for (std::size_t number = bakeSet.firstOfShape[shape]; number < bakeSet.firstOfShape[shape + 1];
                     ++number)
                    group.primitives.push_back(number);
            }
        }
    }

    void run(Occlusion& occlusion, const JobControl& job)
    {
        constexpr std::size_t mostForComponents = 96;
        constexpr std::size_t mostForChecking = 12;
        const std::vector<Moment> examples = spreadAmong(m_keys, mostForComponents);
        const std::vector<Moment> checks = spreadAmong(halfwayBetween(m_keys), mostForChecking);
        // In whole bakes, as the steps below divide the rays.
        const double finding = double(examples.size()) / 4;
        const double projecting = double(m_keys.size()) / 8;
        const double total = finding + projecting + double(checks.size());
        findComponents(examples, subJob(job, 0, finding / total));
        projectKeys(subJob(job, finding / total, (finding + projecting) / total));
        occlusion.motions.resize(m_bakeSet.model.shapes.size());
        for (ShapeGroup& group : m_groups)
            store(group, occlusion);
        occlusion.motionError = errorIn(checks, occlusion, subJob(job, (finding + projecting) / total, 1));
    }

private:
    /// Calls use(index, frame), from any thread.
    void bakeEach(std::span<const Moment> moments, int rays, const JobControl& job,
                  const std::function<void(std::size_t, Frame)>& use) const
    {
        // Small frames are quicker side by side, and large ones would take too much memory that way.
        const bool sideBySide = m_bakeSet.triangleCount < 200'000;
        const JobControl inner{.stop = job.stop, .threads = sideBySide ? 1 : job.threads};
        const JobControl outer{job.stop, job.progress, sideBySide ? job.threads : 1};
        const auto bakeOne = [&](std::size_t index) {
            const auto [clip, seconds] = moments[index];
            const Pose pose = samplePose(m_bakeSet.model, clip < 0 ? nullptr : &m_bakeSet.model.clips[clip], seconds);
            const PosedScene posedScene(m_bakeSet, pose, clip < 0 ? std::nullopt : m_grounds[clip], inner);
            use(index, bakeVertices(posedScene, std::max(rays, 1), inner, {}, std::uint32_t(index * 131 + rays)));
        };
        parallelForEach(moments.size(), outer, bakeOne, 1);
    }

    void findComponents(std::span<const Moment> examples, const JobControl& job)
    {
        constexpr double unseen = 0.003;
        std::vector<Frame> frames(examples.size());
        bakeEach(examples, m_bakeSet.options.rays / 4, job,
                 [&](std::size_t index, Frame frame) { frames[index] = std::move(frame); });
        for (const Buffer<float>& values : frames[0])
            m_vertexCounts.push_back(values.size());
        for (ShapeGroup& group : m_groups) {
            std::vector<PrincipalComponents::Vector> samples;
            samples.reserve(frames.size());
            for (const Frame& frame : frames)
                samples.push_back(group.valuesIn(frame));
            group.components.emplace(std::move(samples), *m_bakeSet.options.motionTargets, unseen,
                                     withoutProgress(job));
        }
    }

    void projectKeys(const JobControl& job)
    {
        std::vector<Moment> moments = m_keys;
        moments.push_back({-1, 0});
        for (ShapeGroup& group : m_groups)
            group.weights.resize(moments.size());
        bakeEach(moments, m_bakeSet.options.rays / 8, job, [&](std::size_t index, const Frame& frame) {
            for (ShapeGroup& group : m_groups)
                group.weights[index] = group.components->project(group.valuesIn(frame));
        });
    }

    /// Moves each direction's size from its weights into its target. Some engines take no weight beyond ±1.
    static void keepWeightsSmall(ShapeGroup& group)
    {
        std::vector<PrincipalComponents::Vector>& directions = group.components->directions;
        for (std::size_t target = 0; target < directions.size(); ++target) {
            float largest = FLT_MIN;
            for (const std::vector<float>& weights : group.weights)
                largest = std::max(largest, std::abs(weights[target]));
            for (std::vector<float>& weights : group.weights)
                weights[target] /= largest;
            for (float& value : directions[target])
                value *= largest;
        }
    }

    void store(ShapeGroup& group, Occlusion& occlusion) const
    {
        keepWeightsSmall(group);
        std::size_t first = 0;
        for (const std::size_t number : group.primitives) {
            const auto ownPart = [&](std::span<const float> values) {
                return Buffer<float>(values.subspan(first, m_vertexCounts[number]));
            };
            Occlusion::OfPrimitive& primitive = occlusion.primitives[number];
            primitive.open = ownPart(group.components->mean);
            if (!primitive.open.empty())
                std::ranges::transform(group.components->directions, std::back_inserter(primitive.targets), ownPart);
            first += m_vertexCounts[number];
        }
        if (group.components->directions.empty())
            return;
        Occlusion::Motion motion{group.weights.back(),
                                 {m_bakeSet.model.clips.size(), Channel{.property = Channel::Property::MorphWeights}}};
        for (std::size_t key = 0; key < m_keys.size(); ++key) {
            Channel& channel = motion.ofClips[m_keys[key].clip];
            channel.times.push_back(float(m_keys[key].seconds));
            channel.values.insert(channel.values.end(), group.weights[key].begin(), group.weights[key].end());
        }
        for (const std::size_t shape : group.shapes)
            occlusion.motions[shape] = motion;
    }

    [[nodiscard]] double errorIn(std::span<const Moment> checks, const Occlusion& occlusion,
                                 const JobControl& job) const
    {
        // Clips that are single poses have no frame but their keys.
        const std::vector<Moment> moments =
            checks.empty() ? spreadAmong(m_keys, 4) : std::vector(checks.begin(), checks.end());
        std::vector<double> squares(moments.size());
        bakeEach(moments, m_bakeSet.options.rays, job, [&](std::size_t index, const Frame& truth) {
            const Frame played = occlusionAt(m_bakeSet.model, occlusion, moments[index].clip, moments[index].seconds);
            for (std::size_t primitive = 0; primitive < truth.size(); ++primitive) {
                for (std::size_t vertex = 0; vertex < truth[primitive].size(); ++vertex)
                    squares[index] += std::pow(played[primitive][vertex] - truth[primitive][vertex], 2);
            }
        });
        const double values =
            std::accumulate(m_vertexCounts.begin(), m_vertexCounts.end(), 0.0) * double(moments.size());
        return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) / values);
    }

    const BakeSet& m_bakeSet;
    std::vector<Moment> m_keys;
    /// For each clip.
    std::vector<std::optional<double>> m_grounds;
    std::vector<ShapeGroup> m_groups;
    /// For each primitive; 0 if it takes no part.
    std::vector<std::size_t> m_vertexCounts;
};

} // namespace

void bakeMotion(const BakeSet& bakeSet, Occlusion& occlusion, const JobControl& job)
{
    MotionBake(bakeSet, job).run(occlusion, job);
}

} // namespace tessera::inline occlusion
