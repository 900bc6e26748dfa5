#include "scene/mesh/mesh_rows.h"

namespace tessera::ui::mesh_rows {

static void startChain(MeshSettings& settings)
{
    settings.lodView = settings.makesChain ? LodView::Row : LodView::Finest;
    settings.refining.fitsLimits &= !settings.makesChain;
    // A level above the input's count gains nothing from flat triangles.
    if (settings.makesChain && settings.subdivision.scheme == Scheme::Linear && !settings.displaces())
        settings.subdivision.scheme = Scheme::Curved;
    // Without a chain, several budgets only refine.
    if (!settings.makesChain && settings.budget.size() > 1 &&
        std::uint64_t(settings.budget.back()) < settings.input()->summary.triangles)
        settings.budget.resize(1);
}

void addChainSettings(SettingTable& table)
{
    table.beginGroup({.title = "LODs", .isTucked = true});
    const Need making = when<MeshSettings>(&MeshSettings::makesChain);
    const Need having = when<MeshSettings>([](const auto& s) { return s.makesChain || s.input()->levels > 1; });
    table.add(&MeshSettings::makesChain,
              {.name = "lod",
               .label = "Make levels of detail",
               .help = "Make a chain of levels of detail, from the budgets or else from the model as it is",
               .bringsDefaults = true,
               .needs = {{[](const Settings& s) { return trianglesOfInput(s) > 0; }}},
               .onChange = {then<MeshSettings>(startChain)}});
    table.add(&MeshSettings::levels,
              {.name = "levels",
               .label = "Levels",
               .help = "How many levels a chain has, unless there are several budgets",
               .range = {2, mostLevels},
               .slider = {2, mostLevels},
               .needs = {making, when<MeshSettings>([](const auto& s) { return s.budget.size() < 2; })}});
    table.add(&Settings::pixelError, {.name = "pixel-error",
                                      .label = "Pixel error",
                                      .help = "How far a switch of levels may move the surface on the screen",
                                      .unit = "px",
                                      .placeholder = "PX",
                                      .range = {0.01, 1000},
                                      .slider = {0.1, 32},
                                      .logarithmic = true,
                                      .needs = {having}});
    table.add(&MeshSettings::lodLayout,
              {.name = "lod-layout",
               .label = "Export as",
               .help = "One glTF with MSFT_lod, one with nodes named NAME_LOD0 and so on, or a file for each level",
               .defaultText = "msft for glTF, and otherwise files",
               .choices = {"auto", "msft", "nodes", "files"},
               .needs = {making}});
    table.add(&MeshSettings::lodView,
              {.name = "lod-view",
               .label = "Show",
               .help = "The finest level, all side by side, or the one that suits the camera's distance",
               .choices = {"finest", "side-by-side", "by-distance"},
               .needs = {having},
               .affectsResult = false});
}

} // namespace tessera::ui::mesh_rows
