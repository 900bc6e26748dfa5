#include "scene/mesh/mesh_settings.h"

#include "base/limits.h"
#include "base/text.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <utility>

namespace tessera::ui {
namespace {

constexpr const char* restPose = "rest pose";

std::vector<std::string> clipChoices(const Settings& settings)
{
    std::vector<std::string> names = static_cast<const MeshSettings&>(settings).input()->clipNames;
    names.emplace_back(restPose);
    return names;
}

int indexOf(const std::vector<std::string>& names, const std::string& name)
{
    const auto found = name.empty() ? names.begin() : std::ranges::find(names, name);
    return found == names.end() ? -1 : int(found - names.begin());
}

bool hasBones(const Settings& settings)
{
    return !static_cast<const MeshSettings&>(settings).input()->summary.joints.empty();
}

void addTessellationSettings(SettingTable& table)
{
    table.beginGroup({"Model"});
    table.add(&MeshSettings::model, {.name = "model", .label = "File", .help = "The model to refine"});
    table.add(&MeshSettings::model,
              {.name = "animation",
               .label = "Animations",
               .help = "An SMD animation for an SMD reference; may be given several times",
               .repeatable = true,
               .enabled = when<MeshSettings>([](const auto& s) { return s.model && s.model->takesAnimations(); })});
    table.add(&MeshSettings::scheme, {.name = "scheme",
                                      .label = "Scheme",
                                      .help = "Keep the shape, round it out along its normals, or smooth every vertex",
                                      .choices = {"linear", "curved", "loop"}});
    table.add(&MeshSettings::level, {.name = "level",
                                     .label = "Level",
                                     .help = "Each level turns one triangle into four; 0 only converts",
                                     .range = {0, 1000},
                                     .slider = {0, 6},
                                     .exclusiveGroup = "detail"});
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
               .enabled = when<MeshSettings>([](const auto& s) { return s.scheme != Scheme::Loop; })});
    table.add(&Settings::adaptive,
              {.name = "adaptive",
               .label = "Long edges only",
               .help = "Follow the longest edge, not the level",
               .enabled = when<MeshSettings>([](const auto& s) { return s.scheme != Scheme::Loop; })});
    table.add(&MeshSettings::maxInfluences, {.name = "max-influences",
                                             .label = "Influences",
                                             .help = "The most bones that a vertex may follow",
                                             .defaultText = "the target's; for glTF 4, or as many as the input has",
                                             .range = {1, 4096},
                                             .enabled = hasBones});
    table.add(&MeshSettings::target, {.name = "target",
                                      .label = "Target",
                                      .help = "The engine whose limits apply; auto has one only for SMD: GoldSrc if "
                                              "the input has no link lists, else Source",
                                      .choices = {"auto", "source", "goldsrc"}});
}

void addInputSettings(SettingTable& table)
{
    table.beginGroup({.title = "Input", .isTucked = true});
    table.add(&MeshSettings::inputUp,
              {.name = "input-up",
               .label = "Up axis",
               .help = "Which way is up in the model, if its format does not say; STL and CAD files mostly have z",
               .choices = {"y", "z"},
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
              {.name = "texture-path",
               .label = "Folders",
               .help = "A further folder to read textures and buffers from; may be given several times",
               .placeholder = "DIR",
               .repeatable = true,
               .folders = true,
               .enabled = when<MeshSettings>([](const auto& s) { return s.model != nullptr; })});
    table.add(&MeshSettings::confine,
              {.name = "confine",
               .label = "Read from no others",
               .help = "Refuse every file that is outside the model's folder and the further ones, even through a link",
               .affectsReading = true});
}

void addOcclusionSettings(SettingTable& table)
{
    table.beginGroup({"Occlusion"});
    const auto baking = when<MeshSettings>(&MeshSettings::ao);
    const auto bakingInMotion = when<MeshSettings>([](const auto& s) { return s.ao && s.clipIndex() >= 0; });
    table.add(&MeshSettings::ao,
              {.name = "ao", .label = "Bake", .help = "Bake ambient occlusion into the vertex colours"});
    table.add(&MeshSettings::aoRays, {.name = "ao-rays",
                                      .label = "Rays",
                                      .help = "How many rays leave each vertex",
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
               .label = "Every frame",
               .help = "Bake every frame of the clip, and blend them as it plays. An export still holds one pose",
               .enabled = bakingInMotion});
}

void addOverlaySettings(SettingTable& table)
{
    table.add(&MeshSettings::colorBy, {.name = "color-by",
                                       .label = "Colour by",
                                       .help = "Occlusion alone, or one bone's weights as a heat map",
                                       .choices = {"none", "occlusion", "weights"}});
    table.add(&MeshSettings::bone,
              {.name = "bone",
               .label = "Bone",
               .help = "The bone whose weights are shown; turns that on",
               .defaultText = "the first",
               .offer = [](const Settings& s) { return static_cast<const MeshSettings&>(s).input()->jointNames; },
               .enabled = hasBones});
    table.add(&MeshSettings::skeleton,
              {.name = "skeleton", .label = "Skeleton", .help = "Draw the bones over the model", .enabled = hasBones});
    table.add(&MeshSettings::edgeFaults,
              {.name = "open-edges", .label = "Open edges", .help = "Mark the open and the non-manifold edges"});
    table.add(
        &MeshSettings::compare,
        {.name = "compare", .label = "Before and after", .help = "Show the input beside the result, on one camera"});
}

} // namespace

MeshSettings::MeshSettings() : maxEdge(sampleModel()->longestEdge / 2)
{
    textured = true;
    orbit = meshOrbit;
    color = rgb(0xc9cdd6);
}

const SettingTable& MeshSettings::table() const
{
    static const SettingTable settings = [] {
        SettingTable table;
        addTessellationSettings(table);
        addInputSettings(table);
        addOcclusionSettings(table);
        addShadingSettings(table);
        addOverlaySettings(table);
        addTextureSettings(table);
        addAnimationSettings(table, "How fast the clip plays", {"Timeline", DockPlace::Bottom});
        table.add(&MeshSettings::clip, {.name = "clip",
                                        .label = "Clip",
                                        .help = "The animation to play or bake in, or 'rest pose'",
                                        .defaultText = "the first",
                                        .offer = clipChoices,
                                        .besideScrubber = true});
        table.add(&MeshSettings::fps, {.name = "fps",
                                       .label = "Frame rate",
                                       .help = "Frames a second of SMD animations, read or written",
                                       .unit = "fps",
                                       .placeholder = "N",
                                       .range = {0.001, 10000},
                                       .decimals = 1});
        addPictureSettings(table);
        addOrbitSettings(table);
        return table;
    }();
    return settings;
}

void MeshSettings::prepareForWindow(bool)
{
    m_showcase = compare = wireOverlay = true;
    scheme = Scheme::Curved;
}

ReadOptions MeshSettings::readOptions() const
{
    return {.up = inputUp, .vertexColors = vertexColors, .confine = confine};
}

void MeshSettings::follow(std::string_view changed)
{
    Settings::follow(changed);
    if (changed == "model" || changed == "animation") {
        const LoadedModel& opened = *input();
        if (std::exchange(m_fittedPath, opened.path) != opened.path) {
            maxEdge = opened.longestEdge > 1e-12 ? std::min(opened.longestEdge / 2, 1e30) : 1;
            aoDistance = aoTime = std::nullopt;
            texture = nullptr;
            pan = glm::dvec2(0);
            zoom = 1;
        }
        if (m_showcase && compare && wireOverlay && scheme == Scheme::Curved) {
            compare = wireOverlay = false;
            scheme = Scheme::Linear;
        }
        m_showcase = false;
        clip = changed == "animation" && !opened.animationPaths.empty() ? opened.clipNames.back() : "";
        bone.clear();
        colorBy = colorBy == MeshColoring::Weights && opened.summary.joints.empty() ? MeshColoring::None : colorBy;
    }
    if (changed == "level" || changed == "max-edge" || (changed == "scheme" && scheme == Scheme::Loop))
        adaptive = changed == "max-edge";
    if (changed == "bone" && !bone.empty())
        colorBy = MeshColoring::Weights;
    if ((changed == "color-by" && colorBy == MeshColoring::Occlusion) || (changed == "ao-clip" && aoClip))
        ao = true;
    if (!ao && colorBy == MeshColoring::Occlusion)
        colorBy = MeshColoring::None;
}

std::string MeshSettings::perform(Command command)
{
    if (command == Command::Finer || command == Command::Coarser)
        setClamped("level", level + (command == Command::Finer ? 1 : -1));
    else if (command == Command::More || command == Command::Less)
        setClamped("max-edge", maxEdge * (command == Command::More ? 0.7 : 1 / 0.7));
    else
        return Settings::perform(command);
    return {};
}

void MeshSettings::check(std::uint64_t maxTriangles) const
{
    const LoadedModel& opened = *input();
    validate(refineOptions(maxTriangles).subdivision);
    if (!adaptive)
        requireTriangles(std::ldexp(double(opened.summary.triangles), 2 * std::min(level, 100)), maxTriangles,
                         fmt::format("Level {}", level));
    if (!clip.empty() && indexOf(clipChoices(*this), clip) < 0)
        throw OptionError(fmt::format("The model has no clip '{}'. It has: {}.", clip, listNames(clipChoices(*this))));
    if ((!bone.empty() || colorBy == MeshColoring::Weights) && boneNode() < 0) {
        throw OptionError(opened.summary.joints.empty() ? "The model has no bones, so it has no weights to show."
                                                        : fmt::format("The model has no bone '{}'. It has: {}.", bone,
                                                                      listNames(opened.jointNames)));
    }
}

int MeshSettings::clipIndex() const
{
    return indexOf(input()->clipNames, clip);
}

int MeshSettings::boneNode() const
{
    const int index = indexOf(input()->jointNames, bone);
    return index < 0 ? -1 : input()->summary.joints[index];
}

std::optional<Engine> MeshSettings::engine() const
{
    return target == TargetChoice::Auto ? std::nullopt : std::optional(Engine(int(target) - 1));
}

RefineOptions MeshSettings::refineOptions(std::uint64_t maxTriangles) const
{
    RefineOptions options{
        .subdivision = {scheme, adaptive ? 0 : level, adaptive ? std::optional(maxEdge) : std::nullopt, maxTriangles},
        .maxInfluences = maxInfluences,
        .engine = engine(),
        .fps = fps,
        .weld = weld};
    if (ao)
        options.occlusion = {aoRays, aoDistance, aoTime ? clipIndex() : -1, aoTime.value_or(0)};
    return options;
}

WriteOptions MeshSettings::writeOptions(WriteOptions options) const
{
    options.fps = fps;
    options.engine = engine();
    options.vertexColors = vertexColors;
    return options;
}

} // namespace tessera::ui
