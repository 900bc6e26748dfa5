#include "scene/field/field_settings.h"

#include "base/text.h"

#include <fmt/format.h>

namespace tessera::ui {

FieldSettings::FieldSettings()
{
    adaptive = true;
}

const SettingTable& FieldSettings::table() const
{
    static const SettingTable settings = [] {
        SettingTable table;
        addConstructionSettings(table);
        table.add(&FieldSettings::level, levelSetting("The highest level that a sphere may take"));
        table.add(&FieldSettings::count, {.name = "count",
                                          .label = "Spheres",
                                          .help = "How many spheres there are, up to 1,000,000",
                                          .range = {1, 2'000'000'000},
                                          .slider = {1, 100'000},
                                          .logarithmic = true});
        table.add(
            &FieldSettings::layout,
            {.name = "layout",
             .label = "Layout",
             .help = "Each sphere out of step with the others, or a grid over a floor with every other one far away",
             .choices = {"scatter", "grid"}});
        table.add(&FieldSettings::radius, {.name = "radius",
                                           .label = "Radius",
                                           .help = "Of each sphere; rows are 2.15 apart",
                                           .placeholder = "R",
                                           .range = {0.001, 3},
                                           .slider = {0.1, 1.5}});
        table.add(&FieldSettings::fit, fitSetting());
        addAdaptiveSettings(table, "Give each sphere the level that it needs; otherwise all take the highest");
        table.add(&FieldSettings::variation,
                  {.name = "variation",
                   .label = "Variation",
                   .help = "0 keeps each sphere at the level that it needs at its nearest, 1 follows the error, and "
                           "more makes far spheres visibly coarse",
                   .range = {0, 4},
                   .slider = {0, 4},
                   .needs = {when<Settings>(&Settings::adaptive)}});
        addShadingSettings(table);
        table.add(&FieldSettings::colorBy, {.name = "color-by",
                                            .label = "Colour by",
                                            .help = "Colour each sphere by its level, with a legend",
                                            .choices = {"none", "level"}});
        addFigureSettings(table);
        addTextureSettings(table);
        addMappingSettings(table);
        addAnimationSettings(table, "How fast the spheres move");
        addPictureSettings(table);
        addOrbitSettings(table);
        return table;
    }();
    return settings;
}

std::string FieldSettings::perform(Command command)
{
    switch (command) {
    case Command::Finer:
    case Command::Coarser:
        setClamped("level", level + (command == Command::Finer ? 1 : -1));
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
        throw LimitError(fmt::format("A Field of {} spheres passes the limit of {}. Ask for fewer.", groupDigits(count),
                                     groupDigits(maxCount)));
    }
    requireLevel(base, level, adaptive ? 1 : count, maxTriangles);
}

} // namespace tessera::ui
