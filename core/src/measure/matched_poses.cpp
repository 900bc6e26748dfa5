#include "measure/matched_poses.h"

#include "base/text.h"
#include "model/animation.h"
#include "model/counts.h"

#include <algorithm>
#include <map>
#include <set>

namespace tessera::inline measuring {
namespace {

/// A name that is empty or repeated gets its number among those alike.
std::vector<std::string> clipNamesOf(const Model& model)
{
    std::map<std::string, int> counts;
    std::vector<std::string> names;
    for (const Clip& clip : model.clips) {
        const int count = ++counts[clip.name];
        names.push_back(clip.name.empty() ? "clip " + std::to_string(count)
                        : count > 1       ? clip.name + " " + std::to_string(count)
                                          : clip.name);
    }
    return names;
}

std::vector<std::string> targetNamesOf(const Shape& shape)
{
    std::vector<std::string> names = morphTargetNames(shape);
    for (std::size_t target = 0; target < names.size(); ++target) {
        if (names[target].empty())
            names[target] = "target " + std::to_string(target + 1);
    }
    return names;
}

std::vector<std::string> targetNamesOf(const Model& model)
{
    std::set<std::string> names;
    for (const Shape& shape : model.shapes)
        std::ranges::copy(targetNamesOf(shape), std::inserter(names, names.end()));
    return {names.begin(), names.end()};
}

} // namespace

MatchedPoses::MatchedPoses(const Model& a, const Model& b, std::size_t mostMoments) : m_models{&a, &b}
{
    const std::array clips = {clipNamesOf(a), clipNamesOf(b)};
    std::vector<Moment> moments;
    for (std::size_t clip = 0; clip < a.clips.size(); ++clip) {
        const auto match = std::size_t(std::ranges::find(clips[1], clips[0][clip]) - clips[1].begin());
        if (match == b.clips.size())
            continue;
        std::set<double> times;
        for (const Clip* either : {&a.clips[clip], &b.clips[match]})
            std::ranges::copy(momentsOf(*either), std::inserter(times, times.end()));
        for (const double seconds : times)
            moments.push_back({{&a.clips[clip], &b.clips[match]}, seconds});
    }
    const std::size_t kept = std::min(mostMoments, moments.size());
    for (std::size_t index = 0; index < kept; ++index)
        m_moments.push_back(moments[index * moments.size() / kept]);
    warnOfUnmatched("clips", clips);

    const std::array targets = {targetNamesOf(a), targetNamesOf(b)};
    std::ranges::set_intersection(targets[0], targets[1], std::back_inserter(m_targets));
    warnOfUnmatched("morph targets", targets);
}

void MatchedPoses::warnOfUnmatched(const char* kind, const std::array<std::vector<std::string>, 2>& names)
{
    for (std::size_t side = 0; side < 2; ++side) {
        const std::set<std::string> others(names[1 - side].begin(), names[1 - side].end());
        std::vector<std::string> unmatched = names[side];
        std::erase_if(unmatched, [&](const std::string& name) { return others.contains(name); });
        if (!unmatched.empty())
            warnings.emplace_back(DiagnosticCode::InputNotice,
                                  std::string("Only the ") + (side == 0 ? "first" : "second") + " model has these " +
                                      kind + ", which are not compared: " + listNames(unmatched) + ".");
    }
}

Pose MatchedPoses::pose(std::size_t index, std::size_t side) const
{
    const Model& model = *m_models[side];
    if (index < m_moments.size())
        return samplePose(model, m_moments[index].clips[side], m_moments[index].seconds);
    Pose pose = samplePose(model);
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        if (model.nodes[node].shape < 0)
            continue;
        pose.morphWeights[node].clear();
        for (const std::string& name : targetNamesOf(model.shapes[model.nodes[node].shape]))
            pose.morphWeights[node].push_back(name == m_targets[index - m_moments.size()] ? 1 : 0);
    }
    return pose;
}

std::string MatchedPoses::nameOf(std::size_t index) const
{
    if (index >= m_moments.size())
        return m_targets[index - m_moments.size()];
    const Moment& moment = m_moments[index];
    const auto hundredths = std::int64_t(std::clamp(std::round(100 * moment.seconds), 0.0, 1e15));
    return clipNamesOf(*m_models[0])[std::size_t(moment.clips[0] - m_models[0]->clips.data())] + " at " +
           std::to_string(hundredths / 100) + "." + std::to_string(100 + hundredths % 100).substr(1) + " s";
}

} // namespace tessera::inline measuring
