#include "scene/sphere/round_settings.h"

#include "base/limits.h"
#include "base/text.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

SphereMapping mappingFor(const ImageRef& image)
{
    const bool worldMap = image && std::abs(image->aspect() - 2) <= 0.02 + 1e-12;
    return worldMap ? SphereMapping::Equirectangular : SphereMapping::Decal;
}

} // namespace

SphereOptions RoundSettings::sphereOptions(std::uint64_t maxTriangles) const
{
    SphereOptions options{
        .base = base, .method = method, .radius = radius, .fit = fit, .mapping = mapping, .maxTriangles = maxTriangles};
    if (mapping == SphereMapping::Decal)
        options.decal = {decalAt.x, decalAt.y, decalAngle, texture ? texture->aspect() : 1};
    return options;
}

bool RoundSettings::showsTexture() const
{
    return textured && mapping != SphereMapping::None && shading != Shading::Wireframe;
}

SurfaceStyle RoundSettings::texturedStyle(const SceneContext& context) const
{
    SurfaceStyle result = style();
    if (showsTexture()) {
        result.texture = texture ? texture : context.chart(mapping);
        result.decal = mapping == SphereMapping::Decal;
    }
    return result;
}

std::string RoundSettings::placeDecal(const glm::dvec3& direction)
{
    const glm::dvec2 radians(std::atan2(direction.y, std::hypot(direction.x, direction.z)),
                             std::atan2(direction.x, direction.z));
    decalAt = glm::round(glm::degrees(radians) * 100.0) / 100.0;
    mapping = SphereMapping::Decal;
    if (!showsTexture())
        perform(Command::Texture);
    return fmt::format("Decal at {:.1f}°, {:.1f}°", decalAt.x, decalAt.y);
}

std::string RoundSettings::perform(Command command)
{
    if (command == Command::Texture && mapping == SphereMapping::None) {
        mapping = mappingFor(texture);
        textured = false;
    }
    return Settings::perform(command);
}

const std::vector<std::string> baseNames = {"octahedron", "icosahedron", "tetrahedron", "cube", "uv"};
const std::vector<std::string> methodNames = {"recursive", "one-pass", "great-circle"};

void addConstructionSettings(SettingTable& table)
{
    table.beginGroup({"Shape"});
    table.add(&RoundSettings::base,
              {.name = "base",
               .label = "Base solid",
               .help = "The solid that is subdivided. UV is a globe of latitude and longitude bands",
               .choices = baseNames});
    table.add(&RoundSettings::method, {.name = "method",
                                       .label = "Method",
                                       .help = "Recursive halves the edges level by level, one-pass divides each flat "
                                               "face once, and great-circle divides arcs equally",
                                       .choices = methodNames,
                                       .needs = {when<RoundSettings>([](const auto& s) {
                                                     return s.base != SphereBase::Uv;
                                                 }).because("A UV sphere has only one method.")}});
}

Setting fitSetting()
{
    return {
        .name = "fit",
        .label = "Fit",
        .help =
            "Inscribed puts the vertices on the sphere. Balanced lets the faces straddle it, which halves the error",
        .choices = {"inscribed", "balanced"}};
}

Setting levelSetting(const std::string& help)
{
    return {.name = "level",
            .label = "Level",
            .help = help,
            .range = {0, 999},
            .slider = {0, 10},
            .exclusiveGroup = "resolution"};
}

void requireLevel(SphereBase base, int level, int copies, std::uint64_t maxTriangles)
{
    requireTriangles(copies * sphereTriangleCount(base, std::exp2(level)), maxTriangles,
                     copies == 1 ? fmt::format("Level {}", level)
                                 : fmt::format("Drawing {} spheres at level {}", groupDigits(copies), level));
}

void addMappingSettings(SettingTable& table)
{
    const auto isDecal = when<RoundSettings>([](const auto& s) {
                             return s.mapping == SphereMapping::Decal;
                         }).because("The mapping is not a decal.");
    table.addRule("texture", then<RoundSettings>([](auto& s) { s.mapping = mappingFor(s.texture); }));
    table.add(&RoundSettings::mapping, {.name = "mapping",
                                        .label = "Mapping",
                                        .help = "Puts the picture on one part of the sphere as a decal, or wraps it "
                                                "around as a world map. A picture with sides of 2:1 starts as a map",
                                        .choices = {"none", "decal", "equirectangular"}});
    table.add(&RoundSettings::decalAt,
              {.name = "decal-at",
               .label = "Decal position",
               .help = "The latitude and longitude of the decal's centre. Ctrl+click on the sphere moves it",
               .unit = "°",
               .placeholder = "LAT,LON",
               .range = {-90, 90},
               .secondRange = {-360, 360},
               .decimals = 1,
               .needs = {isDecal}});
    table.add(&RoundSettings::decalAngle, {.name = "decal-angle",
                                           .label = "Decal size",
                                           .help = "The angle that the longer side of the picture covers",
                                           .unit = "°",
                                           .placeholder = "DEG",
                                           .range = {0.1, 360},
                                           .slider = {5, 180},
                                           .decimals = 1,
                                           .needs = {isDecal}});
}

} // namespace tessera::ui
