#include "scene/mesh/framing.h"

#include "scene/mesh/preview.h"

#include <tessera/inspect.h>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cfloat>

namespace tessera::ui {
namespace {

using Points = std::vector<glm::dvec3>;

/// Enough vertices to bound a mesh by.
Mesh thinned(const Mesh& mesh)
{
    Buffer<glm::uvec3> dots;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); vertex += 1 + mesh.positions.size() / 5000)
        dots.push_back(glm::uvec3(std::uint32_t(vertex)));
    return movingPartOf(mesh, dots);
}

std::vector<Pose> posesThrough(const Model& model, int clip)
{
    constexpr int moments = 12;
    std::vector<Pose> poses;
    for (int moment = 0; moment <= (clip < 0 ? 0 : moments); ++moment)
        poses.push_back(poseAt(model, clip, clip < 0 ? 0 : duration(model.clips[clip]) * moment / moments));
    return poses;
}

/// For each pose, points of the surface; or the joints, of a model that is only a skeleton.
std::vector<Points> pointsIn(const Model& model, const std::vector<Pose>& poses, const std::vector<int>& joints)
{
    std::vector<std::vector<Mesh>> thinnedShapes;
    for (const Shape& shape : model.shapes) {
        std::vector<Mesh>& meshes = thinnedShapes.emplace_back();
        for (const Primitive& primitive : shape.primitives)
            meshes.push_back(thinned(primitive.mesh));
    }
    std::vector<Points> ofPoses;
    for (const Pose& pose : poses) {
        Points& points = ofPoses.emplace_back();
        for (const PosedShape& placed : poseShapes(model, pose)) {
            for (const Mesh& few : thinnedShapes[placed.shape]) {
                const Mesh moved = deformed(few, placed.deformation);
                points.insert(points.end(), moved.positions.begin(), moved.positions.end());
            }
        }
        for (const int joint : points.empty() ? joints : std::vector<int>())
            points.emplace_back(pose.world[joint][3]);
    }
    return ofPoses;
}

Framing sphereAround(const Points& points)
{
    glm::dvec3 low(DBL_MAX);
    glm::dvec3 high(-DBL_MAX);
    for (const glm::dvec3& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    Framing framing{(low + high) / 2.0, 0, low.y};
    for (const glm::dvec3& point : points)
        framing.radius = std::max(framing.radius, glm::distance(point, framing.centre));
    return framing.radius > 0 && std::isfinite(framing.radius) ? framing : Framing();
}

/// The nodes that carry more than half of the joints, or without joints of the shapes, from the top down.
std::vector<int> trunkOf(const Model& model, std::vector<int> carried)
{
    const bool hasJoints = !carried.empty();
    for (int node = 0; !hasJoints && node < int(model.nodes.size()); ++node) {
        if (model.nodes[node].shape >= 0)
            carried.push_back(node);
    }
    std::vector<std::size_t> loads(model.nodes.size());
    int step = -1;
    for (const int start : carried) {
        for (int node = start; node >= 0; node = model.nodes[node].parent)
            ++loads[node];
    }
    const auto isTrunk = [&](int node) { return 2 * loads[node] > carried.size(); };
    std::vector<int> trunkChild(model.nodes.size(), -1);
    for (int node = 0; node < int(model.nodes.size()); ++node) {
        if (const int parent = model.nodes[node].parent; isTrunk(node))
            (parent < 0 ? step : trunkChild[parent]) = node;
    }
    std::vector<int> trunk;
    for (; step >= 0; step = trunkChild[step])
        trunk.push_back(step);
    return trunk;
}

/// Following hips that only sway would make the world wobble.
int findRoot(const std::vector<int>& trunk, const std::vector<Pose>& poses, double radius)
{
    for (const int node : trunk) {
        const Framing along{.root = node};
        const auto isFarOff = [&](const Pose& pose) {
            return glm::distance(along.travelIn(pose), along.travelIn(poses[0])) > radius / 2;
        };
        if (std::ranges::any_of(poses, isFarOff))
            return node;
    }
    return -1;
}

} // namespace

glm::dvec3 Framing::travelIn(const Pose& pose) const
{
    return root < 0 ? glm::dvec3(0) : glm::dvec3(pose.world[root][3]) * glm::dvec3(1, 0, 1);
}

glm::dmat4 Framing::toUnitSphere(const Pose& pose) const
{
    return glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(1 / radius)), -centre - travelIn(pose));
}

Framing findFraming(const Model& model, int clip, bool follows)
{
    const std::vector<int> joints = summarize(model).joints;
    const std::vector<Pose> poses = posesThrough(model, clip);
    const std::vector<Points> ofPoses = pointsIn(model, poses, joints);
    const Framing along{.root =
                            follows ? findRoot(trunkOf(model, joints), poses, sphereAround(ofPoses[0]).radius) : -1};
    Points points;
    for (std::size_t moment = 0; moment < poses.size(); ++moment) {
        for (const glm::dvec3& point : ofPoses[moment])
            points.push_back(point - along.travelIn(poses[moment]));
    }
    Framing framing = sphereAround(points);
    framing.root = along.root;
    return framing;
}

} // namespace tessera::ui
