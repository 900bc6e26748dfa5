// The rows of the Mesh scene's settings.

#include "base/limits.h"
#include "base/text.h"
#include "scene/mesh/mesh_settings.h"

#include <tessera/error.h>

namespace tessera::ui {
namespace {

const LoadedModel& inputOf(const Settings& settings)
{
    return *static_cast<const MeshSettings&>(settings).input();
}

Range budgetSlider(const Settings& settings)
{
    const double triangles = std::max(1.0, double(inputOf(settings).summary.triangles));
    return {triangles, std::max(4 * triangles, std::clamp(64 * triangles, 20'000.0, 250'000.0))};
}

/// From shares of the model's longest side.
Range lengthsOf(const Settings& settings, double least, double most)
{
    const double size = std::clamp(inputOf(settings).longestSide, 1e-9, 1e29);
    return {size * least, size * most};
}

Range errorSlider(const Settings& settings)
{
    return lengthsOf(settings, 5e-5, 2e-2);
}

Range heightSlider(const Settings& settings)
{
    return lengthsOf(settings, -0.05, 0.1);
}

Range tileSlider(const Settings& settings)
{
    return lengthsOf(settings, 0.2, 5);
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
    const std::vector<bool> isAmongOnly = chooseOrAll(input, settings.only, {});
    const std::vector<bool> isSpared = chooseOrAll(input, {}, settings.except);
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
    for (const std::optional<std::size_t> chosen : chooseBodies(groups, settings.bodies)) {
        const BodyGroup& group = groups[rows.size()];
        ChoiceRow& row = rows.emplace_back(ChoiceRow{group.name, {}, int(chosen.value_or(0))});
        std::ranges::transform(group.choices, std::back_inserter(row.choices), &BodyGroup::Choice::name);
    }
    return rows;
}

std::vector<WeightRow> morphRows(const Settings& anySettings)
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    const MorphWeights chosen = settings.morphWeights();
    std::vector<WeightRow> rows;
    for (const std::string& name : settings.input()->morphNames)
        rows.push_back({name, chosen.contains(name) ? std::optional(chosen.at(name)) : std::nullopt});
    return rows;
}

bool hasBones(const Settings& settings)
{
    return !inputOf(settings).summary.joints.empty();
}

void addTessellationSettings(SettingTable& table)
{
    table.beginGroup({"Model"});
    table.add(&MeshSettings::model, {.name = "model", .label = "File", .help = "The model to refine"});
    table.add(&MeshSettings::model,
              {.name = "animation",
               .label = "Animations",
               .help = "An SMD animation for an SMD reference, or a folder of them; may be given several times",
               .repeatable = true,
               .enabled = when<MeshSettings>([](const auto& s) { return s.model && s.model->takesAnimations(); })});
    table.add(&MeshSettings::scheme, {.name = "scheme",
                                      .label = "Scheme",
                                      .help = "Keep the shape, round it out along its normals, smooth every vertex of "
                                              "triangles, or smooth polygons into quads",
                                      .choices = {"linear", "curved", "loop", "catmull-clark"}});
    table.add(&MeshSettings::creaseAngle,
              {.name = "crease-angle",
               .label = "Crease angle",
               .help = "Edges that fold by more are hard, and all others smooth, in place of the file's normals",
               .unit = "°",
               .placeholder = "DEG",
               .defaultText = "curved follows the normals, and the smoothing schemes have only tagged creases",
               .range = {0, 180},
               .slider = {0, 180},
               .decimals = 0});
    table.add(&MeshSettings::strength,
              {.name = "strength",
               .label = "Strength",
               .help = "How far the surface rounds: 0 is flat, and 1 is the scheme's surface",
               .range = {0, 2},
               .slider = {0, 2},
               .enabled = when<MeshSettings>([](const auto& s) { return s.scheme != Scheme::Linear; })});
    table.add(&MeshSettings::level, {.name = "level",
                                     .label = "Level",
                                     .help = "Each level turns one face into four; 0 only converts",
                                     .range = {0, 1000},
                                     .slider = {0, 6},
                                     .exclusiveGroup = "detail"});
    table.add(
        &MeshSettings::maxError,
        {.name = "max-error",
         .label = "Error",
         .help = "In place of the level, add triangles until the mesh is this near the scheme's surface, in motion too",
         .placeholder = "E",
         .defaultText = "none",
         .range = {1e-15, 1e30},
         .sliderFor = errorSlider,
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
               .logarithmic = true,
               .decimals = 3,
               .exclusiveGroup = "detail",
               .enabled = when<MeshSettings>([](const auto& s) { return !s.smooths(); })});
    table.add(&Settings::adaptive, {.name = "adaptive",
                                    .label = "Long edges only",
                                    .help = "Follow the longest edge, not the level",
                                    .enabled = when<MeshSettings>([](const auto& s) { return !s.smooths(); }),
                                    .affectsResult = false});
}

void addSmoothingSettings(SettingTable& table)
{
    table.beginGroup({.title = "Cage", .isTucked = true});
    const auto smoothing = when<MeshSettings>([](const auto& s) { return s.smooths(); });
    table.add(&MeshSettings::creaseSharpness,
              {.name = "crease-sharpness",
               .label = "Sharpness",
               .help = "For how many levels the edges above the crease angle stay sharp; 10 is for ever",
               .placeholder = "X",
               .defaultText = "infinite",
               .range = {0, 1e9},
               .slider = {0, 10},
               .decimals = 1,
               .enabled = when<MeshSettings>([](const auto& s) { return s.smooths() && s.creaseAngle; })});
    table.add(
        &MeshSettings::joinTriangles,
        {.name = "join-triangles",
         .label = "Join triangles",
         .help = "For catmull-clark, first pair the triangles of a mesh without polygons into the quads that they were",
         .enabled = when<MeshSettings>([](const auto& s) { return s.scheme == Scheme::CatmullClark; })});
    table.add(&MeshSettings::smoothUv,
              {.name = "smooth-uv",
               .label = "Smooth UVs",
               .help = "Smooth texture coordinates with the surface, seams and borders included",
               .enabled = smoothing});
    table.add(&MeshSettings::limit,
              {.name = "limit",
               .label = "On the limit surface",
               .help = "Put a level's vertices on the surface that the smoothing converges to",
               .enabled = when<MeshSettings>([](const auto& s) { return s.smooths() && !s.followsError(); })});
    table.add(&MeshSettings::cage, {.name = "cage",
                                    .label = "Show the cage",
                                    .help = "Draw the input's edges over the surface",
                                    .affectsResult = false});
}

void addReliefSettings(SettingTable& table)
{
    table.beginGroup({.title = "Relief", .isTucked = true});
    const auto displacing = when<MeshSettings>(&MeshSettings::displaces);
    table.add(&MeshSettings::displace,
              {.name = "displace",
               .label = "Height map",
               .help = "An image to move the surface along its normal by, read as plain numbers",
               .imageUse = ImageUse::Relief});
    table.add(&MeshSettings::displacePattern, {.name = "displace-pattern",
                                               .label = "Pattern",
                                               .help = "A built-in height map, in place of an image",
                                               .choices = {"none", "studs", "knurl", "bricks", "waves"},
                                               .bringsDefaults = true});
    table.add(&MeshSettings::displaceHeight,
              {.name = "displace-height",
               .label = "Height",
               .help = "How far white moves the surface; below 0 engraves",
               .placeholder = "LENGTH",
               .defaultText = "2% of the longest side",
               .range = {-1e30, 1e30},
               .sliderFor = heightSlider,
               .sliderDefault = [](const Settings& s) { return 0.02 * inputOf(s).longestSide; },
               .decimals = 3,
               .enabled = displacing});
    table.add(&MeshSettings::displaceTile, {.name = "displace-tile",
                                            .label = "Tile size",
                                            .help = "How wide the image is on the surface",
                                            .placeholder = "LENGTH",
                                            .defaultText = "as wide as the model, or once round it",
                                            .range = {1e-15, 1e30},
                                            .sliderFor = tileSlider,
                                            .sliderDefault = [](const Settings& s) { return inputOf(s).longestSide; },
                                            .logarithmic = true,
                                            .decimals = 3,
                                            .enabled = displacing});
    table.add(&MeshSettings::displaceMid, {.name = "displace-mid",
                                           .label = "Middle",
                                           .help = "The value that leaves the surface where it is",
                                           .placeholder = "X",
                                           .range = {-1e30, 1e30},
                                           .slider = {0, 1},
                                           .enabled = displacing});
    table.add(&MeshSettings::displaceMapping,
              {.name = "displace-mapping",
               .label = "Mapping",
               .help = "How the image is laid on; uv is triplanar for a part without UVs",
               .choices = {"uv", "triplanar", "cylindrical", "spherical"},
               .enabled = displacing});
    table.add(&MeshSettings::keepBase, {.name = "keep-base",
                                        .label = "Keep the base flat",
                                        .help = "Leave the faces that a print stands on as they are",
                                        .enabled = displacing});
    table.add(&MeshSettings::displaceAutoError,
              {.name = "displace-auto-error",
               .label = "Error to suit",
               .help = "Without an error or a budget, pick an error that suits the height; a level turns this off",
               .enabled =
                   when<MeshSettings>([](const auto& s) { return s.displaces() && !s.maxError && s.budget.empty(); })});
}

void addPartSettings(SettingTable& table)
{
    table.beginGroup({.title = "Parts", .isTucked = true});
    table.add(&MeshSettings::bodies,
              {.name = "body",
               .label = "Body groups",
               .help = "What one body group of a QC shows, by name or by number from 0; may be given several times. "
                       "Any format but QC then gets only what is shown",
               .placeholder = "GROUP=CHOICE",
               .defaultText = "the first of each",
               .choiceRows = bodyRows});
    table.add(&MeshSettings::only,
              {.name = "only",
               .label = "Only",
               .help = "Refine only the parts with this node, mesh or material name, in which * and ? are "
                       "wildcards; may be given several times",
               .placeholder = "PATTERN"});
    table.add(&MeshSettings::except, {.name = "except",
                                      .label = "Parts to refine",
                                      .help = "Leave the parts with this name as they are; may be given several times",
                                      .placeholder = "PATTERN",
                                      .rows = partRows});
    table.add(&MeshSettings::maxInfluences, {.name = "max-influences",
                                             .label = "Influences",
                                             .help = "The most bones that a vertex may follow",
                                             .defaultText = "the target's; for glTF 4, or as many as the input has",
                                             .range = {1, 4096},
                                             .enabled = hasBones});
    table.add(&MeshSettings::target,
              {.name = "target",
               .label = "Target",
               .help = "The engine whose limits apply; auto has one only for QC and SMD: the script's, or GoldSrc if "
                       "the input has no link lists, else Source",
               .choices = {"auto", "source", "goldsrc"}});
    table.add(&MeshSettings::fitLimits,
              {.name = "fit-limits",
               .label = "Fit its limits",
               .help = "In place of the level, refine each sub-model to the most that the target's compiler takes",
               .exclusiveGroup = "detail",
               .combines = true,
               .enabled = when<MeshSettings>([](const auto& s) {
                   return s.fitLimits || s.target != TargetChoice::Auto || usualEngine(s.input()->model);
               })});
}

void addInputSettings(SettingTable& table)
{
    table.beginGroup({.title = "Input", .isTucked = true});
    table.add(&MeshSettings::inputUp,
              {.name = "input-up",
               .label = "Up axis",
               .help = "Which way is up in the model, if its format does not say; CAD files mostly have z",
               .defaultText = "z for STL, and y for OBJ and PLY",
               .choices = {"auto", "y", "z"},
               .affectsReading = true});
    table.add(&MeshSettings::vertexColors, {.name = "vertex-colors",
                                            .label = "Colours",
                                            .help = "How OBJ and PLY files hold vertex colours",
                                            .choices = {"srgb", "linear"},
                                            .affectsReading = true});
    table.add(&MeshSettings::weld,
              {.name = "weld",
               .label = "Weld",
               .help = "Vertices on open edges that are this near, with equal weights, are one; 0 is exact",
               .placeholder = "DISTANCE",
               .defaultText = "a millionth of the model's longest side",
               .range = {0, 1e30},
               .decimals = 6});
    table.add(&MeshSettings::model,
              {.name = "flex",
               .label = "Flexes",
               .help = "A VTA file for an SMD reference, whose frames become morph targets; may be given several times",
               .repeatable = true,
               .listOf = ListOf::Flexes,
               .enabled = when<MeshSettings>([](const auto& s) { return s.model && s.model->takesAnimations(); })});
    table.add(&MeshSettings::model,
              {.name = "texture-path",
               .label = "Folders",
               .help = "A further folder to read textures and buffers from; may be given several times",
               .placeholder = "DIR",
               .repeatable = true,
               .listOf = ListOf::Folders,
               .enabled = when<MeshSettings>([](const auto& s) { return s.model != nullptr; })});
    table.add(&MeshSettings::confine,
              {.name = "confine",
               .label = "Only these folders",
               .help = "Do not read from the working folder, nor from textures or materials beside the model's folder",
               .affectsReading = true});
}

void addOcclusionSettings(SettingTable& table)
{
    table.beginGroup({.title = "Occlusion", .isTucked = true});
    const auto baking = when<MeshSettings>(&MeshSettings::ao);
    const auto bakingInMotion =
        when<MeshSettings>([](const auto& s) { return s.ao && s.clipIndex() >= 0 && !s.aoAnimate; });
    table.add(&MeshSettings::ao,
              {.name = "ao",
               .label = "Bake",
               .help = "Bake ambient occlusion into the vertex colours. A budget then follows the shadows too"});
    table.add(&MeshSettings::aoStrength, {.name = "ao-strength",
                                          .label = "Strength",
                                          .help = "How much it darkens: 0 is not at all, and 1 is the true occlusion",
                                          .range = {0, 1},
                                          .slider = {0, 1},
                                          .enabled = baking});
    table.add(&MeshSettings::aoRays, {.name = "ao-rays",
                                      .label = "Rays",
                                      .help = "How many rays there are for each vertex or texel",
                                      .range = {1, 1'000'000},
                                      .slider = {16, 2048},
                                      .logarithmic = true,
                                      .enabled = baking});
    table.add(&MeshSettings::aoDistance, {.name = "ao-distance",
                                          .label = "Distance",
                                          .help = "Anything further away casts no shadow",
                                          .placeholder = "D",
                                          .defaultText = "unlimited",
                                          .range = {1e-15, 1e30},
                                          .logarithmic = true,
                                          .decimals = 3,
                                          .enabled = baking});
    table.add(&MeshSettings::aoGround, {.name = "ao-ground",
                                        .label = "Ground",
                                        .help = "A floor under the model casts a shadow on it too",
                                        .enabled = baking});
    table.add(&MeshSettings::aoIgnore,
              {.name = "ao-ignore",
               .label = "Ignore",
               .help = "The parts with this name neither cast nor receive; may be given several times",
               .placeholder = "PATTERN",
               .enabled = baking});
    table.add(&MeshSettings::aoError,
              {.name = "ao-error",
               .label = "Error",
               .help = "In place of the level, add triangles until interpolated occlusion is no more wrong than this; "
                       "turns ao on",
               .placeholder = "X",
               .defaultText = "none",
               .range = {0.002, 1},
               .slider = {0.02, 0.5},
               .logarithmic = true,
               .decimals = 2,
               .exclusiveGroup = "detail",
               .combines = true,
               .enabled = when<MeshSettings>([](const auto& s) { return s.ao && !s.aoTexture; })});
    table.add(&MeshSettings::aoTexture,
              {.name = "ao-texture",
               .label = "To texture",
               .help = "Bake to an image with this side, in place of vertex colours; turns ao on",
               .unit = "px",
               .placeholder = "N",
               .defaultText = "none",
               .range = {1, 8192},
               .slider = {128, 2048},
               .logarithmic = true,
               .enabled = when<MeshSettings>([](const auto& s) { return s.ao && !s.aoAnimate && !s.aoError; })});
    table.add(&MeshSettings::aoAnimate,
              {.name = "ao-animate",
               .label = "Export it moving",
               .help = "Bake all the clips into morph targets of the colours, which a glTF holds; turns ao on",
               .enabled = when<MeshSettings>([](const auto& s) {
                   return s.ao && !s.aoTexture && (s.aoAnimate || !inputOf(s).clipNames.empty());
               })});
    table.add(&MeshSettings::aoTargets,
              {.name = "ao-targets",
               .label = "Targets",
               .help = "The most morph targets that moving occlusion may take",
               .range = {1, 64},
               .slider = {1, 16},
               .enabled = when<MeshSettings>([](const auto& s) { return s.ao && s.aoAnimate; })});
    table.add(&MeshSettings::aoTime, {.name = "ao-time",
                                      .label = "At time",
                                      .help = "The moment of the clip to bake in",
                                      .unit = "s",
                                      .placeholder = "SECONDS",
                                      .defaultText = "the bind pose",
                                      .range = {0, 1e9},
                                      .enabled = bakingInMotion});
    table.add(&MeshSettings::aoClip,
              {.name = "ao-clip",
               .label = "Preview every frame",
               .help = "Bake every frame of the clip, and blend them as it plays. An export still holds one pose",
               .enabled = when<MeshSettings>(
                   [](const auto& s) { return s.ao && s.clipIndex() >= 0 && !s.aoAnimate && !s.aoTexture; }),
               .affectsResult = false});
}

void addStageSettings(SettingTable& table)
{
    table.add(
        &MeshSettings::lighting,
        {.name = "lighting",
         .label = "Lighting",
         .help = "One lamp that goes with the camera, or a photographer's studio with reflections and tone mapping",
         .choices = {"classic", "studio"},
         .enabled = [](const Settings& s) { return s.shading != Shading::Wireframe; }});
    table.add(
        &MeshSettings::ground,
        {.name = "ground", .label = "Ground and shadow", .help = "Draw a floor under the model, with its shadow"});
    table.add(&MeshSettings::compare, {.name = "compare",
                                       .label = "Before and after",
                                       .help = "Show the input beside the result, on one camera",
                                       .exclusiveGroup = "comparison"});
    table.add(&MeshSettings::split, {.name = "split",
                                     .label = "Split view",
                                     .help = "Show the input left of a line and the result right of it; the line is at "
                                             "this share of the width, and can be dragged",
                                     .placeholder = "X",
                                     .defaultText = "none",
                                     .range = {0, 1},
                                     .slider = {0, 1},
                                     .exclusiveGroup = "comparison",
                                     .combines = true});
}

void addMorphSettings(SettingTable& table)
{
    table.beginGroup({"Morphs", DockPlace::Right, true});
    table.add(&MeshSettings::morphs,
              {.name = "morph",
               .label = "Morph targets",
               .help = "The weight at which a morph target or flex is shown, in place of the clip's; one without a "
                       "name goes by its number from 0; may be given several times",
               .placeholder = "NAME=WEIGHT",
               .range = morphWeightRange,
               .slider = {0, 1},
               .weightRows = morphRows});
}

void addFollowingSettings(SettingTable& table)
{
    constexpr Range anywhere{-1000, 1000};
    table.add(&MeshSettings::pivot,
              {.name = "pivot",
               .label = "Pivot",
               .help = "The point to orbit about, in radii of the framed model from its middle; a double-click sets it",
               .placeholder = "X,Y,Z",
               .range = anywhere,
               .secondRange = anywhere,
               .thirdRange = anywhere,
               .camera = true});
    table.add(&MeshSettings::followsRoot,
              {.name = "follow",
               .label = "Follow the root",
               .help = "Go along with a model that its clip takes away, in place of framing its whole path",
               .enabled = when<MeshSettings>([](const auto& s) { return s.clipIndex() >= 0; })});
}

void addOverlaySettings(SettingTable& table)
{
    table.beginGroup({"Overlays", DockPlace::Right, true});
    table.add(&MeshSettings::colorBy,
              {.name = "color-by",
               .label = "Colour by",
               .help = "Occlusion alone, or a heat map of one bone's weights or of each triangle's error",
               .choices = {"none", "occlusion", "weights", "error"}});
    table.add(&MeshSettings::bone, {.name = "bone",
                                    .label = "Bone",
                                    .help = "The bone whose weights are shown; turns that on",
                                    .defaultText = "the first",
                                    .offer = [](const Settings& s) { return inputOf(s).jointNames; },
                                    .enabled = hasBones});
    table.add(&MeshSettings::skeleton,
              {.name = "skeleton", .label = "Skeleton", .help = "Draw the bones over the model", .enabled = hasBones});
    table.add(&MeshSettings::edgeFaults,
              {.name = "open-edges", .label = "Open edges", .help = "Mark the open and the non-manifold edges"});
    table.add(&MeshSettings::errorPlot, {.name = "error-plot",
                                         .label = "Error plot",
                                         .help = "Plot the error against the triangles, for levels and for budgets"});
}

} // namespace

const SettingTable& MeshSettings::table() const
{
    static const SettingTable settings = [] {
        SettingTable table;
        addTessellationSettings(table);
        addSmoothingSettings(table);
        addReliefSettings(table);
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
        return table;
    }();
    return settings;
}

} // namespace tessera::ui
