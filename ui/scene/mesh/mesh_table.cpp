// The Mesh scene's table of settings, with the rows for its input and its shape.

#include "base/limits.h"
#include "base/text.h"
#include "scene/mesh/mesh_rows.h"
#include "scene/model_rows.h"

#include <tessera/error.h>

namespace tessera::ui::mesh_rows {
namespace {

Range budgetSlider(const Settings& settings)
{
    const double triangles = std::max(1.0, double(inputOf(settings).summary.triangles));
    return {std::ceil(triangles / 100), std::max(4 * triangles, std::clamp(64 * triangles, 20'000.0, 250'000.0))};
}

/// Patterns that match nothing choose every part here. MeshSettings::check() reports them.
std::vector<bool> chooseOrAll(const LoadedModel& input, const Patterns& only, const Patterns& except)
{
    try {
        if (!only.empty() || !except.empty())
            return chooseParts(input.model, only, except);
    } catch (const OptionError&) {
        return std::vector(input.parts.size(), true);
    }
    return std::vector(input.parts.size(), true);
}

std::vector<TickRow> rowsOfParts(const LoadedModel& input, const Patterns& only, const Patterns& except)
{
    const std::vector<bool> isAmongOnly = chooseOrAll(input, only, {});
    const std::vector<bool> isSpared = chooseOrAll(input, {}, except);
    std::vector<TickRow> rows;
    for (const Part& part : input.parts) {
        const bool sharesItsName = input.model.shapes[part.shape].primitives.size() > 1 && !part.material.empty();
        const std::string label = part.name.empty() ? part.material
                                  : sharesItsName   ? part.name + ": " + part.material
                                                    : part.name;
        rows.push_back({singleLine(label.empty() ? part.pattern : label), part.pattern, part.triangles,
                        isSpared[rows.size()], !isAmongOnly[rows.size()]});
    }
    return rows;
}

std::vector<TickRow> partRows(const Settings& anySettings)
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    return rowsOfParts(*settings.input(), settings.subdivision.only, settings.subdivision.except);
}

std::vector<ChoiceRow> bodyRows(const Settings& anySettings)
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    const std::vector<BodyGroup>& groups = settings.input()->bodyGroups;
    std::vector<ChoiceRow> rows;
    for (const std::optional<std::size_t> chosen : chooseBodies(groups, settings.refining.bodies)) {
        const BodyGroup& group = groups[rows.size()];
        ChoiceRow& row = rows.emplace_back(ChoiceRow{group.name, {}, int(chosen.value_or(0))});
        std::ranges::transform(group.choices, std::back_inserter(row.choices), &BodyGroup::Choice::name);
    }
    return rows;
}

void playNewAnimation(MeshSettings& settings)
{
    if (const LoadedModel& input = *settings.input(); !input.options.animations.empty())
        settings.clip = input.clipNames.back();
}

/// For the level, or for the longest edge.
Rule choosesEvenDetail(bool byEdge)
{
    return then<MeshSettings>([byEdge](auto& settings) {
        settings.adaptive = byEdge;
        settings.dropErrorGoals();
    });
}

void addTessellationSettings(SettingTable& table)
{
    table.beginGroup({"Model"});
    const Need rounds = when<MeshSettings>([](const auto& s) { return s.subdivision.scheme != Scheme::Linear; },
                                           "It needs a {} other than linear.", OptionId::Scheme)
                            .because("The Linear scheme does not round the surface.");
    const Need keepsVertices = when<MeshSettings>([](const auto& s) {
                                   return !s.smooths();
                               }).because("It needs the Linear or the Curved scheme.");
    addModelSettings(
        table,
        {.label = "File", .help = "The model to work on", .onChange = {then<MeshSettings>(&MeshSettings::adoptModel)}},
        then<MeshSettings>(playNewAnimation));
    table.beginGroup({.title = "Smoothing", .step = 4});
    table.add(subdivision, &SubdivideOptions::scheme,
              {.name = "scheme",
               .label = "Scheme",
               .help = "Linear keeps the shape. Curved rounds it along its normals and keeps its vertices. Loop "
                       "smooths triangles, and Catmull-Clark smooths polygons into quads",
               .choices = {"linear", "curved", "loop", "catmull-clark"},
               .onChange = {then<MeshSettings>([](auto& s) {
                   s.adaptive &= !s.smooths();
                   s.leaveAsOpened();
               })}});
    table.add(subdivision, &SubdivideOptions::creaseAngle,
              {.name = "crease-angle",
               .label = "Crease angle",
               .help = "Edges that fold by more than this stay sharp, and all others are smoothed. It overrides the "
                       "normals in the file",
               .unit = "°",
               .placeholder = "DEG",
               .defaultText = "curved follows the normals, and the smoothing schemes have only tagged creases",
               .range = {0, 180},
               .slider = {0, 180},
               .clearedText = "Auto",
               .decimals = 0});
    table.add(subdivision, &SubdivideOptions::strength,
              {.name = "strength",
               .label = "Strength",
               .help = "How much the surface is rounded. 0 leaves it flat, and 1 is the scheme's own surface",
               .range = {0, 2},
               .slider = {0, 2},
               .needs = {rounds}});
    table.add(subdivision, &SubdivideOptions::maxDeviation,
              {.name = "max-deviation",
               .label = "Max deviation",
               .help = "The furthest that smoothing may move the surface from the original, in the rest pose",
               .placeholder = "LENGTH",
               .defaultText = "none",
               .range = {1e-15, 1e30},
               .sliderFor = lengthSlider(5e-4, 5e-2),
               .sliderDefault = [](const Settings& s) { return 5e-2 * sizeOfInput(s); },
               .hundredPercent = sizeOfInput,
               .clearedText = "No limit",
               .logarithmic = true,
               .decimals = 3,
               .needs = {rounds}});
    table.beginGroup({.title = "Detail", .step = 6});
    table.add(subdivision, &SubdivideOptions::level,
              {.name = "level",
               .label = "Level",
               .help = "The number of subdivision steps. Each turns one face into four, and 0 leaves the mesh as it is",
               .range = {0, 1000},
               .slider = {0, 6},
               .exclusiveGroup = "detail",
               .onChange = {choosesEvenDetail(false)}});
    table.add(subdivision, &SubdivideOptions::maxError,
              {.name = "max-error",
               .label = "Max error",
               .help = "Adds triangles until the mesh is within this distance of the smooth surface, in every pose. It "
                       "replaces the level",
               .placeholder = "E",
               .defaultText = "none",
               .range = {1e-15, 1e30},
               .sliderFor = lengthSlider(5e-5, 2e-2),
               .inUse = [](const Settings& s) { return static_cast<const MeshSettings&>(s).errorToSuit(); },
               .hundredPercent = sizeOfInput,
               .logarithmic = true,
               .decimals = 3,
               .exclusiveGroup = "detail",
               .combines = true});
    table.add(&MeshSettings::budget,
              {.name = "budget",
               .label = "Triangle count",
               .help = "The target triangle count. Triangles are added, or removed to decimate, where that "
                       "leaves the least error. Several counts give a file for each",
               .placeholder = "N[,N...]",
               .defaultText = "none",
               .range = {1, addressableTriangles},
               .sliderFor = budgetSlider,
               .hundredPercent = trianglesOfInput,
               .logarithmic = true,
               .decimals = 0,
               .exclusiveGroup = "detail",
               .combines = true});
    table.add(&MeshSettings::maxEdge, {.name = "max-edge",
                                       .label = "Longest edge",
                                       .help = "Splits only the edges that are longer than this. It replaces the level",
                                       .placeholder = "LENGTH",
                                       .defaultText = "none; in the window, half the longest edge",
                                       .range = {1e-15, 1e30},
                                       .hundredPercent = sizeOfInput,
                                       .logarithmic = true,
                                       .decimals = 3,
                                       .exclusiveGroup = "detail",
                                       .needs = {keepsVertices},
                                       .onChange = {choosesEvenDetail(true)}});
    table.add(&Settings::adaptive, {.name = "adaptive",
                                    .label = "Split only long edges",
                                    .help = "Subdivides by edge length instead of by level",
                                    .needs = {keepsVertices},
                                    .onChange = {then<MeshSettings>([](auto& s) {
                                        if (s.adaptive)
                                            s.dropErrorGoals();
                                    })},
                                    .affectsResult = false});
}

void addSimplifyingSettings(SettingTable& table)
{
    table.beginGroup({.title = "Simplifying", .startsFolded = true, .step = 7});
    const Need simplifying = when<MeshSettings>([](const auto& s) { return s.simplifies() || s.makesChain; },
                                                "It needs a {} below the model's triangles.", OptionId::Budget);
    table.add(simplification, &SimplifyOptions::isFast,
              {.name = "fast",
               .label = "Faster, less accurate",
               .help = "Simplifies more quickly, and leaves a larger error",
               .needs = {simplifying}});
    table.add(simplification, &SimplifyOptions::locksBorders,
              {.name = "lock-borders",
               .label = "Lock borders",
               .help = "Keeps the open borders of the mesh where they are",
               .needs = {simplifying}});
}

void addSmoothingSettings(SettingTable& table)
{
    table.beginGroup({.title = "Subdivision surface", .startsFolded = true, .step = 5});
    const Need smoothing =
        when<MeshSettings>(&MeshSettings::smooths, "It needs {} loop or catmull-clark.", OptionId::Scheme)
            .because("It needs the Loop or the Catmull-Clark scheme.");
    table.add(&MeshSettings::creaseSharpness,
              {.name = "crease-sharpness",
               .label = "Crease sharpness",
               .help = "The number of levels for which edges above the crease angle stay sharp. 10 keeps them sharp at "
                       "every level",
               .defaultText = "infinite",
               .range = {0, 1e9},
               .slider = {0, 10},
               .clearedText = "Infinite",
               .decimals = 1,
               .needs = {addsTriangles(), smoothing,
                         when<MeshSettings>([](const auto& s) { return s.subdivision.creaseAngle.has_value(); },
                                            "It needs {}. Tags keep their own.", OptionId::CreaseAngle)}});
    table.add(subdivision, &SubdivideOptions::joinsTriangles,
              {.name = "join-triangles",
               .label = "Join triangles into quads",
               .help = "Pairs the triangles into quads before Catmull-Clark, for a file that has no polygons",
               .needs = {when<MeshSettings>([](const auto& s) { return s.subdivision.scheme == Scheme::CatmullClark; },
                                            "It needs {} catmull-clark.", OptionId::Scheme)
                             .because("It needs the Catmull-Clark scheme.")}});
    table.add(subdivision, &SubdivideOptions::smoothsTexCoords,
              {.name = "smooth-uv",
               .label = "Smooth UVs",
               .help = "Smooths the texture coordinates with the surface. Otherwise the texture stays where it was",
               .needs = {addsTriangles(), smoothing}});
    table.add(
        subdivision, &SubdivideOptions::atLimit,
        {.name = "limit",
         .label = "Use the limit surface",
         .help = "Moves the vertices onto the surface that endless subdivision would give",
         .needs = {addsTriangles(), smoothing, when<MeshSettings>([](const auto& s) {
                                                   return !s.followsError();
                                               }).because("It needs a level, and not an error or a triangle count.")}});
    table.add(&MeshSettings::cage, {.name = "cage",
                                    .label = "Show the control cage",
                                    .help = "Draws the edges of the original mesh over the result",
                                    .affectsResult = false});
}

void addPartSettings(SettingTable& table)
{
    table.beginGroup({.title = "Parts", .startsFolded = true, .step = 2});
    table.add(refining, &RefineOptions::bodies,
              {.name = "body",
               .label = "Body groups",
               .help = "Chooses what a body group of a QC model shows, by name or by number from 0. Formats other than "
                       "QC get only what is shown",
               .placeholder = "GROUP=CHOICE",
               .defaultText = "the first of each",
               .choiceRows = bodyRows});
    table.add(subdivision, &SubdivideOptions::only,
              {.name = "only",
               .label = "Only parts named",
               .help = "Works only on the parts with this node, mesh or material name, in which * and ? are wildcards",
               .placeholder = "PATTERN"});
    table.add(subdivision, &SubdivideOptions::except,
              {.name = "except",
               .label = "Parts to work on",
               .help = "Leaves parts as they are. In the window, untick them",
               .placeholder = "PATTERN",
               .rows = partRows});
    table.add(refining, &RefineOptions::maxInfluences,
              {.name = "max-influences",
               .label = "Bones per vertex",
               .help = "The most bones that may move one vertex",
               .defaultText = "the target's; for glTF 4, or as many as the input has",
               .range = {1, 4096},
               .clearedText = "Auto",
               .needs = {Need{hasBones}.because("The model has no bones.")}});
    table.add(
        refining, &RefineOptions::engine,
        {.name = "target",
         .label = "Game engine",
         .help = "The engine whose limits apply. Auto finds it from a QC or SMD file, and has none for other formats",
         .choices = {"auto", "source", "goldsrc"}});
    table.add(refining, &RefineOptions::fitsLimits,
              {.name = "fit-limits",
               .label = "Fit the engine's limits",
               .help = "Adds or removes triangles until each sub-model has as many as the engine's compiler takes",
               .exclusiveGroup = "detail",
               .combines = true,
               .needs = {when<MeshSettings>([](const auto& s) {
                             return s.refining.fitsLimits || s.hasEngine();
                         }).because("Choose a game engine first.")}});
}

void addVisibilitySettings(SettingTable& table)
{
    table.beginGroup({"Visible parts", DockPlace::Right, true});
    table.add(&MeshSettings::hidden,
              {.name = "hide",
               .label = "Visible parts",
               .help = "Hides parts in the picture, but not in an export. In the window, untick them",
               .placeholder = "PATTERN",
               .rows = [](const Settings& s) {
                   return rowsOfParts(inputOf(s), {}, static_cast<const MeshSettings&>(s).hidden);
               }});
}

void addInputSettings(SettingTable& table)
{
    table.beginGroup({.title = "Import", .startsFolded = true, .step = 1});
    addReadingSettings(table);
    table.add(
        refining, &RefineOptions::weld,
        {.name = "weld",
         .label = "Weld distance",
         .help =
             "Joins vertices on open edges that are this close and have the same weights. 0 joins only exact matches",
         .placeholder = "DISTANCE",
         .defaultText = "a millionth of the model's longest side",
         .range = {0, 1e30},
         .inUse = [](const Settings& s) { return 1e-6 * sizeOfInput(s); },
         .hundredPercent = sizeOfInput,
         .decimals = 6});
}

} // namespace
} // namespace tessera::ui::mesh_rows

namespace tessera::ui {

const SettingTable& MeshSettings::table() const
{
    using namespace mesh_rows;
    static const SettingTable settings = [] {
        SettingTable table;
        addTessellationSettings(table);
        addSimplifyingSettings(table);
        addChainSettings(table);
        addBakeSettings(table);
        addSmoothingSettings(table);
        addReliefSettings(table);
        addSelectionSettings(table);
        addPartSettings(table);
        addOcclusionSettings(table);
        addInputSettings(table);
        addShadingSettings(table);
        addStageSettings(table);
        addOverlaySettings(table);
        addVisibilitySettings(table);
        addMorphSettings(table);
        addFigureSettings(table);
        addTextureSettings(table);
        addAnimationSettings(table, "How fast the clip plays", -1);
        table.add(&MeshSettings::clip,
                  {.name = "clip",
                   .label = "Clip",
                   .help = "The animation to play or to bake in, or 'rest pose'",
                   .defaultText = "the first",
                   .offer = [](const Settings& s) { return static_cast<const MeshSettings&>(s).clipChoices(); },
                   .hasScrubber = true,
                   .affectsResult = true});
        table.add(&MeshSettings::fps, {.name = "fps",
                                       .label = "SMD frame rate",
                                       .help = "The frames per second of SMD animations that are read or written",
                                       .unit = "fps",
                                       .placeholder = "N",
                                       .range = {0.001, 10000},
                                       .decimals = 1,
                                       .affectsResult = true});
        addPictureSettings(table);
        addOrbitSettings(table);
        addFollowingSettings(table);
        for (const char* name : {"level", "max-error", "max-edge", "adaptive", "fit-limits", "ao-error"})
            table.addNeed(name, when<MeshSettings>([](const auto& s) { return !s.makesChain; },
                                                   "Levels of detail go by {}.", OptionId::Budget));
        for (const char* name : {"compare", "split", "error-plot", "cage", "atlas"})
            table.addNeed(name, when<MeshSettings>([](const auto& s) {
                                    return !s.showsChain();
                                }).because("Levels of detail are being shown."));
        return table;
    }();
    return settings;
}

} // namespace tessera::ui
