#include "scene/settings.h"

#include "scene/image_file.h"
#include "scene/loaded_model.h"

#include <tessera/error.h>

#include <fmt/format.h>

namespace tessera::ui {
namespace {

/// The next of 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5... above or below a speed.
double nextSpeed(double speed, bool faster)
{
    std::vector<double> steps;
    for (const double decade : {1.0, 10.0, 100.0, 1000.0}) {
        for (const double step : {1.0, 1.5, 2.0, 3.0, 5.0, 7.0})
            steps.push_back(step * decade / 100);
    }
    if (faster)
        return *std::upper_bound(steps.begin(), steps.end() - 1, speed);
    return std::min(speed, *(std::lower_bound(steps.begin() + 1, steps.end(), speed) - 1));
}

void showWiresIf(Settings& settings, bool isWanted)
{
    settings.wireOverlay |= isWanted && settings.shading != Shading::Wireframe;
}

void showNewTexture(Settings& settings)
{
    settings.textured |= settings.texture != nullptr;
    if (settings.texture && settings.shading == Shading::Wireframe)
        settings.shading = Shading::Smooth;
}

} // namespace

const Setting& Settings::setting(std::string_view name) const
{
    const Setting* found = table().find(name);
    if (!found)
        throw OptionError(fmt::format("This scene has no setting '{}'.", name));
    return *found;
}

Value Settings::get(std::string_view name) const
{
    return setting(name).get(*this);
}

void Settings::set(std::string_view name, const Value& given)
{
    const Setting& changed = setting(name);
    const bool mayBeShare = changed.hundredPercent && std::holds_alternative<std::string>(given);
    const Value value = mayBeShare ? resolvePercentages(changed, given, changed.hundredPercent(*this)) : given;
    checkValue(changed, value);
    changed.set(*this, value);
    if (mayBeShare)
        m_percentages[changed.name] = std::get<std::string>(given);
    else
        m_percentages.erase(changed.name);
    if (!std::holds_alternative<std::monostate>(value)) {
        for (const Setting& other : table()) {
            if (other.clearable && changed.excludes(other))
                other.set(*this, {});
        }
    }
    for (const Rule& rule : changed.onChange)
        rule(*this);
    settle();
}

Value Settings::asGiven(const Setting& setting) const
{
    Value value = setting.get(*this);
    const auto share = m_percentages.find(setting.name);
    if (share != m_percentages.end() &&
        resolvePercentages(setting, share->second, setting.hundredPercent(*this)) == value)
        value = share->second;
    return value;
}

bool Settings::isInForce(const Setting& setting) const
{
    return setting.isEnabled(*this) && std::ranges::none_of(table(), [&](const Setting& other) {
               return other.clearable && setting.excludes(other) && other.get(*this) != Value();
           });
}

void Settings::setClamped(std::string_view name, double number)
{
    const Range range = setting(name).range;
    set(name, std::clamp(number, range.min, range.max));
}

std::string Settings::perform(Command command)
{
    switch (command) {
    case Command::Wireframe:
        shading = Shading::Wireframe;
        return "Wireframe";
    case Command::Flat:
    case Command::Smooth:
        shading = command == Command::Flat ? Shading::Flat : Shading::Smooth;
        textured = false;
        return command == Command::Flat ? "Flat shading" : "Smooth shading";
    case Command::Texture:
        textured = !textured || shading == Shading::Wireframe;
        if (shading == Shading::Wireframe)
            shading = Shading::Smooth;
        return textured ? "Texture on" : "Texture off";
    case Command::Adaptive:
        set("adaptive", !adaptive);
        return {};
    case Command::Faster:
    case Command::Slower:
        setClamped("speed", nextSpeed(speed, command == Command::Faster));
        return fmt::format("Speed {:g}×", speed);
    case Command::Pause:
        paused = !paused;
        return paused ? "Paused" : "Playing";
    case Command::Next:
    case Command::Previous:
        return perform(command == Command::Next ? Command::Finer : Command::Coarser);
    default:
        return {};
    }
}

void Settings::takeCamera(const Settings& from)
{
    for (const Setting& setting : table()) {
        if (setting.camera)
            setting.set(*this, setting.get(from));
    }
}

SurfaceStyle Settings::style() const
{
    const bool dashesHidden = hiddenEdges == HiddenEdges::Dashed;
    return {.shading = shading,
            .wireOverlay = wireOverlay,
            .color = color,
            .shininess = float(shininess),
            .lineWidth =
                lineWidth || dashesHidden ? std::optional(float(lineWidth.value_or(usualLineWidth))) : std::nullopt,
            .dashesHidden = dashesHidden};
}

std::string Settings::lengthSuffix() const
{
    const FileFormat* format = model ? findFormat(model->path) : nullptr;
    return format && format->isForPrinting ? " mm" : "";
}

std::vector<std::string> Settings::inputs() const
{
    std::vector<std::string> paths;
    for (const Setting& setting : table()) {
        const Value value = setting.get(*this);
        if (const auto* model = std::get_if<ModelRef>(&value); model && *model && !setting.repeatable)
            paths.insert(paths.end(), (*model)->inputs.begin(), (*model)->inputs.end());
        if (setting.kind == SettingKind::Images)
            std::ranges::remove_copy_if(pathsIn(setting, value), std::back_inserter(paths), isText);
        if (const auto* image = std::get_if<ImageRef>(&value);
            image && *image && !(*image)->path.empty() && !isBuiltIn(setting, (*image)->path)) {
            paths.push_back((*image)->path);
            paths.insert(paths.end(), (*image)->furtherFiles.begin(), (*image)->furtherFiles.end());
        }
    }
    return paths;
}

void Settings::circle(double degrees)
{
    orbit.x = std::remainder(orbit.x + degrees, 360);
}

void addAdaptiveSettings(SettingTable& table, const std::string& adaptiveHelp)
{
    table.beginGroup({"Adaptive detail"});
    table.add(&Settings::adaptive, {.name = "adaptive", .label = "Adaptive detail", .help = adaptiveHelp});
    table.add(&Settings::pixelError,
              {.name = "pixel-error",
               .label = "Pixel error",
               .help = "How far the mesh may lie from the true surface, in pixels on the screen. A smaller error gives "
                       "more triangles",
               .unit = "px",
               .placeholder = "PX",
               .range = {0.01, 1000},
               .slider = {0.1, 32},
               .logarithmic = true,
               .needs = {when<Settings>(&Settings::adaptive).because("Adaptive detail is off.")}});
}

void addShadingSettings(SettingTable& table)
{
    table.beginGroup({"Shading", DockPlace::Right});
    table.add(&Settings::shading, {.name = "shading",
                                   .label = "Shading",
                                   .help = "Draws only the edges, flat faces, or a smooth surface with a highlight",
                                   .choices = {"wireframe", "flat", "smooth"}});
    table.add(&Settings::wireOverlay, {.name = "wire-overlay",
                                       .label = "Show edges",
                                       .help = "Draws the edges of the triangles over the surface",
                                       .needs = {Need{[](const Settings& s) {
                                                     return s.shading != Shading::Wireframe;
                                                 }}.because("Wireframe shading already shows the edges.")}});
    table.add(&Settings::color,
              {.name = "color", .label = "Colour", .help = "The colour of the surface where it has no texture"});
    table.add(&Settings::shininess, {.name = "shininess",
                                     .label = "Shininess",
                                     .help = "A higher value makes the highlight smaller and sharper",
                                     .placeholder = "N",
                                     .range = {1, 10000},
                                     .slider = {2, 512},
                                     .logarithmic = true,
                                     .decimals = 0,
                                     .needs = {Need{[](const Settings& s) {
                                                   return s.shading == Shading::Smooth;
                                               }}.because("Only smooth shading has a highlight.")}});
}

void addFigureSettings(SettingTable& table, bool hasHiddenEdges)
{
    table.beginGroup({"Lines and captions", DockPlace::Right, true});
    table.add(
        &Settings::lineWidth,
        {.name = "line-width",
         .label = "Line width",
         .help = "The width of the edges, in pixels of a picture that is 720 high. Setting it also shows the edges",
         .defaultText = "thin wires that fade where they are dense",
         .range = {0.1, 40},
         .slider = {0.5, 8},
         .clearedText = "Auto",
         .decimals = 1,
         .bringsDefaults = true,
         .onChange = {[](Settings& s) { showWiresIf(s, s.lineWidth.has_value()); }}});
    if (hasHiddenEdges)
        table.add(&Settings::hiddenEdges,
                  {.name = "hidden-edges",
                   .label = "Hidden edges",
                   .help = "Leaves out the edges at the back, or draws them dashed",
                   .choices = {"none", "dashed"},
                   .bringsDefaults = true,
                   .onChange = {[](Settings& s) { showWiresIf(s, s.hiddenEdges == HiddenEdges::Dashed); }}});
    table.add(&Settings::captions, {.name = "captions",
                                    .label = "Show captions",
                                    .help = "Shows the captions, the legend and the plot over the picture"});
}

void addTextureSettings(SettingTable& table, ImageUse use)
{
    table.beginGroup({"Texture", DockPlace::Right});
    table.add(&Settings::texture, {.name = "texture",
                                   .label = "Picture",
                                   .help = "Your own picture, which replaces the scene's texture",
                                   .imageUse = use,
                                   .onChange = {showNewTexture}});
    table.add(&Settings::textured,
              {.name = "textured", .label = "Show texture", .help = "Shows the texture instead of the plain colour"});
}

void addAnimationSettings(SettingTable& table, const std::string& speedHelp, int step)
{
    table.beginGroup({.title = "Animation", .place = DockPlace::Right, .step = step});
    table.add(&Settings::speed, {.name = "speed",
                                 .label = "Speed",
                                 .help = speedHelp,
                                 .unit = "×",
                                 .range = {0, 100},
                                 .slider = {0.05, 20},
                                 .logarithmic = true,
                                 .onChange = {[](Settings& s) { s.paused = false; }}});
    table.add(&Settings::paused, {.name = "paused", .label = "Paused", .help = "Stops the animation"});
}

void addPictureSettings(SettingTable& table)
{
    table.beginGroup({"Camera and background", DockPlace::Right, true});
    table.add(&Settings::background,
              {.name = "background", .label = "Background", .help = "The colour behind the scene"});
    table.add(&Settings::samples,
              {.name = "samples",
               .label = "Antialiasing",
               .help = "The number of samples in each pixel. More give smoother edges, and 0 turns antialiasing off",
               .range = {0, 64},
               .slider = {0, 8}});
    table.add(&Settings::fov, {.name = "fov",
                               .label = "Field of view",
                               .help = "The vertical angle that the camera sees",
                               .unit = "°",
                               .placeholder = "DEG",
                               .range = {1, 150},
                               .slider = {10, 120},
                               .decimals = 0});
}

void addOrbitSettings(SettingTable& table)
{
    table.add(&Settings::orbit,
              {.name = "orbit",
               .label = "Orbit",
               .help = "The camera's angle around the subject, from +Z towards +X, and its angle above the horizon",
               .unit = "°",
               .placeholder = "AZIMUTH,ELEVATION",
               .range = {-360, 360},
               .secondRange = {-90, 90},
               .decimals = 1,
               .camera = true});
    table.add(&Settings::pan,
              {.name = "pan",
               .label = "Pan",
               .help = "How far the camera is moved to the right and up, as multiples of the scene's radius",
               .placeholder = "RIGHT,UP",
               .range = {-1000, 1000},
               .secondRange = {-1000, 1000},
               .camera = true});
    table.add(&Settings::zoom, {.name = "zoom",
                                .label = "Zoom",
                                .help = "A value above 1 moves the camera closer",
                                .unit = "×",
                                .range = {0.001, 1000},
                                .slider = {0.02, 50},
                                .logarithmic = true,
                                .decimals = 3,
                                .camera = true});
}

} // namespace tessera::ui
