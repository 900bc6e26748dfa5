// The figure is the skin of a few cells of an uneven grid, rounded off a little. It stands in a T, facing +Z.

#include "support/block_figure.h"

#include "base/attribute_view.h"

#include <tessera/pose.h>

#include <algorithm>
#include <map>
#include <numbers>

namespace tessera::test {
namespace {

constexpr std::string_view cells[] = { // from the top down
    "....###....", "....###....", ".....#.....", "###########", "....###....",
    "....###....", "....#.#....", "....#.#....", "....#.#...."};
constexpr float columns[] = {-1.2F, -0.98F, -0.72F, -0.5F, -0.33F, -0.08F, 0.08F, 0.33F, 0.5F, 0.72F, 0.98F, 1.2F};
constexpr float rows[] = {2.22F, 1.92F, 1.6F, 1.5F, 1.22F, 1.0F, 0.72F, 0.42F, 0.16F, 0};
constexpr float depths[] = {0.27F, 0.38F, 0.25F, 0.17F, 0.2F, 0.27F, 0.21F, 0.16F, 0.16F, 0.24F};

enum Joint { Hips, Chest, Head, LeftArm, LeftHand, RightArm, RightHand, LeftLeg, LeftFoot, RightLeg, RightFoot };

bool isFilled(const glm::ivec3& cell)
{
    return cell.x >= 0 && cell.x < 11 && cell.y >= 0 && cell.y < 9 && cell.z >= 0 && cell.z < 2 &&
           cells[cell.y][cell.x] == '#';
}

glm::vec3 gridPoint(const glm::ivec3& point)
{
    const float x = columns[point.x];
    const float widened = point.y > 3 || std::abs(x) > 0.1F ? (point.y == 1 ? 1.2F * x : x) : 1.7F * x;
    return {widened, rows[point.y], float(point.z - 1) * (std::abs(x) > 0.4F ? 0.16F : depths[point.y])};
}

/// Twice the triangle's area, along its normal.
glm::dvec3 areaVector(const Mesh& mesh, const glm::uvec3& triangle)
{
    const glm::dvec3 first = mesh.positions[triangle.x];
    return glm::cross(glm::dvec3(mesh.positions[triangle.y]) - first, glm::dvec3(mesh.positions[triangle.z]) - first);
}

glm::vec3 unit(const glm::dvec3& vector)
{
    return vector / glm::length(vector);
}

/// With no hard edge, however sharp the fold.
void addSmoothNormals(Mesh& mesh)
{
    std::vector<glm::dvec3> sums(mesh.positions.size(), glm::dvec3(0));
    for (const glm::uvec3& triangle : mesh.triangles) {
        for (int k = 0; k < 3; ++k)
            sums[triangle[k]] += areaVector(mesh, triangle);
    }
    std::ranges::transform(sums, addAttribute<glm::vec3>(mesh, attribute::normal).begin(), unit);
}

Mesh makeSkin()
{
    Mesh mesh;
    std::map<std::array<int, 3>, std::uint32_t> numbers;
    const auto vertexAt = [&](const glm::ivec3& point) {
        const auto [entry, isNew] = numbers.try_emplace({point.x, point.y, point.z}, std::uint32_t(numbers.size()));
        if (isNew)
            mesh.positions.push_back(gridPoint(point));
        return entry->second;
    };
    std::vector<glm::uvec4> quads;
    for (int index = 0; index < 11 * 9 * 2 * 6; ++index) {
        const glm::ivec3 cell(index / 108, index / 12 % 9, index / 6 % 2);
        const int side = index % 2;
        const glm::imat3x3 axes(1);
        const glm::ivec3 out = axes[index / 2 % 3];
        const glm::ivec3 u = axes[(index / 2 + 1 + side) % 3];
        const glm::ivec3 v = axes[(index / 2 + 2 - side) % 3];
        const glm::ivec3 corner = cell + out * side;
        if (isFilled(cell) && !isFilled(cell + out * (2 * side - 1)))
            quads.push_back(
                glm::uvec4{vertexAt(corner), vertexAt(corner + u), vertexAt(corner + u + v), vertexAt(corner + v)});
    }
    std::vector<glm::vec4> neighbours(mesh.positions.size(), glm::vec4(0));
    for (const glm::uvec4& quad : quads) {
        for (int k = 0; k < 4; ++k)
            neighbours[quad[k]] += glm::vec4(mesh.positions[quad[(k + 1) % 4]], 1);
    }
    for (std::size_t vertex = 0; vertex < neighbours.size(); ++vertex)
        mesh.positions[vertex] =
            glm::mix(mesh.positions[vertex], glm::vec3(neighbours[vertex]) / neighbours[vertex].w, 0.6F);
    for (const glm::uvec4& quad : quads) {
        // The outward diagonal, so that the figure is plump and the same on both sides.
        const bool convex =
            glm::dot(areaVector(mesh, quad), glm::dvec3(mesh.positions[quad.w] - mesh.positions[quad.x])) < 0;
        const glm::uvec4 turned = convex ? quad : glm::uvec4(quad.y, quad.z, quad.w, quad.x);
        mesh.triangles.push_back({turned.x, turned.y, turned.z});
        mesh.triangles.push_back({turned.x, turned.z, turned.w});
    }
    addSmoothNormals(mesh);
    return mesh;
}

/// The front takes the left half of the image, and the back the right, so the vertices between them are copied.
Mesh withUvs(const Mesh& skin)
{
    Mesh mesh;
    std::vector<std::pair<std::uint32_t, bool>> copies;
    for (const glm::uvec3& triangle : skin.triangles) {
        const bool front =
            skin.positions[triangle.x].z + skin.positions[triangle.y].z + skin.positions[triangle.z].z > 0;
        glm::uvec3 corners;
        for (int k = 0; k < 3; ++k) {
            corners[k] = std::uint32_t(std::ranges::find(copies, std::pair(triangle[k], front)) - copies.begin());
            if (corners[k] == copies.size())
                copies.emplace_back(triangle[k], front);
        }
        mesh.triangles.push_back(corners);
    }
    mesh.positions.resize(copies.size());
    const std::span<glm::vec3> normals = addAttribute<glm::vec3>(mesh, attribute::normal);
    const std::span<glm::vec2> uvs = addAttribute<glm::vec2>(mesh, attribute::texCoord);
    for (std::size_t vertex = 0; vertex < copies.size(); ++vertex) {
        const auto [original, front] = copies[vertex];
        mesh.positions[vertex] = skin.positions[original];
        normals[vertex] = viewAs<glm::vec3>(skin.find(attribute::normal))[original];
        uvs[vertex] =
            glm::vec2(front ? 0.25F : 0.75F, 0.95F) + glm::vec2(0.2F, -0.4F) * glm::vec2(mesh.positions[vertex]);
    }
    return mesh;
}

void addWeightsAndMorph(Mesh& mesh)
{
    Attribute swell{std::string(attribute::position), 3};
    for (const glm::vec3& at : mesh.positions) {
        const bool left = at.x > 0;
        const float arm = at.y > 1.1F && at.y < 1.55F ? glm::smoothstep(0.2F, 0.52F, std::abs(at.x)) : 0;
        const float hand = glm::smoothstep(0.55F, 0.95F, std::abs(at.x));
        const float leg = 1 - glm::smoothstep(0.5F, 0.9F, at.y);
        const float foot = 1 - glm::smoothstep(0.2F, 0.6F, at.y);
        const float head = glm::smoothstep(1.48F, 1.7F, at.y);
        const float chest = glm::smoothstep(0.8F, 1.35F, at.y);
        const std::pair<int, float> weights[] = {{left ? LeftArm : RightArm, arm * (1 - hand)},
                                                 {left ? LeftHand : RightHand, arm * hand},
                                                 {left ? LeftLeg : RightLeg, leg * (1 - foot)},
                                                 {left ? LeftFoot : RightFoot, leg * foot},
                                                 {Head, (1 - arm) * head},
                                                 {Chest, (1 - arm) * (1 - head) * chest},
                                                 {Hips, (1 - arm) * (1 - leg) * (1 - chest)}};
        for (const auto& [bone, weight] : weights)
            mesh.influences.push_back({std::uint32_t(bone), weight > 0.03F ? weight : 0});
        mesh.influencesPerVertex = std::size(weights);
        const float belly = std::max(0.0F, 1 - std::abs(at.y - 1) / 0.3F) * (1 - arm);
        for (const float offset : {0.12F * at.x, 0.0F, 0.3F * at.z})
            swell.values.push_back(offset * belly);
    }
    normalizeInfluences(mesh);
    mesh.morphTargets.push_back({{swell}});
}

/// Over two seconds a joint turns about an axis by middle + swing × the cosine, in degrees.
struct Swing {
    Joint joint;
    int axis;
    double middle;
    double swing;
};

Clip makeClip(const char* name, std::initializer_list<Swing> swings, int morphingNode)
{
    Clip clip{name};
    Channel breath{.node = morphingNode, .property = Channel::Property::MorphWeights};
    for (int key = 0; key <= 16; ++key) {
        breath.times.push_back(float(key) / 8);
        breath.values.push_back(float(0.5 - 0.5 * std::cos(key * std::numbers::pi / 8)));
    }
    for (const Swing& swing : swings) {
        Channel& channel = clip.channels.emplace_back(
            Channel{.node = swing.joint, .property = Channel::Property::Rotation, .times = breath.times});
        for (const float phase : breath.values) {
            const glm::quat turn =
                glm::angleAxis(glm::radians(swing.middle + swing.swing * (1 - 2 * phase)), glm::dmat3(1)[swing.axis]);
            channel.values.insert(channel.values.end(), {turn.x, turn.y, turn.z, turn.w});
        }
    }
    clip.channels.push_back(breath);
    return clip;
}

} // namespace

Model blockFigure()
{
    Model model;
    model.nodes = {{"hips", -1, {0, 0.85, 0}},
                   {"chest", Hips, {0, 0.35, 0}},
                   {"head", Chest, {0, 0.38, 0}},
                   {"left arm", Chest, {0.37, 0.16, 0}},
                   {"left forearm", LeftArm, {0.38, 0, 0}},
                   {"right arm", Chest, {-0.37, 0.16, 0}},
                   {"right forearm", RightArm, {-0.38, 0, 0}},
                   {"left thigh", Hips, {0.2, -0.1, 0}},
                   {"left shin", LeftLeg, {0, -0.35, 0}},
                   {"right thigh", Hips, {-0.2, -0.1, 0}},
                   {"right shin", RightLeg, {0, -0.35, 0}}};
    Skin skin;
    for (const glm::dmat4& world : poseAt(model).world) {
        skin.joints.push_back(int(skin.joints.size()));
        skin.inverseBindMatrices.push_back(glm::inverse(world));
    }
    model.skins.push_back(skin);
    const int figure = int(model.nodes.size());
    model.nodes.push_back({.name = "figure", .shape = 0, .skin = 0});
    Mesh mesh = withUvs(makeSkin());
    addWeightsAndMorph(mesh);
    model.shapes.push_back({"figure", {{std::move(mesh), 0}}});
    model.materials.push_back({.name = "figure"});
    model.clips = {makeClip("Wave",
                            {{LeftArm, 2, -18, -48},
                             {LeftHand, 2, 10, -28},
                             {RightArm, 2, 18, -48},
                             {RightHand, 2, -10, -28},
                             {Chest, 2, 0, -7},
                             {Head, 2, 0, -8},
                             {LeftLeg, 2, 5, 0},
                             {RightLeg, 2, -5, 0}},
                            figure),
                   makeClip("March",
                            {{LeftArm, 2, -60, 0},
                             {LeftHand, 1, -40, 35},
                             {RightArm, 2, 60, 0},
                             {RightHand, 1, 40, 35},
                             {Chest, 1, 0, 25},
                             {Head, 1, 0, -18},
                             {LeftLeg, 0, -15, -40},
                             {LeftFoot, 0, 35, 30},
                             {RightLeg, 0, -15, 40},
                             {RightFoot, 0, 35, -30}},
                            figure)};
    return model;
}

} // namespace tessera::test
