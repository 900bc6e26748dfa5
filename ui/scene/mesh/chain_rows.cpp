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
    table.beginGroup({.title = "Levels of detail", .startsFolded = true, .step = 11});
    const Need making = when<MeshSettings>(&MeshSettings::makesChain).because("Turn on “Make levels of detail”.");
    const Need having = when<MeshSettings>([](const auto& s) {
                            return s.makesChain || s.input()->levels > 1;
                        }).because("The model has no levels of detail.");
    table.add(&MeshSettings::makesChain,
              {.name = "lod",
               .label = "Make levels of detail",
               .help = "Makes a chain of levels of detail, from the triangle counts or else from the model as it is",
               .bringsDefaults = true,
               .needs = {Need{[](const Settings& s) { return trianglesOfInput(s) > 0; }}.because(
                   "The model has no triangles.")},
               .onChange = {then<MeshSettings>(startChain)}});
    table.add(&MeshSettings::levels,
              {.name = "levels",
               .label = "Levels",
               .help = "The number of levels in the chain, unless there are several triangle counts",
               .range = {2, mostLevels},
               .slider = {2, mostLevels},
               .needs = {making, when<MeshSettings>([](const auto& s) {
                                     return s.budget.size() < 2;
                                 }).because("The triangle counts set the levels.")}});
    table.add(&Settings::pixelError, {.name = "pixel-error",
                                      .label = "Pixel error",
                                      .help = "How far the surface may move on the screen when the level switches",
                                      .unit = "px",
                                      .placeholder = "PX",
                                      .range = {0.01, 1000},
                                      .slider = {0.1, 32},
                                      .logarithmic = true,
                                      .needs = {having}});
    table.add(
        &MeshSettings::lodLayout,
        {.name = "lod-layout",
         .label = "File layout",
         .help =
             "Writes one glTF with MSFT_lod, one glTF with nodes named NAME_LOD0 and so on, or a file for each level",
         .defaultText = "msft for glTF, and otherwise files",
         .choices = {"auto", "msft", "nodes", "files"},
         .needs = {making}});
    table.add(&MeshSettings::lodView,
              {.name = "lod-view",
               .label = "Show",
               .help = "Shows the finest level, all levels side by side, or the one that suits the camera's distance",
               .choices = {"finest", "side-by-side", "by-distance"},
               .needs = {having},
               .affectsResult = false});
}

} // namespace tessera::ui::mesh_rows
