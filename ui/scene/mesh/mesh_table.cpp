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

std::vector<TickRow> partRows(const Settings& anySettings)
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    const LoadedModel& input = *settings.input();
    const std::vector<bool> isAmongOnly = chooseOrAll(input, settings.subdivision.only, {});
    const std::vector<bool> isSpared = chooseOrAll(input, {}, settings.subdivision.except);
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
                                           "It needs a {} other than linear.", OptionId::Scheme);
    const Need keepsVertices = when<MeshSettings>([](const auto& s) { return !s.smooths(); });
    addModelSettings(
        table,
        {.label = "File", .help = "The model to refine", .onChange = {then<MeshSettings>(&MeshSettings::adoptModel)}},
        then<MeshSettings>(playNewAnimation));
    table.add(subdivision, &SubdivideOptions::scheme,
              {.name = "scheme",
               .label = "Scheme",
               .help = "Keep the shape, round it out along its normals, smooth every vertex of "
                       "triangles, or smooth polygons into quads",
               .choices = {"linear", "curved", "loop", "catmull-clark"},
               .onChange = {then<MeshSettings>([](auto& s) { s.adaptive &= !s.smooths(); })}});
    table.add(subdivision, &SubdivideOptions::creaseAngle,
              {.name = "crease-angle",
               .label = "Crease angle",
               .help = "Edges that fold by more are hard, and all others smooth, in place of the file's normals",
               .unit = "°",
               .placeholder = "DEG",
               .defaultText = "curved follows the normals, and the smoothing schemes have only tagged creases",
               .range = {0, 180},
               .slider = {0, 180},
               .decimals = 0});
    table.add(subdivision, &SubdivideOptions::strength,
              {.name = "strength",
               .label = "Strength",
               .help = "How far the surface rounds: 0 is flat, and 1 is the scheme's surface",
               .range = {0, 2},
               .slider = {0, 2},
               .needs = {rounds}});
    table.add(subdivision, &SubdivideOptions::maxDeviation,
              {.name = "max-deviation",
               .label = "Max deviation",
               .help = "The furthest that smoothing may move the surface from the input, at rest",
               .placeholder = "LENGTH",
               .defaultText = "none",
               .range = {1e-15, 1e30},
               .sliderFor = lengthSlider(5e-4, 5e-2),
               .sliderDefault = [](const Settings& s) { return 5e-2 * sizeOfInput(s); },
               .hundredPercent = sizeOfInput,
               .logarithmic = true,
               .decimals = 3,
               .needs = {rounds}});
    table.add(subdivision, &SubdivideOptions::level,
              {.name = "level",
               .label = "Level",
               .help = "Each level turns one face into four; 0 only converts",
               .range = {0, 1000},
               .slider = {0, 6},
               .exclusiveGroup = "detail",
               .onChange = {choosesEvenDetail(false)}});
    table.add(
        subdivision, &SubdivideOptions::maxError,
        {.name = "max-error",
         .label = "Error",
         .help = "In place of the level, add triangles until the mesh is this near the scheme's surface, in motion too",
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
               .label = "Budget",
               .help = "In place of the level, the least error that this many triangles in all can buy. "
                       "Several make levels of detail, STEM_LOD0 the finest",
               .placeholder = "N[,N...]",
               .defaultText = "none",
               .range = {1, addressableTriangles},
               .sliderFor = budgetSlider,
               .hundredPercent = trianglesOfInput,
               .logarithmic = true,
               .decimals = 0,
               .exclusiveGroup = "detail",
               .combines = true});
    table.add(&MeshSettings::maxEdge,
              {.name = "max-edge",
               .label = "Longest edge",
               .help = "Split only the edges that are longer than this, in place of the level; turns adaptive on",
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
                                    .label = "Long edges only",
                                    .help = "Follow the longest edge, not the level",
                                    .needs = {keepsVertices},
                                    .onChange = {then<MeshSettings>([](auto& s) {
                                        if (s.adaptive)
                                            s.dropErrorGoals();
                                    })},
                                    .affectsResult = false});
}

void addSimplifyingSettings(SettingTable& table)
{
    table.beginGroup({.title = "Simplify", .isTucked = true});
    const Need simplifying = when<MeshSettings>([](const auto& s) { return s.simplifies() || s.makesChain; },
                                                "It needs a {} below the model's triangles.", OptionId::Budget);
    table.add(simplification, &SimplifyOptions::isFast,
              {.name = "fast",
               .label = "Fast",
               .help = "Simplify more quickly, and leave a larger error",
               .needs = {simplifying}});
    table.add(simplification, &SimplifyOptions::locksBorders,
              {.name = "lock-borders",
               .label = "Lock borders",
               .help = "Leave open borders where they are",
               .needs = {simplifying}});
}

void addSmoothingSettings(SettingTable& table)
{
    table.beginGroup({.title = "Cage", .isTucked = true});
    const Need smoothing =
        when<MeshSettings>(&MeshSettings::smooths, "It needs {} loop or catmull-clark.", OptionId::Scheme);
    table.add(&MeshSettings::creaseSharpness,
              {.name = "crease-sharpness",
               .label = "Sharpness",
               .help = "For how many levels the edges above the crease angle stay sharp; 10 is for ever",
               .defaultText = "infinite",
               .range = {0, 1e9},
               .slider = {0, 10},
               .decimals = 1,
               .needs = {addsTriangles(), smoothing,
                         when<MeshSettings>([](const auto& s) { return s.subdivision.creaseAngle.has_value(); },
                                            "It needs {}. Tags keep their own.", OptionId::CreaseAngle)}});
    table.add(
        subdivision, &SubdivideOptions::joinsTriangles,
        {.name = "join-triangles",
         .label = "Join triangles",
         .help = "For catmull-clark, first pair the triangles of a mesh without polygons into the quads that they were",
         .needs = {when<MeshSettings>([](const auto& s) { return s.subdivision.scheme == Scheme::CatmullClark; },
                                      "It needs {} catmull-clark.", OptionId::Scheme)}});
    table.add(subdivision, &SubdivideOptions::smoothsTexCoords,
              {.name = "smooth-uv",
               .label = "Smooth UVs",
               .help =
                   "Smooth texture coordinates with the surface, as for a modelling cage. Otherwise a texture stays "
                   "where it was",
               .needs = {addsTriangles(), smoothing}});
    table.add(
        subdivision, &SubdivideOptions::atLimit,
        {.name = "limit",
         .label = "On the limit surface",
         .help = "Put a level's vertices on the surface that the smoothing converges to",
         .needs = {addsTriangles(), smoothing, when<MeshSettings>([](const auto& s) { return !s.followsError(); })}});
    table.add(&MeshSettings::cage, {.name = "cage",
                                    .label = "Show the cage",
                                    .help = "Draw the input's edges over the surface",
                                    .affectsResult = false});
}

void addPartSettings(SettingTable& table)
{
    table.beginGroup({.title = "Parts", .isTucked = true});
    table.add(refining, &RefineOptions::bodies,
              {.name = "body",
               .label = "Body groups",
               .help = "What one body group of a QC shows, by name or by number from 0; may be given several times. "
                       "Any format but QC then gets only what is shown",
               .placeholder = "GROUP=CHOICE",
               .defaultText = "the first of each",
               .choiceRows = bodyRows});
    table.add(subdivision, &SubdivideOptions::only,
              {.name = "only",
               .label = "Only",
               .help = "Work only on the parts with this node, mesh or material name, in which * and ? are "
                       "wildcards; may be given several times",
               .placeholder = "PATTERN"});
    table.add(subdivision, &SubdivideOptions::except,
              {.name = "except",
               .label = "Parts to refine",
               .help = "Leave the parts with this name as they are; may be given several times",
               .placeholder = "PATTERN",
               .rows = partRows});
    table.add(refining, &RefineOptions::maxInfluences,
              {.name = "max-influences",
               .label = "Influences",
               .help = "The most bones that a vertex may follow",
               .defaultText = "the target's; for glTF 4, or as many as the input has",
               .range = {1, 4096},
               .needs = {{hasBones}}});
    table.add(refining, &RefineOptions::engine,
              {.name = "target",
               .label = "Target",
               .help = "The engine whose limits apply; auto has one only for QC and SMD: the script's, or GoldSrc if "
                       "the input has no link lists, else Source",
               .choices = {"auto", "source", "goldsrc"}});
    table.add(
        refining, &RefineOptions::fitsLimits,
        {.name = "fit-limits",
         .label = "Fit its limits",
         .help =
             "In place of the level, refine or simplify each sub-model to the most that the target's compiler takes",
         .exclusiveGroup = "detail",
         .combines = true,
         .needs = {when<MeshSettings>([](const auto& s) { return s.refining.fitsLimits || s.hasEngine(); })}});
}

void addInputSettings(SettingTable& table)
{
    table.beginGroup({.title = "Input", .isTucked = true});
    addReadingSettings(table);
    table.add(refining, &RefineOptions::weld,
              {.name = "weld",
               .label = "Weld",
               .help = "Vertices on open edges that are this near, with equal weights, are one; 0 is exact",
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
        addMorphSettings(table);
        addFigureSettings(table);
        addTextureSettings(table);
        addAnimationSettings(table, "How fast the clip plays", {"Timeline", DockPlace::Bottom});
        table.add(&MeshSettings::clip,
                  {.name = "clip",
                   .label = "Clip",
                   .help = "The animation to play or bake in, or 'rest pose'",
                   .defaultText = "the first",
                   .offer = [](const Settings& s) { return static_cast<const MeshSettings&>(s).clipChoices(); },
                   .besideScrubber = true,
                   .affectsResult = true});
        table.add(&MeshSettings::fps, {.name = "fps",
                                       .label = "Frame rate",
                                       .help = "Frames a second of SMD animations, read or written",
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
            table.addNeed(name, when<MeshSettings>([](const auto& s) { return !s.showsChain(); }));
        return table;
    }();
    return settings;
}

} // namespace tessera::ui
