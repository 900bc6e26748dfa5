#include "scene/sphere/sphere_settings.h"

#include <tessera/error.h>

#include <utility>

namespace tessera::ui {
namespace {

void showFacets(Settings& settings)
{
    if (settings.shading != Shading::Wireframe) {
        settings.shading = Shading::Flat;
        settings.wireOverlay = true;
    }
}

void suitMethodToSkew(SphereSettings& settings)
{
    if (settings.skew > 0 && settings.method == SphereMethod::Recursive)
        settings.method = SphereMethod::OnePass;
}

void showDual(SphereSettings& settings)
{
    if (!settings.dual)
        return;
    showFacets(settings);
    // The built-in chart would only cut the polygons of an export up.
    settings.textured = settings.textured && settings.texture;
}

void addGeodesicSettings(SettingTable& table)
{
    table.beginGroup({.title = "Geodesic", .isTucked = true});
    const auto isEquilateral =
        when<SphereSettings>([](const auto& s) { return s.base != SphereBase::Cube && s.base != SphereBase::Uv; });
    table.add(&SphereSettings::skew,
              {.name = "skew",
               .label = "Skew",
               .help = "The second number of the geodesic (frequency, K): equal to the frequency for class II, and "
                       "otherwise class III; the method is then one-pass unless it is great-circle",
               .placeholder = "K",
               .range = {0, 100'000},
               .slider = {0, 12},
               .exclusiveGroup = "story",
               .combines = true,
               .bringsDefaults = true,
               .needs = {isEquilateral},
               .onChange = {then<SphereSettings>(suitMethodToSkew)}});
    table.add(&SphereSettings::dual,
              {.name = "dual",
               .label = "Dual (Goldberg)",
               .help = "A flat polygon in place of each vertex: on the icosahedron, hexagons and twelve pentagons",
               .exclusiveGroup = "story",
               .combines = true,
               .bringsDefaults = true,
               .needs = {isEquilateral},
               .onChange = {then<SphereSettings>(showDual)}});
    table.add(&SphereSettings::dome,
              {.name = "dome",
               .label = "Dome",
               .help = "Keep this share of the sphere's height, cut at the nearest ring of vertices",
               .placeholder = "FRACTION",
               .defaultText = "the whole sphere",
               .range = {0.001, 1},
               .slider = {0.125, 1},
               .decimals = 3,
               .exclusiveGroup = "story",
               .combines = true});
}

/// The frequency that gives the nearest number of triangles, by ratio.
int frequencyNear(double triangles, const SphereOptions& options)
{
    const bool doubles = options.method == SphereMethod::Recursive && options.base != SphereBase::Uv;
    const auto isTooFew = [&](int frequency, int next) {
        return sphereTriangleCount(options.base, frequency) * sphereTriangleCount(options.base, next) <
               triangles * triangles;
    };
    int frequency = 1;
    while (frequency < 1 << 16 && isTooFew(frequency, doubles ? 2 * frequency : frequency + 1))
        frequency += doubles ? frequency : 1;
    return frequency;
}

} // namespace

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
                   .hundredPercent = [](const Settings& s) { return 2 * static_cast<const SphereSettings&>(s).radius; },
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
        addGeodesicSettings(table);
        addAdaptiveSettings(table, "Follow the zoom, up to the level");
        table.beginGroup({"Compare"});
        const auto comparing = when<SphereSettings>(&SphereSettings::compare);
        table.add(&SphereSettings::compare,
                  {.name = "compare",
                   .label = "Side by side",
                   .help = "Show a second construction on the same camera, and plot the error of all of them",
                   .exclusiveGroup = "story",
                   .combines = true});
        table.add(&SphereSettings::compareBase, {.name = "compare-base",
                                                 .label = "Base",
                                                 .help = "The second sphere's base",
                                                 .choices = baseNames,
                                                 .needs = {comparing}});
        table.add(&SphereSettings::compareMethod, {.name = "compare-method",
                                                   .label = "Method",
                                                   .help = "The second sphere's method",
                                                   .choices = methodNames,
                                                   .needs = {when<SphereSettings>([](const auto& s) {
                                                       return s.compare && s.compareBase != SphereBase::Uv;
                                                   })}});
        table.add(&SphereSettings::compareCounts,
                  {.name = "compare-counts",
                   .label = "Match triangles",
                   .help = "Give the second sphere the nearest number of triangles, in place of the same frequency",
                   .needs = {comparing}});
        addShadingSettings(table);
        table.add(&SphereSettings::colorBy,
                  {.name = "color-by",
                   .label = "Colour by",
                   .help = "The level; a heat map of distance from the sphere, triangle area or texture stretch; or "
                           "each edge's type of strut",
                   .choices = {"none", "level", "error", "area", "stretch", "strut"},
                   .needs = {when<SphereSettings>([](const auto& s) { return !s.evolution; })}});
        addFigureSettings(table);
        table.add(&SphereSettings::errorPlot, {.name = "error-plot",
                                               .label = "Error plot alone",
                                               .help = "Fill the picture with the plot of every construction's error",
                                               .exclusiveGroup = "story",
                                               .combines = true});
        addTextureSettings(table);
        addMappingSettings(table);
        table.addRule("mapping", then<SphereSettings>([](auto& s) {
                          s.textured = s.dual ? s.mapping != SphereMapping::None : s.textured;
                      }));
        addAnimationSettings(table, "How fast the sphere spins, or the evolution goes");
        table.add(&SphereSettings::evolution, {.name = "evolution",
                                               .label = "Evolution",
                                               .help = "The place in the story of the levels, which plays on up to the "
                                                       "level: 1.5 is half-way from level 1 to level 2",
                                               .defaultText = "no story",
                                               .range = {0, highestEvolution},
                                               .slider = {0, 5},
                                               .exclusiveGroup = "story",
                                               .camera = true,
                                               .bringsDefaults = true});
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
    set("evolution", {});
    // From between two levels, go to the next.
    const double current = level ? *level : std::log2(request(defaultMaxTriangles).resolve().frequency);
    setClamped("level", command == Command::Finer ? std::floor(current) + 1 : std::ceil(current) - 1);
    return {};
}

void SphereSettings::settle()
{
    // Other settings clear the evolution too, so its own row would not see every change of it.
    if (!std::exchange(m_wasEvolving, evolution.has_value()) && evolution) {
        showFacets(*this);
        skew = 0;
        dual = compare = errorPlot = false;
        colorBy = SphereColoring::None;
    }
}

int SphereSettings::lastLevel() const
{
    constexpr int forAnError = 4;
    return std::clamp(level.value_or(frequency ? int(std::ceil(std::log2(*frequency))) : forAnError), 1,
                      highestEvolution);
}

void SphereSettings::takeCamera(const Settings& from)
{
    Settings::takeCamera(from);
    // The story goes on through an undo, unless that brings back something that it cannot show.
    if (skew > 0 || dual || dome || compare || errorPlot || colorBy != SphereColoring::None)
        evolution.reset();
    m_wasEvolving = evolution.has_value();
}

void SphereSettings::circle(double degrees)
{
    spins = false;
    Settings::circle(degrees);
}

void SphereSettings::check(std::uint64_t maxTriangles) const
{
    if (colorBy == SphereColoring::Stretch && mapping == SphereMapping::None)
        throw OptionError("Texture stretch needs a mapping. Choose decal or equirectangular.");
    if (colorBy == SphereColoring::Area && dual)
        throw OptionError("The heat map of area is for triangles. A dual's parts list has the area of each cell.");
    if (colorBy != SphereColoring::None && evolution)
        throw OptionError("The evolution is drawn in the plain colour or the texture, so color-by must be none.");
    std::vector<SphereRequest> shown = {request(maxTriangles)};
    if (compare)
        shown.push_back(rivalRequest(maxTriangles, countTriangles(shown[0].options)));
    for (const SphereRequest& sphere : shown) {
        if (level && sphere.options.frequency == shown[0].options.frequency)
            requireLevel(sphere.options.base, *level, 1, maxTriangles);
        validate(sphere.options);
    }
}

SphereRequest SphereSettings::request(std::uint64_t maxTriangles) const
{
    SphereRequest result{sphereOptions(maxTriangles), maxError};
    result.options.frequency = level ? 1 << std::min(*level, 30) : frequency.value_or(1);
    result.options.skew = skew;
    result.options.dual = dual;
    result.options.dome = dome.value_or(1);
    return result;
}

SphereRequest SphereSettings::rivalRequest(std::uint64_t maxTriangles, double triangles) const
{
    SphereRequest result = request(maxTriangles);
    result.options.base = compareBase;
    result.options.method = compareMethod;
    result.options.skew = 0;
    result.options.dual = false;
    if (compareCounts) {
        result.maxError.reset();
        result.options.frequency = frequencyNear(triangles, result.options);
    }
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
