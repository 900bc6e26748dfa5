// glTF has neither Euler angles nor pivots, so a node's transform is sampled, and the samples that linear keys would
// give anyway are dropped.

#include "formats/fbx/clips.h"

#include "base/parallel.h"
#include "model/animation.h"
#include "model/bounds.h"
#include "model/key_reduction.h"

namespace tessera::fbx {
namespace {

/// Of the model's size, in radians, of a scale, and in a morph target's weight.
constexpr double tolerance = 1e-4;

double frameRateOf(const Object& settings)
{
    constexpr double custom = 0;
    constexpr std::array rates = {30.0,   120.0,      100.0,      60.0,       50.0,       48.0,   30.0,
                                  30.0,   30 / 1.001, 30 / 1.001, 25.0,       24.0,       1000.0, 24 / 1.001,
                                  custom, 96.0,       72.0,       60 / 1.001, 120 / 1.001};
    const double mode = settings.number("TimeMode", 0);
    const double rate = mode >= 0 && mode < rates.size() ? rates[std::size_t(mode)] : 30;
    const double given = rate == custom ? settings.number("CustomFrameRate", 30) : rate;
    return given >= 1 ? std::min(given, 120.0) : 30;
}

class ClipBaker {
public:
    ClipBaker(Document& document, const Hierarchy& hierarchy)
        : m_document(document), m_hierarchy(hierarchy), m_model(document.input.result.model),
          m_frameRate(frameRateOf(document.settings)), m_rest(samplePose(m_model))
    {
        Box box = roughBounds(m_model);
        // A file may hold a skeleton alone.
        for (std::size_t node = 0; m_model.shapes.empty() && node < m_rest.world.size(); ++node)
            box.add(m_rest.world[node][3]);
        m_size = box.longestSide();
    }

    Clip bake(const Take& take, std::span<const MeshNode> meshes)
    {
        m_clip = {take.name};
        for (const SceneNode& node : m_hierarchy.nodes)
            bakeNode(node, take);
        for (const MeshNode& mesh : meshes)
            bakeMorphs(mesh, take);
        return std::move(m_clip);
    }

private:
    /// Every key, and between keys at least 60 moments a second that include the frames, or an even 8,192 where that is
    /// fewer. Keys on neighbouring frames get none between them: they are baked already, and their Euler angles may
    /// flip from one to the next.
    std::vector<double> sampleTimes(std::span<const Track* const> tracks, const Take& take)
    {
        checkpoint(withoutProgress(m_document.input.job), 0);
        std::vector<const Curve*> curves;
        for (const Track* track : tracks) {
            if (track)
                track->addMovingCurves(curves);
        }
        std::vector<double> keys = {take.range.x, take.range.y};
        for (const Curve* curve : curves)
            curve->addKeyTimes(take.range, keys);
        std::ranges::sort(keys);
        const double rate = m_frameRate * std::ceil(60 / m_frameRate);
        std::vector<double> times = {keys[0]};
        const auto add = [&](double time) {
            if (float(time - keys[0]) > float(times.back() - keys[0]) && time - times.back() > 1e-6)
                times.push_back(time);
        };
        for (std::size_t key = 1; key < keys.size(); ++key) {
            if (!curves.empty() && (keys[key] - keys[key - 1]) * m_frameRate > 1.01) {
                const double step = std::max(1 / rate, (keys[key] - keys[key - 1]) / 8192);
                for (auto index = std::int64_t(std::ceil(keys[key - 1] / step));
                     double(index) * step < keys[key] - 1e-6; ++index)
                    add(double(index) * step);
            }
            if (times.size() > 10'000'000)
                m_document.passLimit("10 million samples of one node in a take");
            add(keys[key]);
        }
        return times;
    }

    void countSamples(double numbers)
    {
        if ((m_numbers += numbers) > 2e9)
            m_document.passLimit("2,000 million sampled numbers in its animations");
    }

    /// `allowed` is as for withFewerKeys(). A channel that nothing has keyed is kept only if it leaves the rest pose.
    void add(Channel channel, const Object& owner, double allowed, bool isKeyed)
    {
        if (!std::ranges::all_of(channel.values, Document::isUsable))
            owner.fail("its animation goes beyond 1e30");

        channel = withFewerKeys(channel, allowed);
        if (isKeyed || !holdsRestPose(channel, m_model.nodes[channel.node], allowed))
            m_clip.channels.push_back(std::move(channel));
    }

    void bakeNode(const SceneNode& node, const Take& take)
    {
        const NodeEvaluator evaluator(m_hierarchy, node, &take);
        const std::vector<const Track*> tracks = evaluator.tracks();
        if (tracks.empty())
            return;
        const std::vector<double> times = sampleTimes(tracks, take);
        countSamples(10 * double(times.size() * tracks.size()));
        std::vector<std::array<Transform, 2>> samples(times.size());
        parallelForEach(
            times.size(), withoutProgress(m_document.input.job),
            [&](std::size_t index) { samples[index] = evaluator.at(times[index]); }, 4096);
        for (int which = 0; which < (node.compensator < 0 ? 1 : 2); ++which) {
            using enum Channel::Property;
            const int target = which == 0 ? node.node : node.compensator;
            std::array<Channel, 3> channels = {Channel{target, Translation}, Channel{target, Rotation},
                                               Channel{target, Scale}};
            for (std::size_t index = 0; index < times.size(); ++index) {
                const auto& [translation, rotation, scale] = samples[index][which];
                appendKey(channels, float(times[index] - times[0]), translation, rotation, scale);
            }
            const glm::dmat3 above(m_rest.world[m_model.nodes[target].parent]);
            const double stretch =
                std::max({glm::length(above[0]), glm::length(above[1]), glm::length(above[2]), 1e-30});
            for (int part = 0; part < 3; ++part)
                add(std::move(channels[part]), *node.object, part == 0 ? tolerance * m_size / stretch : tolerance,
                    which == 0 && evaluator.own.tracks[part]);
        }
    }

    void bakeMorphs(const MeshNode& mesh, const Take& take)
    {
        std::vector<const Track*> tracks;
        for (const BlendChannel& channel : mesh.channels) {
            const Track* track = take.find(*channel.owner, channel.property);
            // Up to version 7.1 the curve may be on the node.
            tracks.push_back(track ? track : take.find(*mesh.source->object, channel.property));
        }
        const std::size_t targets = m_model.nodes[mesh.node].morphWeights.size();
        if (targets == 0 || std::ranges::none_of(tracks, std::identity()))
            return;
        const std::vector<double> times = sampleTimes(tracks, take);
        countSamples(4 * double(times.size() * targets));
        Channel weights{mesh.node, Channel::Property::MorphWeights};
        for (const double time : times) {
            checkpoint(withoutProgress(m_document.input.job), 0);
            weights.times.push_back(float(time - times[0]));
            for (std::size_t index = 0; index < tracks.size(); ++index) {
                const BlendChannel& channel = mesh.channels[index];
                channel.addWeights(tracks[index] ? tracks[index]->valueAt(time, glm::dvec3(channel.restPercent)).x
                                                 : channel.restPercent,
                                   weights.values);
            }
        }
        add(std::move(weights), *mesh.source->object, tolerance, true);
    }

    Document& m_document;
    const Hierarchy& m_hierarchy;
    const Model& m_model;
    const double m_frameRate;
    const Pose m_rest;
    double m_size = 0;
    double m_numbers = 0;
    Clip m_clip;
};

} // namespace

void bakeClips(Document& document, const Hierarchy& hierarchy, std::span<const MeshNode> meshes,
               const std::deque<Take>& takes)
{
    if (std::ranges::all_of(takes, [](const Take& take) { return take.tracks().empty(); }))
        return;
    ClipBaker baker(document, hierarchy);
    std::vector<Clip> clips;
    for (std::size_t index = 0; index < takes.size(); ++index) {
        checkpoint(document.input.job, 0.8 + 0.2 * double(index) / double(takes.size()));
        if (Clip clip = baker.bake(takes[index], meshes); !clip.channels.empty())
            clips.push_back(std::move(clip));
    }
    document.input.result.model.clips = std::move(clips);
}

} // namespace tessera::fbx
