#include "scene_flags.h"

#include "base/limits.h"
#include "document/opening.h"
#include "scene/loaded_model.h"
#include "scene/scene_type.h"

#include <fmt/format.h>

namespace tessera::app {

std::optional<ChosenScene> takeScene(const std::string& command, Words& words, Report& report)
{
    const auto& types = ui::sceneTypes();
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (const auto type = std::ranges::find(types, *word, &ui::SceneType::name); type != types.end()) {
            words.erase(word);
            return ChosenScene{{std::size_t(type - types.begin()), type->makeSettings()}};
        }
        if (const std::string path = *word;
            ui::isSceneFile(path) && (word == words.begin() || (word[-1] != "-o" && word[-1] != "--output"))) {
            words.erase(word);
            report.inputs.push_back(path);
            // The triangle limit is checked once the flags have had their say.
            return ChosenScene{
                report.timed("read", [&] { return ui::readScene(path, addressableTriangles, {}, report.warnings); }),
                path};
        }
    }
    if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
        fmt::print("Usage: tessera {} SCENE [FILE] [options]\n\nScenes:\n", command);
        for (const ui::SceneType& type : types)
            fmt::print("  {:10}{}\n", type.name, type.help);
        fmt::print("or a .tessera file, which further options override.\n\n'tessera {} SCENE --help' lists a scene's "
                   "options.\n",
                   command);
        return std::nullopt;
    }
    ui::Setting scene{.kind = ui::SettingKind::Choice};
    for (const ui::SceneType& type : types)
        scene.choices.push_back(type.name);
    scene.choices.emplace_back("a .tessera file");
    const std::string given = words.empty() || words[0].starts_with('-') ? "" : ", not '" + words[0] + "'";
    throw OptionError(fmt::format("tessera {} needs a scene: {}{}.", command, ui::allowedValues(scene), given));
}

void addSettingOptions(Usage& usage, const ui::Settings& defaults, const std::vector<std::string>& only)
{
    for (const ui::Setting& setting : defaults.table()) {
        if (!only.empty() && std::ranges::count(only, setting.name) == 0)
            continue;
        const ui::Value value = setting.get(defaults);
        const bool unset = std::holds_alternative<std::monostate>(value) || setting.isFile();
        usage.options.push_back(
            {.setting = setting,
             .defaultText = unset || !setting.defaultText.empty() ? setting.defaultText : ui::formatValue(value),
             .negatable = true});
    }
}

ReadOptions readOptionsFrom(const Arguments& arguments, ui::Settings& settings)
{
    for (const ui::Setting& setting : settings.table()) {
        if (setting.affectsReading && arguments.has(setting.name))
            settings.set(setting.name, arguments.all(setting.name).back());
    }
    const auto listed = [&](const ui::Setting* list) {
        std::vector<std::filesystem::path> paths;
        if (list && arguments.has(list->name)) {
            for (const ui::Value& path : arguments.all(list->name))
                paths.emplace_back(std::get<std::string>(path));
        } else if (list && arguments.files().empty() && !arguments.has(settings.table().model()->name)) {
            std::ranges::copy(ui::pathsIn(*list, list->get(settings)), std::back_inserter(paths));
        }
        return paths;
    };
    ReadOptions options = settings.readOptions();
    for (const ui::ListOf list : ui::everyList)
        options.*ui::memberFor(list) = listed(settings.table().list(list));
    options.maxTriangles = limitsFrom(arguments).maxTriangles;
    return options;
}

static void applyModel(const Arguments& arguments, ui::Settings& settings, Report& report, const Loading& loading)
{
    const ui::Setting& ofModel = *settings.table().model();
    const ui::ModelRef model = std::get<ui::ModelRef>(ofModel.get(settings));
    const std::string path =
        arguments.files().empty() ? arguments.get<std::string>(ofModel.name) : arguments.files()[0];
    const auto changesReading = [&](const ui::Setting& setting) {
        return (setting.repeatable || setting.affectsReading) && arguments.has(setting.name);
    };
    if (path.empty() && std::ranges::none_of(settings.table(), changesReading))
        return;
    const ReadOptions options = readOptionsFrom(arguments, settings);
    if (path.empty() && !model) {
        if (!options.animations.empty())
            throw OptionError("--animation needs an SMD reference to move. Name that as FILE.");
        if (!options.flexes.empty())
            throw OptionError("--flex needs an SMD reference to move. Name that as FILE.");
        if (!options.texturePaths.empty())
            throw OptionError("--texture-path needs a model to look for. Name that as FILE.");
        return;
    }
    const std::string& file = path.empty() ? model->path : path;
    settings.set(ofModel.name, report.timed("read", [&]() -> ui::ModelRef {
        if (loading.use == ui::LoadedModel::Use::Viewing)
            return ui::loadModel(file, options, loading.job, report.warnings);
        return ui::readLoadedModel(file, options, loading.use, loading.job, report.warnings);
    }));
}

static void listInputs(const ui::Settings& settings, Report& report)
{
    for (const ui::Setting& setting : settings.table()) {
        const ui::Value value = setting.get(settings);
        const auto* model = std::get_if<ui::ModelRef>(&value);
        for (const std::string& path : model&&* model ? (*model)->inputs : ui::pathsIn(setting, value)) {
            if (!path.empty() && !setting.repeatable)
                report.inputs.push_back(path);
        }
    }
}

void applyArguments(const Arguments& arguments, ui::Settings& settings, Report& report, const Loading& loading)
{
    const ui::Setting* ofModel = settings.table().model();
    const std::string fileSetting = ofModel ? ofModel->name : "texture";
    if (!arguments.files().empty() && arguments.has(fileSetting))
        throw OptionError(fmt::format("Both FILE and --{0} name a {0}. Give one of them.", fileSetting));

    // Files go first, because they bring defaults that other flags override.
    if (ofModel)
        applyModel(arguments, settings, report, loading);
    for (const ui::Setting& setting : settings.table()) {
        const bool isOperand = setting.name == fileSetting && !arguments.files().empty();
        if (setting.kind != ui::SettingKind::Image || !(isOperand || arguments.has(setting.name)))
            continue;
        const std::string path = isOperand ? arguments.files()[0] : arguments.get<std::string>(setting.name);
        settings.set(setting.name, report.timed("read", [&] {
            return ui::loadImageFor(setting, path, report.warnings, loading.job);
        }));
    }
    for (const bool bringsDefaults : {true, false}) {
        for (const ui::Setting& setting : settings.table()) {
            if (arguments.has(setting.name) && !setting.isFile() && setting.bringsDefaults == bringsDefaults)
                settings.set(setting.name, arguments.all(setting.name).back());
        }
    }
    settings.check(limitsFrom(arguments).maxTriangles);
    listInputs(settings, report);
}

} // namespace tessera::app
