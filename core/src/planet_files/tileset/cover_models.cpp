#include "planet_files/tileset/cover_models.h"

#include "base/attribute_view.h"
#include "base/srgb.h"
#include "mesh/normals.h"

namespace tessera::planet {
namespace {

using CoverKind = GroundCover::Kind;

/// A point of an outline that is turned around the upright axis. A radius of 0 is the tip.
struct OutlinePoint {
    float radius;
    float height;
    /// How much light gets there, or 0 for bark.
    float shade;
};

/// Of height 1. Each starts below its foot, so that it stays in the ground on a slope.
std::vector<OutlinePoint> outlineOf(CoverKind kind)
{
    switch (kind) {
    case CoverKind::Conifer:
        return {{0.02F, -0.2F, 0}, {0.018F, 0.17F, 0}, {0.2F, 0.14F, 0.6F}, {0, 1, 1.1F}};
    case CoverKind::Broadleaf:
        return {{0.035F, -0.2F, 0}, {0.025F, 0.28F, 0}, {0.34F, 0.42F, 0.6F}, {0.3F, 0.8F, 1}, {0, 1, 1.1F}};
    case CoverKind::Stone:
        return {{0.95F, -0.6F, 0.8F}, {0.92F, 0.25F, 0.9F}, {0.5F, 0.78F, 1}, {0, 0.9F, 1}};
    default:
        return {{0.3F, -0.2F, 0.4F}, {0.7F, 0.35F, 0.7F}, {0.5F, 0.8F, 1}, {0, 1, 1.1F}};
    }
}

Mesh turnedShape(CoverKind kind, const glm::vec3& color)
{
    constexpr glm::vec3 bark(0.06F, 0.04F, 0.025F);
    // A hexagon that is not quite regular.
    constexpr std::array<glm::vec2, 6> ring = {
        {{1.08, 0}, {0.42, -0.8}, {-0.52, -0.93}, {-0.9, 0.05}, {-0.55, 0.86}, {0.5, 0.8}}};
    constexpr std::uint32_t around = ring.size();
    Mesh mesh;
    std::vector<glm::vec3> colors;
    for (const auto& [radius, height, shade] : outlineOf(kind)) {
        const auto first = std::uint32_t(mesh.positions.size());
        for (std::uint32_t step = 0; step < around; ++step) {
            const std::uint32_t next = (step + 1) % around;
            if (radius > 0 || step == 0) {
                mesh.positions.push_back({radius * ring[step].x, height, radius * ring[step].y});
                colors.push_back(shade > 0 ? glm::min(color * shade, 1.0F) : bark);
            }
            if (first > 0)
                mesh.triangles.push_back(
                    {first - around + step, first - around + next, radius > 0 ? first + next : first});
            if (first > 0 && radius > 0)
                mesh.triangles.push_back({first - around + step, first + next, first + step});
        }
    }
    std::ranges::copy(colors, addAttribute<glm::vec3>(mesh, attribute::color).begin());
    return withGuessedNormals(mesh);
}

} // namespace

void addCover(Model& model, std::span<const StandingCover> standing, const MeshFrame& frame)
{
    if (standing.empty())
        return;
    model.materials.push_back({.name = "cover", .roughness = 1, .isDoubleSided = false});
    for (const CoverKind kind : {CoverKind::Conifer, CoverKind::Broadleaf, CoverKind::Shrub, CoverKind::Stone}) {
        Node node{.name = std::string(nameOf(kind)), .shape = int(model.shapes.size())};
        glm::dvec3 colors(0);
        for (const auto& [direction, radius, cover] : standing) {
            if (cover.kind != kind)
                continue;
            colors += glm::dvec3(cover.color);
            // Half a turn of the axis is a whole turn of the plant.
            const float sine = float(cover.variant) / 128 - 1;
            node.instances.push_back({(direction * radius - frame.origin) * frame.axes,
                                      glm::quat(std::sqrt(1 - sine * sine), 0, sine, 0), glm::vec3(cover.height)});
        }
        if (node.instances.empty())
            continue;
        const glm::vec3 mean = colors / (255.0 * double(node.instances.size()));
        model.shapes.push_back({node.name,
                                {{turnedShape(kind, {toLinear(mean.r), toLinear(mean.g), toLinear(mean.b)}),
                                  int(model.materials.size()) - 1}}});
        model.nodes.push_back(std::move(node));
    }
}

} // namespace tessera::planet
