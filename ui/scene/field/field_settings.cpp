#include "scene/field/field_settings.h"

#include "base/text.h"
#include "scene/field/crowd.h"
#include "scene/mesh/sample/sample_model.h"
#include "scene/model_rows.h"

#include <fmt/format.h>

#include <climits>
#include <utility>

namespace tessera::ui {

FieldSettings::FieldSettings()
{
    adaptive = true;
}

ModelRef FieldSettings::subject() const
{
    return figure ? sampleModel() : model;
}

int FieldSettings::topLevel() const
{
    return !subject() ? INT_MAX : (subject()->levels > 1 ? subject()->levels : Crowd::madeLevels) - 1;
}

std::vector<std::string> FieldSettings::clipChoices() const
{
    std::vector<std::string> names = {"every clip"};
    if (subject())
        std::ranges::copy(subject()->clipNames, std::back_inserter(names));
    names.emplace_back("rest pose");
    return names;
}

std::optional<int> FieldSettings::clipIndex() const
{
    const std::vector<std::string> names = clipChoices();
    const auto found = std::find(names.begin() + 1, names.end(), clip);
    return found == names.end() ? std::nullopt
                                : std::optional(found + 1 == names.end() ? -1 : int(found - names.begin()) - 1);
}

void FieldSettings::adoptSubject()
{
    const FieldSettings spheres;
    const bool hasModel = subject() != nullptr;
    const auto follow = [&](auto member, const auto& forModels) {
        if (this->*member == (hasModel ? spheres.*member : forModels))
            this->*member = hasModel ? forModels : spheres.*member;
    };
    if (std::exchange(m_hadModel, hasModel) != hasModel) {
        follow(&FieldSettings::layout, LayoutChoice::Crowd);
        follow(&FieldSettings::count, 200);
        follow(&FieldSettings::pixelError, LodChainOptions().pixelError);
        follow(&FieldSettings::textured, true);
        follow(&FieldSettings::color, rgb(0xc9cdd6));
        texture = nullptr;
    }
    level = hasModel ? topLevel() : spheres.level;
    clip.clear();
}

void FieldSettings::reloadModel(const ModelRef& changed, Diagnostics& warnings)
{
    const bool wasAtTop = level >= topLevel();
    model = changed;
    level = wasAtTop ? topLevel() : level;
    if (!clip.empty() && std::ranges::count(clipChoices(), clip) == 0)
        warnings.emplace_back(
            DiagnosticCode::NoEffect,
            fmt::format("The model has no clip '{}' any more, so every clip plays.", std::exchange(clip, "")));
}

static void addSubjectSettings(SettingTable& table)
{
    const auto takeModel = [](FieldSettings& settings) {
        settings.figure &= !settings.model;
        settings.adoptSubject();
    };
    const auto takeFigure = [](FieldSettings& settings) {
        // A saved scene says that the figure is off after it has given its model.
        if (settings.figure)
            settings.model = nullptr;
        if (!settings.model)
            settings.adoptSubject();
    };
    table.beginGroup({"Crowd"});
    addModelSettings(
        table,
        {.label = "Model",
         .help = "A model to draw in place of spheres, with its own levels of detail or with some that are made for it",
         .defaultText = "none",
         .exclusiveGroup = "subject",
         .sharesOperand = true,
         .onChange = {then<FieldSettings>(takeModel)}});
    table.add(&FieldSettings::figure, {.name = "figure",
                                       .label = "Use the sample figure",
                                       .help = "Draws the built-in figure instead of spheres",
                                       .exclusiveGroup = "subject",
                                       .bringsDefaults = true,
                                       .onChange = {then<FieldSettings>(takeFigure)}});
    table.add(&FieldSettings::clip,
              {.name = "clip",
               .label = "Animation",
               .help = "The animation that the models play, each at a different point",
               .defaultText = "every clip",
               .offer = [](const Settings& s) { return static_cast<const FieldSettings&>(s).clipChoices(); },
               .needs = {when<FieldSettings>([](const auto& s) {
                             return s.subject() && !s.subject()->clipNames.empty();
                         }).because("The Field shows no model with animations.")}});
}

const SettingTable& FieldSettings::table() const
{
    static const SettingTable settings = [] {
        SettingTable table;
        addSubjectSettings(table);
        table.add(&FieldSettings::count, {.name = "count",
                                          .label = "Count",
                                          .help = "The number of spheres or models, up to 1,000,000",
                                          .range = {1, 2'000'000'000},
                                          .slider = {1, 100'000},
                                          .logarithmic = true});
        table.add(
            &FieldSettings::layout,
            {.name = "layout",
             .label = "Layout",
             .help =
                 "Scatters them, puts them in a grid with every other one far away, or stands them in rows on a floor",
             .choices = {"scatter", "grid", "crowd"}});
        table.add(
            &FieldSettings::radius,
            {.name = "radius",
             .label = "Radius",
             .help = "The radius of each sphere, or of the sphere around each model. The rows of a grid are 2.15 apart",
             .placeholder = "R",
             .range = {0.001, 3},
             .slider = {0.1, 1.5}});
        table.beginGroup({.title = "Import", .startsFolded = true});
        addReadingSettings(table);
        addConstructionSettings(table);
        table.add(&FieldSettings::level,
                  levelSetting("The highest level of detail that a sphere or a model may have. 0 is the coarsest"));
        table.add(&FieldSettings::fit, fitSetting());
        addAdaptiveSettings(table,
                            "Gives each sphere or model the level that it needs. Otherwise all have the highest");
        table.add(&FieldSettings::variation,
                  {.name = "variation",
                   .label = "Variation",
                   .help = "How strongly distance lowers the detail. 0 ignores it, 1 follows the pixel error, and more "
                           "makes distant spheres visibly coarse",
                   .range = {0, 4},
                   .slider = {0, 4},
                   .needs = {when<Settings>(&Settings::adaptive).because("Adaptive detail is off.")}});
        table.add(&FieldSettings::compare,
                  {.name = "compare",
                   .label = "Compare with full detail",
                   .help = "Shows the Field at the highest level beside the adaptive one",
                   .needs = {when<Settings>(&Settings::adaptive).because("Adaptive detail is off.")}});
        addShadingSettings(table);
        table.add(&FieldSettings::colorBy, {.name = "color-by",
                                            .label = "Colour by",
                                            .help = "Colours each sphere or model by its level of detail",
                                            .choices = {"none", "level"}});
        table.add(&FieldSettings::showsSaving,
                  {.name = "saving",
                   .label = "Show triangles saved",
                   .help = "Shows how many triangles are drawn, and how many full detail would take"});
        addFigureSettings(table);
        addTextureSettings(table);
        addMappingSettings(table);
        addAnimationSettings(table, "How fast the spheres or models move");
        addPictureSettings(table);
        addOrbitSettings(table);
        for (const char* name : {"base", "method", "fit", "mapping", "decal-at", "decal-angle"})
            table.addNeed(name, when<FieldSettings>([](const auto& s) {
                                    return !s.subject();
                                }).because("It is for spheres, and the Field shows a model."));
        return table;
    }();
    return settings;
}

std::string FieldSettings::perform(Command command)
{
    switch (command) {
    case Command::Finer:
    case Command::Coarser:
        setClamped("level", std::min(std::min(level, topLevel()) + (command == Command::Finer ? 1 : -1), topLevel()));
        return {};
    case Command::More:
    case Command::Less:
        setClamped("variation", variation + (command == Command::More ? 0.25 : -0.25));
        return fmt::format("Variation {:g}{}", variation, adaptive ? "" : " (Space turns adaptive detail on)");
    default:
        return RoundSettings::perform(command);
    }
}

void FieldSettings::check(std::uint64_t maxTriangles) const
{
    constexpr int maxCount = 1'000'000;
    if (count > maxCount) {
        throw LimitError(fmt::format("A Field of {} {} passes the limit of {}. Ask for fewer.", groupDigits(count),
                                     subject() ? "models" : "spheres", groupDigits(maxCount)));
    }
    if (!subject())
        requireLevel(base, level, adaptive && !compare ? 1 : count, maxTriangles);
    else if (subject()->summary.triangles == 0)
        throw OptionError("The model has no triangles, so it cannot fill the Field.");
    if (!clip.empty() && std::ranges::count(clipChoices(), clip) == 0)
        throw OptionError(fmt::format("There is no clip '{}'. The choices are: {}.", clip, listNames(clipChoices())));
}

} // namespace tessera::ui
