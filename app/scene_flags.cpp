#include "scene_flags.h"

#include <fmt/format.h>

#include <cassert>

namespace tessera::app {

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

static void applyModel(const Arguments& arguments, ui::Settings& settings, Report& report, const Loaders& loaders,
                       const JobControl& job)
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
    settings.set(ofModel.name, report.timed("read", [&] {
        return loaders.model(path.empty() ? model->path : path, options, job, report.warnings);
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

void applyArguments(const Arguments& arguments, ui::Settings& settings, Report& report, const Loaders& loaders,
                    const JobControl& job)
{
    const ui::Setting* ofModel = settings.table().model();
    const std::string fileSetting = ofModel ? ofModel->name : "texture";
    if (!arguments.files().empty() && arguments.has(fileSetting))
        throw OptionError(fmt::format("Both FILE and --{0} name a {0}. Give one of them.", fileSetting));

    // Files go first, because they bring defaults that other flags override.
    if (ofModel)
        applyModel(arguments, settings, report, loaders, job);
    for (const ui::Setting& setting : settings.table()) {
        const bool isOperand = setting.name == fileSetting && !arguments.files().empty();
        if (setting.kind != ui::SettingKind::Image || !(isOperand || arguments.has(setting.name)))
            continue;
        assert(loaders.image);
        const std::string path = isOperand ? arguments.files()[0] : arguments.get<std::string>(setting.name);
        settings.set(setting.name,
                     report.timed("read", [&] { return loaders.image(setting, path, report.warnings, job); }));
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
