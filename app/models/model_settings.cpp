#include "models/model_settings.h"

#include "base/os.h"
#include "scene/scene_file.h"
#include "scene_flags.h"

namespace tessera::app {
namespace {

/// Empty for none.
std::string recipeFor(const Arguments& arguments, const BatchContext& batch)
{
    const std::filesystem::path own = os::pathOf(arguments.files()[0]).replace_extension(".tessera");
    return arguments.has("recipe") && batch.isInUse && os::fileId(own) ? own.string()
                                                                       : arguments.get<std::string>("recipe");
}

ui::MeshSettings settingsOfScene(const std::string& path, const ReadOptions& options, const JobControl& job,
                                 Report& report)
{
    const ui::SavedScene saved = ui::readScene(path, options, job, report.warnings);
    const auto* settings = dynamic_cast<const ui::MeshSettings*>(saved.settings.get());
    if (!saved.missing.empty())
        throw FileError(path + ": the scene needs " + saved.missing.begin()->second[0] + ", which cannot be read.");
    if (!settings || !settings->model)
        throw FileError(
            path + ": this is no Mesh scene with a model of its own. Name a model, and give the scene as --recipe.");
    return *settings;
}

} // namespace

Option recipeOption()
{
    return {{.name = "recipe",
             .help = "Take the settings of a saved Mesh scene, which flags override. In a batch, a NAME.tessera beside "
                     "a model takes its place",
             .placeholder = "FILE.tessera",
             .group = "Model",
             .kind = ui::SettingKind::Text}};
}

ModelSettings readModelSettings(const Arguments& arguments, const BatchContext& batch, ModelJob kind,
                                const JobControl& job, Report& report)
{
    const bool isScene = ui::isSceneFile(arguments.files()[0]);
    if (isScene && arguments.has("recipe"))
        throw OptionError("A scene has settings of its own, so it cannot be combined with --recipe.");
    const std::string saved = isScene ? arguments.files()[0] : recipeFor(arguments, batch);
    ModelSettings result{.isSaved = !saved.empty()};
    ui::MeshSettings& settings = result.settings;
    if (isScene)
        settings = report.timed(
            "read", [&] { return settingsOfScene(saved, readOptionsFrom(arguments, settings), job, report); });
    else if (result.isSaved)
        ui::applyRecipe(saved, ui::RecipeStep::BeforeReading, settings, job, report.warnings);
    settings.onlySimplifies = kind == ModelJob::Simplify;

    const auto readForConverting = [&](const std::string& path, ReadOptions options, const JobControl& reading,
                                       Diagnostics& warnings) {
        options.trustedFolders = batch.folders;
        return modelToConvert(arguments, path, options, reading, warnings);
    };
    const auto takeSaved = [&] {
        if (result.isSaved && !isScene)
            ui::applyRecipe(saved, ui::RecipeStep::AfterReading, settings, job, report.warnings);
        // Only subdivide leaves it to the scene whether there is a chain.
        if (kind != ModelJob::Subdivide && settings.makesChain != (kind == ModelJob::Lod))
            settings.set("lod", kind == ModelJob::Lod);

        if (arguments.has("levels") && settings.budget.size() > 1)
            settings.budget.clear();
        if (!result.isSaved)
            return;
        settings.fitToModel(report.warnings);
        report.noteInputs({saved});
    };
    applyArguments(isScene ? arguments.withoutFiles() : arguments, settings, report, job, readForConverting, takeSaved);
    return result;
}

} // namespace tessera::app
