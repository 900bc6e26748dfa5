#include "formats/fbx/imported_scene.h"

#include <algorithm>

namespace tessera::fbx {
namespace {

std::array<float, 3> valuesOf(const aiVectorKey& key)
{
    return {key.mValue.x, key.mValue.y, key.mValue.z};
}

std::array<float, 4> valuesOf(const aiQuatKey& key)
{
    const glm::quat unit = glm::normalize(glm::quat(key.mValue.w, key.mValue.x, key.mValue.y, key.mValue.z));
    return {unit.x, unit.y, unit.z, unit.w};
}

class ClipReader {
public:
    ClipReader(const aiAnimation& animation, const Model& model, const NodesByName& nodes)
        : m_animation(animation), m_model(model), m_nodes(nodes), m_clip{std::string(textOf(animation.mName))}
    {
    }

    Clip read()
    {
        for (const aiNodeAnim* moves : std::span(m_animation.mChannels, m_animation.mNumChannels)) {
            const auto node = m_nodes.find(textOf(moves->mNodeName));
            if (node == m_nodes.end())
                continue;
            addKeys({node->second, Channel::Property::Translation},
                    std::span(moves->mPositionKeys, moves->mNumPositionKeys));
            addKeys({node->second, Channel::Property::Rotation},
                    std::span(moves->mRotationKeys, moves->mNumRotationKeys));
            addKeys({node->second, Channel::Property::Scale}, std::span(moves->mScalingKeys, moves->mNumScalingKeys));
        }
        for (const aiMeshMorphAnim* morphs :
             std::span(m_animation.mMorphMeshChannels, m_animation.mNumMorphMeshChannels))
            addMorphKeys(*morphs);
        return std::move(m_clip);
    }

private:
    /// Returns false, and adds none, if it would not come after the last.
    bool addTime(Channel& channel, double ticks) const
    {
        const auto seconds =
            float(std::max(0.0, ticks / (m_animation.mTicksPerSecond > 0 ? m_animation.mTicksPerSecond : 1)));
        if (!channel.times.empty() && !(seconds > channel.times.back()))
            return false;
        channel.times.push_back(seconds);
        return true;
    }

    template <class Key>
    void addKeys(Channel channel, std::span<Key> keys)
    {
        for (const Key& key : keys) {
            if (addTime(channel, key.mTime))
                std::ranges::copy(valuesOf(key), std::back_inserter(channel.values));
        }
        if (!channel.times.empty())
            m_clip.channels.push_back(std::move(channel));
    }

    /// Each of Assimp's keys has only the targets that are keyed then, and each of a Channel's has them all.
    void addMorphKeys(const aiMeshMorphAnim& morphs)
    {
        // The node's name, a star and a number.
        const std::string_view name = textOf(morphs.mName);
        const auto node = m_nodes.find(name.substr(0, name.rfind('*')));
        if (node == m_nodes.end() || m_model.nodes[node->second].morphWeights.empty() || morphs.mNumKeys == 0)
            return;
        const std::vector<float>& atRest = m_model.nodes[node->second].morphWeights;
        const std::span<const aiMeshMorphKey> keys(morphs.mKeys, morphs.mNumKeys);
        std::vector<std::map<double, double>> curves(atRest.size());
        for (const aiMeshMorphKey& key : keys) {
            for (unsigned k = 0; k < key.mNumValuesAndWeights; ++k) {
                if (key.mValues[k] < curves.size())
                    curves[key.mValues[k]][key.mTime] = key.mWeights[k];
            }
        }
        Channel channel{node->second, Channel::Property::MorphWeights};
        for (const aiMeshMorphKey& key : keys) {
            if (!addTime(channel, key.mTime))
                continue;
            for (std::size_t target = 0; target < curves.size(); ++target)
                channel.values.push_back(curves[target].empty() ? atRest[target]
                                                                : float(valueAt(curves[target], key.mTime)));
        }
        m_clip.channels.push_back(std::move(channel));
    }

    static double valueAt(const std::map<double, double>& curve, double time)
    {
        const auto after = curve.lower_bound(time);
        if (after == curve.begin() || after == curve.end())
            return after == curve.end() ? curve.rbegin()->second : after->second;
        const auto before = std::prev(after);
        return std::lerp(before->second, after->second, (time - before->first) / (after->first - before->first));
    }

    const aiAnimation& m_animation;
    const Model& m_model;
    const NodesByName& m_nodes;
    Clip m_clip;
};

} // namespace

void readClips(Input& input, const aiScene& scene, const NodesByName& nodes)
{
    Model& model = input.result.model;
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        if (Clip clip = ClipReader(*animation, model, nodes).read(); !clip.channels.empty())
            model.clips.push_back(std::move(clip));
    }
    if (!model.clips.empty())
        input.warn(
            "Assimp joins keys with straight lines and reads one animation layer, so bake clips that need more.");
}

} // namespace tessera::fbx
