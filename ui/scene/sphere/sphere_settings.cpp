#include "scene/sphere/sphere_settings.h"

namespace tessera::ui {

SphereSettings::SphereSettings()
{
    textured = true;
    paused = true;
}

const SettingTable& SphereSettings::table() const
{
    static const SettingTable settings = [] {
        SettingTable table;
        addConstructionSettings(table);
        table.add(&SphereSettings::level, levelSetting("Each level turns one triangle into four"));
        table.add(&SphereSettings::frequency,
                  {.name = "frequency",
                   .label = "Frequency",
                   .help = "Parts to each edge of the base, in place of the level; level L is frequency 2^L",
                   .range = {1, 2'000'000'000},
                   .exclusiveGroup = "resolution"});
        table.add(&SphereSettings::maxError,
                  {.name = "max-error",
                   .label = "Max error",
                   .help = "Take the coarsest sphere that lies within this of the true one, in place of the level",
                   .placeholder = "E",
                   .range = {1e-15, 1e15},
                   .slider = {1e-6, 0.5},
                   .logarithmic = true,
                   .decimals = 6,
                   .exclusiveGroup = "resolution"});
        table.add(&SphereSettings::radius, {.name = "radius",
                                            .label = "Radius",
                                            .help = "The size of the exported sphere, and the scale of its error",
                                            .placeholder = "R",
                                            .range = {1e-9, 1e12},
                                            .logarithmic = true,
                                            .decimals = 6});
        table.add(&SphereSettings::fit, fitSetting());
        addAdaptiveSettings(table, "Follow the zoom, up to the level");
        table.beginGroup({"Compare"});
        const auto comparing = when<SphereSettings>(&SphereSettings::compare);
        table.add(&SphereSettings::compare,
                  {.name = "compare",
                   .label = "Side by side",
                   .help = "Show a second construction on the same camera, and plot the error of all of them"});
        table.add(&SphereSettings::compareBase, {.name = "compare-base",
                                                 .label = "Base",
                                                 .help = "The second sphere's base",
                                                 .choices = baseNames,
                                                 .enabled = comparing});
        table.add(&SphereSettings::compareMethod, {.name = "compare-method",
                                                   .label = "Method",
                                                   .help = "The second sphere's method",
                                                   .choices = methodNames,
                                                   .enabled = when<SphereSettings>([](const auto& s) {
                                                       return s.compare && s.compareBase != SphereBase::Uv;
                                                   })});
        addShadingSettings(table);
        table.add(&SphereSettings::colorBy,
                  {.name = "color-by",
                   .label = "Colour by",
                   .help = "The level, or a heat map of distance from the sphere, triangle area or texture stretch",
                   .choices = {"none", "level", "error", "area", "stretch"}});
        addTextureSettings(table);
        addMappingSettings(table);
        addAnimationSettings(table, "How fast the sphere spins");
        addPictureSettings(table);
        addOrbitSettings(table);
        return table;
    }();
    return settings;
}

std::string SphereSettings::perform(Command command)
{
    if (command == Command::More || command == Command::Less)
        return "Variation belongs to the Field (Ctrl+2)";
    if (command != Command::Finer && command != Command::Coarser)
        return RoundSettings::perform(command);
    // From between two levels, go to the next.
    const double current = level ? *level : std::log2(request(defaultMaxTriangles).resolve().frequency);
    setClamped("level", command == Command::Finer ? std::floor(current) + 1 : std::ceil(current) - 1);
    return {};
}

void SphereSettings::check(std::uint64_t maxTriangles) const
{
    if (colorBy == SphereColoring::Stretch && mapping == SphereMapping::None)
        throw OptionError("Texture stretch needs a mapping. Choose decal or equirectangular.");
    std::vector<SphereRequest> shown = {request(maxTriangles)};
    if (compare)
        shown.push_back(rivalRequest(maxTriangles));
    for (const SphereRequest& sphere : shown) {
        if (level)
            requireLevel(sphere.options.base, *level, 1, maxTriangles);
        validate(sphere.options);
    }
}

SphereRequest SphereSettings::request(std::uint64_t maxTriangles) const
{
    SphereRequest result{sphereOptions(maxTriangles), maxError};
    result.options.frequency = level ? 1 << std::min(*level, 30) : frequency.value_or(1);
    return result;
}

SphereRequest SphereSettings::rivalRequest(std::uint64_t maxTriangles) const
{
    SphereRequest result = request(maxTriangles);
    result.options.base = compareBase;
    result.options.method = compareMethod;
    return result;
}

SphereOptions SphereRequest::resolve(const JobControl& job) const
{
    SphereOptions resolved = options;
    if (maxError)
        resolved.frequency = sphereFrequencyFor(*maxError, options, job);
    return resolved;
}

} // namespace tessera::ui
