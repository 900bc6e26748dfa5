#include "scene_flags.h"

#include "base/os.h"
#include "caller.h"
#include "scene/command_line.h"
#include "scene/image_file.h"

#include <fmt/format.h>

namespace tessera::app {

/// An elevation file names others as a model does. A scene does not keep these two, so they are no settings of its own.
static void addFolderOptions(Usage& usage, const std::string& group)
{
    usage.options.push_back({{.name = "texture-path",
                              .help = "A further folder that an elevation file may take data from",
                              .placeholder = "DIR",
                              .repeatable = true,
                              .group = group,
                              .kind = ui::SettingKind::Text}});
    usage.options.push_back({{.name = "confine",
                              .help = "Take such data from no other folder than those and the file's own",
                              .group = group}});
}

void addSettingOptions(Usage& usage, const ui::Settings& defaults, const std::vector<std::string>& only)
{
    for (const ui::Setting& setting : defaults.table()) {
        // One that the command has put in its own words stays as it is.
        const auto isIt = [&](const Option& option) { return option.setting.name == setting.name; };
        if ((!only.empty() && std::ranges::count(only, setting.name) == 0) || std::ranges::any_of(usage.options, isIt))
            continue;
        const ui::Value value = setting.get(defaults);
        const bool unset = std::holds_alternative<std::monostate>(value) || setting.isFile();
        usage.options.push_back(
            {.setting = setting,
             .defaultText = unset || !setting.defaultText.empty() ? setting.defaultText : ui::formatValue(value),
             .negatable = true});
        if (setting.imageUse == ui::ImageUse::PlanetHeights)
            addFolderOptions(usage, setting.group);
    }
}

/// The name of the setting that FILE is for.
static std::string settingOfOperand(const Arguments& arguments, const ui::Settings& settings)
{
    const ui::Setting* ofModel = settings.table().model();
    const bool isModel = ofModel && (!ofModel->sharesOperand ||
                                     (!arguments.files().empty() && findFormat(os::pathOf(arguments.files()[0]))));
    return isModel ? ofModel->name : "texture";
}

/// Empty if the arguments name none.
static std::string modelNamedBy(const Arguments& arguments, const ui::Settings& settings)
{
    const std::string& name = settings.table().model()->name;
    return !arguments.files().empty() && settingOfOperand(arguments, settings) == name
               ? arguments.files()[0]
               : arguments.get<std::string>(name);
}

ReadOptions readOptionsFrom(const Arguments& arguments, ui::Settings& settings)
{
    for (const ui::Setting& setting : settings.table()) {
        if (setting.affectsReading && arguments.has(setting.name))
            settings.set(setting.name, arguments.all(setting.name).back());
    }
    ReadOptions options = settings.readOptions();
    const bool keepsModel = settings.model && modelNamedBy(arguments, settings).empty();
    for (const auto& [kind, flag] :
         {std::pair(ui::ListOf::Animations, "animation"), std::pair(ui::ListOf::Flexes, "flex"),
          std::pair(ui::ListOf::Folders, "texture-path")}) {
        std::vector<std::filesystem::path>& paths = options.*ui::memberFor(kind);
        if (const ui::Setting* list = settings.table().list(kind);
            keepsModel && (kind == ui::ListOf::Folders || !arguments.has(flag)))
            std::ranges::copy(ui::pathsIn(*list, list->get(settings)), std::back_inserter(paths));
        for (const ui::Value& path : arguments.has(flag) ? arguments.all(flag) : std::vector<ui::Value>()) {
            if (std::ranges::count(paths, os::pathOf(std::get<std::string>(path))) == 0)
                paths.emplace_back(std::get<std::string>(path));
        }
    }
    options.confine |= arguments.get<bool>("confine");
    // A range says what the heights are, whatever their unit.
    if (const auto range = arguments.get("height-range", glm::dvec2(0)); range.x != range.y && !options.heightUnit)
        options.heightUnit = HeightUnit::Metres;
    options.maxTriangles = limitsFrom(arguments).maxTriangles;
    return options;
}

ui::ModelRef modelToConvert(const Arguments& arguments, const std::string& name, const ReadOptions& options,
                            const JobControl& job, Diagnostics& warnings)
{
    if (arguments.caller && arguments.caller->models.contains(name))
        return arguments.caller->models[name];
    return ui::readLoadedModel(name, options, ui::LoadedModel::Use::Converting, job, warnings);
}

static void applyModel(const Arguments& arguments, ui::Settings& settings, Report& report, const JobControl& job,
                       const ModelLoader& loadModel)
{
    const ui::Setting& ofModel = *settings.table().model();
    const ui::ModelRef model = settings.model;
    const std::string path = modelNamedBy(arguments, settings);
    const auto changesReading = [&](const ui::Setting& setting) {
        return ((setting.repeatable && setting.kind == ui::SettingKind::Model) || setting.affectsReading) &&
               arguments.has(setting.name);
    };
    if (path.empty() && std::ranges::none_of(settings.table(), changesReading))
        return;
    const ReadOptions options = readOptionsFrom(arguments, settings);
    if (path.empty() && !model) {
        if (!options.animations.empty())
            throw OptionError("--animation needs a model to move. Name that as FILE.");
        if (!options.flexes.empty())
            throw OptionError("--flex needs an SMD reference to move. Name that as FILE.");
        if (!options.texturePaths.empty())
            throw OptionError("--texture-path needs a model to look for. Name that as FILE.");
        return;
    }
    settings.set(ofModel.name, report.timed("read", [&] {
        return loadModel(path.empty() ? model->path : path, options, job, report.warnings);
    }));
}

void applyArguments(const Arguments& arguments, ui::Settings& settings, Report& report, const JobControl& job,
                    const ModelLoader& loadModel, const std::function<void()>& onceRead)
{
    const ui::Setting* ofModel = settings.table().model();
    const std::string fileSetting = settingOfOperand(arguments, settings);
    if (!arguments.files().empty() && arguments.has(fileSetting))
        throw OptionError(fmt::format("Both FILE and --{0} name a {0}. Give one of them.", fileSetting));

    // Files go first, because they bring defaults that other flags override.
    if (ofModel)
        applyModel(arguments, settings, report, job, loadModel);
    if (onceRead)
        onceRead();
    for (const ui::Setting& setting : settings.table()) {
        const bool isOperand = setting.name == fileSetting && !arguments.files().empty();
        if (setting.kind == ui::SettingKind::Model && !setting.repeatable && &setting != ofModel &&
            arguments.has(setting.name)) {
            ReadOptions options = readOptionsFrom(arguments, settings);
            options.animations = options.flexes = {};
            settings.set(setting.name, report.timed("read", [&] {
                return loadModel(arguments.get<std::string>(setting.name), options, job, report.warnings);
            }));
        }
        if (setting.kind == ui::SettingKind::Images && arguments.has(setting.name)) {
            ui::Images images;
            for (const ui::Value& path : arguments.all(setting.name))
                images.push_back(ui::loadListed(std::get<std::string>(path), setting.imageUse, report.warnings));
            settings.set(setting.name, images);
        }
        if (setting.kind != ui::SettingKind::Image || !(isOperand || arguments.has(setting.name)))
            continue;
        const std::string path = isOperand ? arguments.files()[0] : arguments.get<std::string>(setting.name);
        settings.set(setting.name, report.timed("read", [&] {
            return ui::loadImage(path, setting.imageUse, report.warnings, readOptionsFrom(arguments, settings), job);
        }));
    }
    report.noteInputs(settings.inputs());
    for (int turn = 1; turn < ui::flagTurns; ++turn) {
        for (const ui::Setting& setting : settings.table()) {
            if (arguments.has(setting.name) && ui::turnOf(setting, arguments.all(setting.name).back()) == turn)
                settings.set(setting.name, arguments.all(setting.name).back());
        }
    }
    settings.check(limitsFrom(arguments).maxTriangles);
}

} // namespace tessera::app
