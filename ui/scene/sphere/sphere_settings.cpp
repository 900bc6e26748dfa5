#include "scene/sphere/sphere_settings.h"

#include "scene/sphere/evolution.h"

#include <tessera/error.h>

#include <utility>

namespace tessera::ui {
namespace {

/// A change of `stopsAt` alone would count as none, so the evolution moves on by this with it.
constexpr double nudge = 1e-6;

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
    table.beginGroup({.title = "Geodesic", .startsFolded = true});
    const auto isEquilateral = when<SphereSettings>([](const auto& s) {
                                   return s.base != SphereBase::Cube && s.base != SphereBase::Uv;
                               }).because("The base solid must be made of triangles.");
    table.add(&SphereSettings::skew, {.name = "skew",
                                      .label = "Skew",
                                      .help = "The second number of a geodesic sphere: 0 gives class I, the frequency "
                                              "gives class II, and any other gives class III",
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
               .label = "Dual (Goldberg polyhedron)",
               .help = "Replaces each vertex with a flat polygon. An icosahedron gives hexagons and twelve pentagons",
               .exclusiveGroup = "story",
               .combines = true,
               .bringsDefaults = true,
               .needs = {isEquilateral},
               .onChange = {then<SphereSettings>(showDual)}});
    table.add(&SphereSettings::dome,
              {.name = "dome",
               .label = "Dome height",
               .help = "Keeps this fraction of the sphere's height, cut at the nearest ring of vertices",
               .placeholder = "FRACTION",
               .defaultText = "the whole sphere",
               .range = {0.001, 1},
               .slider = {0.125, 1},
               .clearedText = "Whole",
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
        table.add(&SphereSettings::level,
                  levelSetting("The number of subdivision steps. Each turns one triangle into four"));
        table.add(&SphereSettings::frequency, {.name = "frequency",
                                               .label = "Frequency",
                                               .help = "The number of segments along each edge of the base solid, "
                                                       "instead of a level. Level L is frequency 2^L",
                                               .range = {1, 2'000'000'000},
                                               .inUse =
                                                   [](const Settings& s) {
                                                       const std::optional<int>& level =
                                                           static_cast<const SphereSettings&>(s).level;
                                                       return level ? std::optional(std::exp2(*level)) : std::nullopt;
                                                   },
                                               .exclusiveGroup = "resolution"});
        table.add(
            &SphereSettings::maxError,
            {.name = "max-error",
             .label = "Max error",
             .help = "Chooses the coarsest sphere that stays within this distance of the true one, instead of a level",
             .placeholder = "E",
             .range = {1e-15, 1e15},
             .slider = {1e-6, 0.5},
             .hundredPercent = [](const Settings& s) { return 2 * static_cast<const SphereSettings&>(s).radius; },
             .logarithmic = true,
             .decimals = 6,
             .exclusiveGroup = "resolution"});
        table.add(&SphereSettings::radius,
                  {.name = "radius",
                   .label = "Radius",
                   .help = "The radius of the exported sphere. The error is measured at this size",
                   .placeholder = "R",
                   .range = {1e-9, 1e12},
                   .logarithmic = true,
                   .decimals = 6});
        table.add(&SphereSettings::fit, fitSetting());
        addGeodesicSettings(table);
        addAdaptiveSettings(table, "Uses only as many levels as the zoom needs");
        table.beginGroup({.title = "Compare", .startsFolded = true});
        const auto comparing = when<SphereSettings>(&SphereSettings::compare).because("Turn on “Compare two spheres”.");
        table.add(&SphereSettings::compare,
                  {.name = "compare",
                   .label = "Compare two spheres",
                   .help = "Shows a second construction beside the first, and plots the error of every construction",
                   .exclusiveGroup = "story",
                   .combines = true});
        table.add(&SphereSettings::compareBase, {.name = "compare-base",
                                                 .label = "Base solid",
                                                 .help = "The base solid of the second sphere",
                                                 .choices = baseNames,
                                                 .needs = {comparing}});
        table.add(&SphereSettings::compareMethod,
                  {.name = "compare-method",
                   .label = "Method",
                   .help = "The subdivision method of the second sphere",
                   .choices = methodNames,
                   .needs = {when<SphereSettings>([](const auto& s) {
                                 return s.compare && s.compareBase != SphereBase::Uv;
                             }).because("Compare with a second sphere that is not a UV sphere.")}});
        table.add(&SphereSettings::compareCounts,
                  {.name = "compare-counts",
                   .label = "Match triangle counts",
                   .help = "Gives the second sphere the nearest number of triangles instead of the same frequency",
                   .needs = {comparing}});
        addShadingSettings(table);
        table.add(&SphereSettings::colorBy, {.name = "color-by",
                                             .label = "Colour by",
                                             .help = "Colours the sphere by its level, its distance from the true "
                                                     "sphere, triangle area, texture stretch or type of strut",
                                             .choices = {"none", "level", "error", "area", "stretch", "strut"},
                                             .needs = {when<SphereSettings>([](const auto& s) {
                                                           return !s.evolution;
                                                       }).because("Leave the evolution first.")}});
        addFigureSettings(table);
        table.add(&SphereSettings::errorPlot,
                  {.name = "error-plot",
                   .label = "Show only the error plot",
                   .help = "Fills the picture with a plot of the error of every construction",
                   .exclusiveGroup = "story",
                   .combines = true});
        addTextureSettings(table);
        addMappingSettings(table);
        table.addRule("mapping", then<SphereSettings>([](auto& s) {
                          s.textured = s.dual ? s.mapping != SphereMapping::None : s.textured;
                      }));
        addAnimationSettings(table, "How fast the sphere spins, or the evolution goes", -1);
        table.add(&SphereSettings::evolution, {.name = "evolution",
                                               .label = "Evolution",
                                               .help = "The position in the animation from the base solid to the "
                                                       "sphere. 1.5 is halfway from level 1 to level 2",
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
    if (command == Command::Next || command == Command::Previous)
        return stepEvolution(command == Command::Next);
    // It looks paused while it waits.
    if (command == Command::Pause && evolution && std::exchange(stopsAt, HUGE_VAL) <= *evolution) {
        *evolution += nudge;
        paused = true;
    }
    if (command != Command::Finer && command != Command::Coarser)
        return RoundSettings::perform(command);
    // From between two levels, go to the next.
    const double current = level ? *level : std::log2(request(defaultMaxTriangles).resolve().frequency);
    const double next = command == Command::Finer ? std::floor(current) + 1 : std::ceil(current) - 1;
    if (command == Command::Finer && sphereTriangleCount(base, std::exp2(next)) > mostTrianglesByKey)
        return tooFineForKeys;
    setClamped("level", next);
    if (!evolution)
        return {};
    evolution = std::min<double>(*evolution, lastLevel());
    return fmt::format("The evolution goes up to level {}", lastLevel());
}

std::string SphereSettings::stepEvolution(bool forwards)
{
    const bool starts = !evolution;
    if (starts)
        set("evolution", 0.0);
    std::vector<double> stops;
    for (int whole = 0; whole < lastLevel(); ++whole) {
        for (const int along : evolutionStops)
            stops.push_back((100 * whole + along) / 100.0);
    }
    stops.push_back(lastLevel());
    // A second press does not wait for the first to be played.
    const double from = paused || stopsAt == HUGE_VAL ? *evolution : stopsAt;
    if (forwards && !starts) {
        stopsAt = *std::upper_bound(stops.begin(), stops.end() - 1, from);
        evolution = std::min(from + nudge, stopsAt);
    } else {
        evolution = stopsAt = *(std::lower_bound(stops.begin() + 1, stops.end(), from) - 1);
    }
    paused = false;
    return {};
}

void SphereSettings::settle()
{
    // Other settings clear the evolution too, so its own row would not see every change of it.
    if (!std::exchange(m_wasEvolving, evolution.has_value()) && evolution) {
        showFacets(*this);
        stopsAt = HUGE_VAL;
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
    stopsAt = static_cast<const SphereSettings&>(from).stopsAt;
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
