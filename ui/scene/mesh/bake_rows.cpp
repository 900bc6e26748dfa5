#include "scene/mesh/mesh_rows.h"

namespace tessera::ui::mesh_rows {
namespace {

/// The refined mesh only gives the normals, so it may be finer than one that is written.
int levelForBake(const MeshSettings& settings)
{
    constexpr std::uint64_t mostTriangles = 400'000;
    int level = SubdivideOptions().level;
    while (level < 3 && settings.input()->summary.triangles << 2 * (level + 1) <= mostTriangles)
        ++level;
    return level;
}

/// A level that the user has chosen stays.
void followBakeWithLevel(MeshSettings& settings)
{
    const int usual = SubdivideOptions().level;
    const bool bakes = settings.refining.mapSize.has_value();
    if (int& level = settings.subdivision.level;
        !settings.fineModel && level == (bakes ? usual : levelForBake(settings)))
        level = bakes ? levelForBake(settings) : usual;
}

void takeFineModel(MeshSettings& settings)
{
    std::optional<int>& size = settings.refining.mapSize;
    size = settings.fineModel ? size.value_or(BakeOptions().size) : std::optional<int>();
    settings.subdivision.level = settings.fineModel ? 0 : SubdivideOptions().level;
}

} // namespace

void addBakeSettings(SettingTable& table)
{
    table.beginGroup({.title = "Baked maps", .startsFolded = true, .step = 9});
    const Need baking =
        when<MeshSettings>([](const auto& s) { return s.refining.mapSize.has_value(); }, "It needs {}.", OptionId::Bake)
            .because("Set a map size first.");
    table.add(refining, &RefineOptions::mapSize,
              {.name = "bake",
               .label = "Map size",
               .help = "Keeps the mesh coarse, and bakes the detail into a normal map and a colour map of this size",
               .unit = "px",
               .placeholder = "N",
               .defaultText = "none",
               .range = {smallestMap, largestMap},
               .slider = {256, 4096},
               .logarithmic = true,
               .bringsDefaults = true,
               .onChange = {then<MeshSettings>(followBakeWithLevel)}});
    table.add(&MeshSettings::fineModel, {.name = "from",
                                         .label = "High-poly model",
                                         .help = "A detailed model in the same position, from which the maps are baked",
                                         .placeholder = "FINE",
                                         .onChange = {then<MeshSettings>(takeFineModel)}});
    table.add(&MeshSettings::unwraps,
              {.name = "unwrap",
               .label = "Make new UVs",
               .help = "Always makes new texture coordinates. Without baked maps they are added as a second set",
               .defaultText = "if the model's own cannot hold the maps",
               .onChange = {then<MeshSettings>([](auto& s) { s.keepsTexCoords &= !s.unwraps; })}});
    table.add(&MeshSettings::keepsTexCoords,
              {.name = "keep-uv",
               .label = "Keep the model's UVs",
               .help = "Bakes with the model's own texture coordinates even where they overlap, as on mirrored halves",
               .needs = {baking},
               .onChange = {then<MeshSettings>([](auto& s) { s.unwraps &= !s.keepsTexCoords; })}});
    table.add(&MeshSettings::atlas,
              {.name = "atlas",
               .label = "Show UV layout",
               .help = "Shows the texture coordinates beside the model, alone or over one of its maps",
               .choices = {"none", "charts", "color", "normal", "metal-roughness", "occlusion", "emission"},
               .affectsResult = false});
}

} // namespace tessera::ui::mesh_rows
