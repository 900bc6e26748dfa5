// What the files with the rows of the Mesh scene's settings share.

#pragma once

#include "scene/mesh/mesh_settings.h"

namespace tessera::ui::mesh_rows {

inline constexpr auto refining = &MeshSettings::refining;
inline constexpr auto subdivision = &MeshSettings::subdivision;
inline constexpr auto simplification = &MeshSettings::simplification;
inline constexpr auto relief = &MeshSettings::relief;
inline constexpr auto places = &MeshSettings::places;
inline constexpr auto occlusion = &MeshSettings::occlusion;

inline constexpr Range anyNumber{-1e29, 1e29};

inline const LoadedModel& inputOf(const Settings& settings)
{
    return *static_cast<const MeshSettings&>(settings).input();
}

inline double sizeOfInput(const Settings& settings)
{
    return inputOf(settings).longestSide;
}

inline double trianglesOfInput(const Settings& settings)
{
    return double(inputOf(settings).summary.triangles);
}

/// From shares of the model's longest side.
inline auto lengthSlider(double least, double most)
{
    return [=](const Settings& settings) {
        const double size = std::clamp(inputOf(settings).longestSide, 1e-9, 1e29);
        return Range{size * least, size * most};
    };
}

inline bool hasBones(const Settings& settings)
{
    return !inputOf(settings).summary.joints.empty();
}

inline Need addsTriangles()
{
    return when<MeshSettings>(&MeshSettings::addsTriangles, "It needs a {} that is not below the model's triangles.",
                              OptionId::Budget);
}

/// Turns the bake on if a setting that needs it was given a value.
template <class Predicate>
Rule bakesIf(Predicate isGiven)
{
    return then<MeshSettings>([isGiven](auto& settings) { settings.ao |= bool(std::invoke(isGiven, settings)); });
}

void addChainSettings(SettingTable& table);
void addBakeSettings(SettingTable& table);
void addReliefSettings(SettingTable& table);
void addSelectionSettings(SettingTable& table);
void addOcclusionSettings(SettingTable& table);

// These change only what is shown.
void addStageSettings(SettingTable& table);
void addMorphSettings(SettingTable& table);
void addFollowingSettings(SettingTable& table);
void addOverlaySettings(SettingTable& table);

} // namespace tessera::ui::mesh_rows
