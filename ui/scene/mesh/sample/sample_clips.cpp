#include "scene/mesh/sample/sample_clips.h"

#include <map>
#include <numbers>

namespace tessera::ui::sample {
namespace {

constexpr int lastKey = 48;
constexpr double clipSeconds = 2;
constexpr glm::dvec3 hipsAtRest(0, 0.8, 0);

enum Axis { X, Y, Z };

/// A joint turns about an axis by middle + swing × a cosine, in degrees. Later swings of a joint act first.
struct Swing {
    Joint joint;
    Axis axis;
    double middle = 0;
    double swing = 0;
    /// In periods.
    double delay = 0;
};

struct Motion {
    const char* name;
    int periods;
    std::vector<Swing> swings;
    /// How far the hips go forward in all, and how far they sink at each step.
    double travel = 0;
    double bob = 0;
};

double cosineAt(int key, double periods, double delay = 0)
{
    return std::cos(2 * std::numbers::pi * (periods * key / lastKey - delay));
}

Channel emptyChannel(int node, Channel::Property property)
{
    Channel channel{.node = node, .property = property};
    for (int key = 0; key <= lastKey; ++key)
        channel.times.push_back(float(clipSeconds * key / lastKey));
    return channel;
}

Channel turnsOf(Joint joint, const std::vector<Swing>& swings, int periods)
{
    Channel channel = emptyChannel(joint, Channel::Property::Rotation);
    for (int key = 0; key <= lastKey; ++key) {
        glm::dquat turn(1, 0, 0, 0);
        for (const Swing& swing : swings)
            turn *= glm::angleAxis(glm::radians(swing.middle + swing.swing * cosineAt(key, periods, swing.delay)),
                                   glm::dmat3(1)[swing.axis]);
        channel.values.insert(channel.values.end(), {float(turn.x), float(turn.y), float(turn.z), float(turn.w)});
    }
    return channel;
}

Channel pathOfHips(const Motion& motion)
{
    Channel channel = emptyChannel(Hips, Channel::Property::Translation);
    for (int key = 0; key <= lastKey; ++key) {
        const double sunk = motion.bob * (1 + cosineAt(key, 2 * motion.periods)) / 2;
        const glm::vec3 place = hipsAtRest + glm::dvec3(0, -sunk, motion.travel * key / lastKey);
        channel.values.insert(channel.values.end(), {place.x, place.y, place.z});
    }
    return channel;
}

Channel breathAndBlink(int node)
{
    constexpr int blinkKey = 33;
    Channel channel = emptyChannel(node, Channel::Property::MorphWeights);
    for (int key = 0; key <= lastKey; ++key)
        channel.values.insert(channel.values.end(), {float(1 - cosineAt(key, 1)) / 2,
                                                     std::max(0.0F, 1 - float(std::abs(key - blinkKey)) / 2)});
    return channel;
}

Clip clipOf(const Motion& motion, int morphingNode)
{
    std::map<Joint, std::vector<Swing>> ofJoints;
    for (const Swing& swing : motion.swings)
        ofJoints[swing.joint].push_back(swing);
    Clip clip{motion.name};
    for (const auto& [joint, swings] : ofJoints)
        clip.channels.push_back(turnsOf(joint, swings, motion.periods));
    if (motion.bob > 0)
        clip.channels.push_back(pathOfHips(motion));
    clip.channels.push_back(breathAndBlink(morphingNode));
    return clip;
}

/// The arms swing against the legs, and a knee bends most while its foot comes forward.
std::vector<Swing> strides(double thigh, double knee, double arm, double lift)
{
    return {{Hips, Y, 0, -5},
            {Chest, Y, 0, 12},
            {Chest, Z, 0, 3, 0.25},
            {Head, Y, 0, -6},
            {LeftThigh, X, -lift, -thigh},
            {RightThigh, X, -lift, thigh},
            {LeftShin, X, knee, knee, 0.72},
            {RightShin, X, knee, knee, 0.22},
            {LeftArm, X, 0, arm},
            {LeftArm, Z, -52},
            {LeftForearm, Y, -28, 14},
            {RightArm, X, 0, -arm / 2},
            {RightArm, Z, 52},
            {RightForearm, Y, 40, 10}};
}

} // namespace

std::vector<Node> makeSkeleton()
{
    return {{"hips", -1, hipsAtRest},
            {"chest", Hips, {0, 0.25, 0}},
            {"head", Chest, {0, 0.37, 0}},
            {"left arm", Chest, {0.38, 0.19, 0}},
            {"left forearm", LeftArm, {0.28, 0, 0}},
            {"right arm", Chest, {-0.38, 0.19, 0}},
            {"right forearm", RightArm, {-0.28, 0, 0}},
            {"left thigh", Hips, {0.19, -0.12, 0}},
            {"left shin", LeftThigh, {0, -0.28, 0}},
            {"right thigh", Hips, {-0.19, -0.12, 0}},
            {"right shin", RightThigh, {0, -0.28, 0}}};
}

std::vector<Clip> makeClips(int morphingNode)
{
    const std::vector<Swing> waving = {{LeftArm, Z, 8, 7},   {LeftArm, Y, -14},     {LeftForearm, Z, 42, 22, 0.1},
                                       {RightArm, Z, 36, 2}, {RightArm, X, -40},    {RightForearm, Y, 34, 3},
                                       {Chest, Z, 3, 2},     {Head, Z, 3, 3, 0.15}, {LeftThigh, Y, 14},
                                       {RightThigh, Y, -14}};
    return {clipOf({"Wave", 2, waving}, morphingNode),
            clipOf({"March", 1, strides(32, 30, 45, 24), 0, 0.02}, morphingNode),
            clipOf({"Walk", 2, strides(27, 20, 30, 12), 2.4, 0.04}, morphingNode)};
}

} // namespace tessera::ui::sample
