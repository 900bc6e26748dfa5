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
        table.beginGroup("Resolution");
        table.add(&SphereSettings::level, levelSetting("Each level turns one triangle into four"));
        addAdaptiveSettings(table, "Follow the zoom, up to the level");
        addShadingSettings(table);
        table.add(&SphereSettings::colorBy, {.name = "color-by",
                                             .label = "Colour by",
                                             .help = "Colour the surface by a figure, with a legend",
                                             .choices = {"none", "level"}});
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
    setClamped("level", level + (command == Command::Finer ? 1 : -1));
    return {};
}

void SphereSettings::check(std::uint64_t maxTriangles) const
{
    requireLevel(base, level, 1, maxTriangles);
}

} // namespace tessera::ui
