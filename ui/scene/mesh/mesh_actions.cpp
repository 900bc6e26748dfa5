#include "scene/mesh/mesh_actions.h"

#include "scene/mesh/mesh_settings.h"

namespace tessera::ui {
namespace {

/// Returns the model's triangles.
double startJob(Settings& settings)
{
    settings.forgetJob();
    static_cast<MeshSettings&>(settings).leaveAsOpened();
    settings.set("tool", std::string("result"));
    settings.set("compare", true);
    return double(static_cast<MeshSettings&>(settings).input()->summary.triangles);
}

std::string startSmoothing(Settings& settings)
{
    const double triangles = startJob(settings);
    // It keeps the vertices and the hard edges, so it suits any model. A dense one needs only its coarse places
    // refined.
    settings.set("scheme", std::string("curved"));
    if (triangles > 100'000)
        settings.set("max-error", std::string("0.02%"));
    else
        settings.set("level", triangles > 20'000 ? 1.0 : 2.0);
    return {};
}

std::string startSimplifying(Settings& settings)
{
    settings.set("budget", Counts{int(std::clamp(startJob(settings) / 2, 1.0, 20'000.0))});
    return {};
}

/// A dense model becomes a light one with its detail in maps, and a light one gets the look of its smoothed self.
std::string startBaking(Settings& settings)
{
    const double triangles = startJob(settings);
    settings.set("bake", triangles > 200'000 ? 2048.0 : 1024.0);
    if (triangles > 10'000)
        settings.set("budget", Counts{int(std::min(triangles / 4, 5000.0))});
    else
        settings.set("scheme", std::string("curved"));
    return {};
}

std::string startEmbossing(Settings& settings)
{
    // A further logo joins the relief that is there.
    if (!static_cast<MeshSettings&>(settings).displaces())
        startJob(settings);
    settings.orbit = {20, 60};
    return "The logo is on top. To move it, tick “Place with the mouse”";
}

} // namespace

std::vector<SceneAction> meshActions()
{
    return {{.name = "open-model", .label = "Open a model…", .help = "Open a model of your own", .asksFor = "model"},
            {.name = "smooth-model",
             .label = "Smooth",
             .help = "Start again, and round the model out with more triangles",
             .perform = startSmoothing,
             .sections = {"Smoothing", "Detail"}},
            {.name = "simplify",
             .label = "Simplify",
             .help = "Start again, and remove triangles but keep the shape",
             .perform = startSimplifying,
             .sections = {"Detail", "Simplifying"}},
            {.name = "bake",
             .label = "Bake",
             .help = "Start again, and make a light model with its detail in normal and colour maps",
             .perform = startBaking,
             .sections = {"Detail", "Baked maps"}},
            {.name = "emboss",
             .label = "Emboss…",
             .help = "Raise a logo on the surface of the model as it was opened",
             .perform = startEmbossing,
             .asksFor = "stamp",
             .sections = {"Logos and text", "Relief"}}};
}

} // namespace tessera::ui
