#pragma once

#include <tessera/pose.h>

namespace tessera::inline models {

/// The channel's value at that moment.
std::vector<double> sampleChannel(const Channel& channel, double seconds);

/// poseAt() for a model that is known to be valid. `clip` may be null, for the rest pose.
Pose samplePose(const Model& model, const Clip* clip = nullptr, double seconds = 0);

/// The pose in which the skins were bound, standing where the nodes stand. It need not be their rest pose.
Pose bindPose(const Model& model);

/// Every moment at which the clip has a key, rising.
std::vector<double> keyTimes(const Clip& clip);

/// Those, and moments between the keys that are far apart.
std::vector<double> momentsOf(const Clip& clip);

/// To a node's linear channels of translation, rotation and scale. The rotation gets the sign that is nearer the last.
void appendKey(std::span<Channel, 3> channels, float time, const glm::vec3& translation, glm::quat rotation,
               const glm::vec3& scale);

/// How many values a channel has for each time, tangents not counted.
std::size_t valuesPerKey(const Channel& channel);

} // namespace tessera::inline models
