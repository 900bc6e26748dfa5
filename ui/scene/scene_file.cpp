#include "scene/scene_file.h"

#include "base/file_set.h"
#include "base/json.h"
#include "base/os.h"
#include "base/planet_images.h"
#include "base/text.h"
#include "scene/image_file.h"
#include "scene/loaded_model.h"
#include "scene/model_file.h"
#include "scene/scene_type.h"

#include <tessera/pipeline.h>
#include <tessera/planet_files.h>

#include <fmt/format.h>

namespace tessera::ui {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

/// Raise it when a file would mean something else to an earlier release, and migrate older ones in readScene().
/// In version 2, a PNG or an unsigned TIFF with a scale or a georeference is elevation, where in 1 it is an image.
/// In version 3, "input-up" is "auto" unless it was chosen, and elevation that is mapped in feet needs a "height-unit".
/// "lighting", "layout", "preset" and "saving" have other defaults in it, as have "faces", "displace-margin" and
/// "displace-height".
constexpr int formatVersion = 3;

/// With links resolved, since that is how the system reads "..".
fs::path folderOf(const std::string& path)
{
    return fs::weakly_canonical(fs::absolute(path).parent_path());
}

OrderedJson toJson(const Value& value)
{
    if (const auto* on = std::get_if<bool>(&value))
        return *on;
    if (const auto* number = std::get_if<double>(&value))
        return *number == std::trunc(*number) && std::abs(*number) < 1e15 ? OrderedJson(std::int64_t(*number))
                                                                          : OrderedJson(*number);
    if (const auto* counts = std::get_if<Counts>(&value))
        return *counts;
    if (const auto* patterns = std::get_if<Patterns>(&value))
        return *patterns;
    if (const auto* pair = std::get_if<glm::dvec2>(&value))
        return {pair->x, pair->y};
    if (const auto* triple = std::get_if<glm::dvec3>(&value))
        return {triple->x, triple->y, triple->z};
    return std::holds_alternative<std::monostate>(value) ? OrderedJson() : OrderedJson(formatValue(value));
}

/// Throws OptionError.
Value fromJson(const Setting& setting, const Json& json)
{
    if (json.is_null()) {
        checkValue(setting, {});
        return {};
    }
    if (setting.kind == SettingKind::Patterns && json.is_array()) {
        if (!std::ranges::all_of(json, &Json::is_string))
            throw OptionError(setting.name + " must be a list of names.");
        return json.get<Patterns>();
    }
    const std::string text =
        json.is_string() ? json.get<std::string>() : json.dump(-1, ' ', false, Json::error_handler_t::replace);
    return parseValue(setting, json.is_array() ? text.substr(1, text.size() - 2) : text);
}

class SceneReader {
public:
    SceneReader(const std::string& path, int version, Json values, const ReadOptions& given, Diagnostics& warnings)
        : m_path(path), m_version(version), m_values(std::move(values)), m_given(given), m_warnings(warnings)
    {
    }

    /// Writes out the defaults that a scene before version 3 relied on.
    void migrate(const SettingTable& table)
    {
        if (m_version >= 3)
            return;
        migrateUpAxis();
        for (const auto& [name, value] :
             {std::pair("lighting", "classic"), {"layout", "scatter"}, {"preset", "earthlike"}, {"saving", "false"}}) {
            if (table.find(name))
                m_values.emplace(name, value);
        }
        if (!hasRelief())
            return;
        m_values.emplace("faces", "all");
        m_values.emplace("displace-margin", 0);
        if (m_values["displace-height"].is_null())
            m_values["displace-height"] = "2%";
    }

    /// Before version 3, the default tile was as wide as a whole plate. The model must have been read.
    void migrateTile(Settings& settings) const
    {
        if (m_version >= 3 || !hasRelief() || !settings.model || settings.get("displace-tile") != Value())
            return;
        const std::string mapping = formatValue(settings.get("displace-mapping"));
        if ((mapping == "uv" || mapping == "triplanar") && fittedRelief(settings.model->model, {}).tile)
            settings.set("displace-tile", std::string("100%"));
    }

    void keepOnlyRecipe(const SettingTable& table)
    {
        for (const Setting& setting : table) {
            // "adaptive" has no flag, but says whether the level or the longest edge counts.
            if ((setting.affectsResult != true && setting.name != "adaptive") || setting.kind == SettingKind::Model)
                m_values.erase(setting.name);
        }
        // It names one of that model's clips, and matters only for a bake at a moment of it.
        if (m_values.value("ao-time", Json()).is_null())
            m_values.erase("clip");
    }

    void readHowToRead(Settings& settings)
    {
        for (const Setting& setting : settings.table()) {
            if (setting.affectsReading && m_values.contains(setting.name))
                settings.set(setting.name, fromJson(setting, m_values[setting.name]));
        }
    }

    void readFiles(Settings& settings, const JobControl& job)
    {
        for (const Setting& setting : settings.table()) {
            if (setting.kind == SettingKind::Images)
                readImageList(settings, setting);
            const std::vector<std::string> paths =
                setting.isFile() && !setting.repeatable ? pathsOf(setting.name, &setting) : std::vector<std::string>();
            if (paths.empty())
                continue;
            const bool isImage = setting.kind == SettingKind::Image;
            try {
                settings.set(setting.name, isImage ? Value(readImageOf(settings, setting, paths[0], job))
                                                   : Value(readModelOf(settings, setting, paths[0], job)));
            } catch (const OutsideFolderError&) {
                throw;
            } catch (const FileError& error) {
                std::error_code ignored;
                m_warnings.emplace_back(fs::exists(paths[0], ignored) ? DiagnosticCode::InputLoss
                                                                      : DiagnosticCode::MissingFile,
                                        error.diagnostic().cause() + " The scene opens without it.", paths[0]);
                missing[setting.name] = paths;
                for (const ListOf kind : everyList) {
                    if (const Setting* list = settings.table().list(kind); list && &setting == settings.table().model())
                        missing[list->name] = pathsOf(list->name);
                }
            }
        }
    }

    void readValues(Settings& settings)
    {
        std::vector<std::pair<const Setting*, Value>> read;
        for (const Setting& setting : settings.table()) {
            if (setting.isFile() || !m_values.contains(setting.name))
                continue;
            const Value value = fromJson(setting, m_values[setting.name]);
            if (const std::string name = formatValue(value);
                setting.offer && !name.empty() && std::ranges::count(setting.offer(settings), name) == 0) {
                m_warnings.emplace_back(
                    DiagnosticCode::NoEffect,
                    fmt::format("{}: the model has no {} '{}', so the first is used.", m_path, setting.name, name));
                continue;
            }
            settings.set(setting.name, value);
            read.emplace_back(&setting, setting.hundredPercent
                                            ? resolvePercentages(setting, value, setting.hundredPercent(settings))
                                            : value);
        }
        // One setting can change others, as a key would. What the file says comes last.
        for (const auto& [setting, value] : read)
            setting->set(settings, value);
        for (const auto& entry : m_values.items()) {
            if (!settings.table().find(entry.key()))
                m_warnings.emplace_back(DiagnosticCode::NoEffect,
                                        fmt::format("{}: the unknown setting '{}' is left out.", m_path, entry.key()));
        }
    }

    MissingFiles missing;

private:
    /// Those of a list that are there. The others are noted as missing.
    std::vector<fs::path> existingPaths(const Setting* list)
    {
        std::vector<fs::path> found;
        for (const std::string& path : list ? pathsOf(list->name) : std::vector<std::string>()) {
            if (std::error_code ignored; fs::exists(path, ignored)) {
                found.emplace_back(path);
                continue;
            }
            missing[list->name].push_back(path);
            m_warnings.emplace_back(
                DiagnosticCode::MissingFile,
                fmt::format("{}: this {} is missing. The scene opens without it.", path,
                            std::array{"animation", "flex file", "folder"}[std::size_t(list->listOf)]));
        }
        return found;
    }

    [[nodiscard]] bool hasRelief() const
    {
        return !pathsOf("displace").empty() || m_values.value("displace-pattern", Json("none")) != "none";
    }

    /// One that cannot be read stays in the list without pixels, so that it and the others keep their places.
    void readImageList(Settings& settings, const Setting& setting)
    {
        Images images;
        for (const std::string& path : pathsOf(setting.name, &setting)) {
            try {
                images.push_back(loadListed(path, setting.imageUse, m_warnings));
            } catch (const FileError& error) {
                m_warnings.emplace_back(DiagnosticCode::MissingFile,
                                        error.diagnostic().cause() + " The scene opens without it.", path);
                missing[setting.name].push_back(path);
                images.push_back(std::make_shared<const LoadedImage>(LoadedImage{.path = path}));
            }
        }
        if (!images.empty())
            settings.set(setting.name, images);
    }

    /// "y" was the default, and showed an STL's numbers as they are, while its relief went by +Z. Such a scene keeps
    /// its relief if it has one, and otherwise its picture.
    void migrateUpAxis()
    {
        const std::vector<std::string> model = pathsOf("model");
        if (model.empty() || m_values.value("input-up", Json("y")) != "y")
            return;
        const FileFormat* format = findFormat(os::pathOf(model[0]));
        const bool isTurnedNow = format && format->isForPrinting && !format->fixesUpAxis;
        m_values["input-up"] = isTurnedNow && !hasRelief() ? "y" : "auto";
    }

    [[nodiscard]] ReadOptions optionsFor(const Settings& settings) const
    {
        ReadOptions options = settings.readOptions();
        options.maxTriangles = m_given.maxTriangles;
        options.texturePaths = m_given.texturePaths;
        options.confine |= m_given.confine;
        options.heightUnit = m_given.heightUnit ? m_given.heightUnit : options.heightUnit;
        return options;
    }

    ImageRef readImageOf(const Settings& settings, const Setting& setting, const std::string& path,
                         const JobControl& job)
    {
        if (m_version == 1 && setting.imageUse == ImageUse::PlanetHeights && isUnsignedImage(path))
            return loadHeights(path, m_warnings);
        // A scene keeps its picture, wherever that says that it lies.
        if (setting.imageUse == ImageUse::PlanetColors)
            return loadImage(path, ImageUse::Picture, m_warnings);
        ReadOptions options = optionsFor(settings);
        try {
            return loadImage(path, setting.imageUse, m_warnings, options, job);
        } catch (const UnknownUnitError&) {
            if (m_version >= 3)
                throw;
            m_values["height-unit"] = "m";
            options.heightUnit = HeightUnit::Metres;
            return loadImage(path, setting.imageUse, m_warnings, options, job);
        }
    }

    /// Before version 3, a scene did not have to list the folders that its model reads from.
    ModelRef loadWithinScene(const std::string& path, ReadOptions options, const JobControl& job)
    {
        for (;;) {
            try {
                return loadModel(path, options, job, m_warnings);
            } catch (const OutsideFolderError& error) {
                if (m_version >= 3 || options.confine || !isWithin(error.folder, folderOf(m_path)) ||
                    std::ranges::count(options.texturePaths, error.folder) > 0)
                    throw;
                options.texturePaths.push_back(error.folder);
                m_warnings.emplace_back(
                    DiagnosticCode::InputNotice,
                    fmt::format("{}: its model takes data from {}, which is outside the model's folder.", m_path,
                                error.folder.string()));
            }
        }
    }

    ModelRef readModelOf(const Settings& settings, const Setting& setting, const std::string& path,
                         const JobControl& job)
    {
        ReadOptions options = optionsFor(settings);
        for (const ListOf list : {ListOf::Animations, ListOf::Flexes}) {
            if (&setting == settings.table().model())
                options.*memberFor(list) = existingPaths(settings.table().list(list));
        }
        const Setting* ofFolders = settings.table().list(ListOf::Folders);
        std::vector<fs::path> withheld;
        for (const fs::path& folder : existingPaths(ofFolders)) {
            const auto holdsIt = [&](const fs::path& granted) { return isWithin(folder, granted); };
            if (!holdsIt(folderOf(m_path)) && std::ranges::none_of(m_given.texturePaths, holdsIt))
                withheld.push_back(folder);
            else if (std::ranges::count(options.texturePaths, os::fileId(folder), os::fileId) == 0)
                options.texturePaths.push_back(folder);
        }
        try {
            ModelRef model = loadWithinScene(path, options, job);
            if (withheld.empty() || !model->lacksFiles)
                return model;
        } catch (const OutsideFolderError&) {
            throw;
        } catch (const FileError&) {
            if (withheld.empty() || !os::fileId(path))
                throw;
        }
        // What the model lacks may well be there.
        throw OutsideFolderError(fmt::format("{}: it looks for files in {}, which is outside the scene's folder.",
                                             m_path, withheld[0].string()),
                                 withheld[0]);
    }

    [[nodiscard]] std::vector<std::string> pathsOf(const std::string& name, const Setting* setting = nullptr) const
    {
        std::vector<std::string> paths;
        for (const Json& entry : m_values.value(name, Json())) {
            if (!entry.is_string())
                throw OptionError(name + " must be the path of a file, or null.");
            const auto path = entry.get<std::string>();
            paths.push_back(setting && isBuiltIn(*setting, path)
                                ? path
                                : (folderOf(m_path) / path).lexically_normal().generic_string());
        }
        return paths;
    }

    const std::string& m_path;
    int m_version;
    Json m_values;
    const ReadOptions& m_given;
    Diagnostics& m_warnings;
};

/// With all but its settings checked.
Json parseScene(const std::string& path)
{
    Json root = parseJson(readFile(path), path);
    if (!root.is_object() || !root.contains("version"))
        throw FileError(path +
                        ": this is no Tessera scene, as it has no version. Save one from the window with Ctrl+S.");
    if (!root["version"].is_number() || root["version"] < 1 ||
        root["version"] != std::floor(root["version"].get<double>()))
        throw FileError(fmt::format("{}: its version must be a whole number, such as {}.", path, formatVersion));
    if (root["version"] > formatVersion) {
        throw FileError(fmt::format(
            "{}: the scene is of version {}, and this Tessera reads up to {}. Open it with a newer release.", path,
            root["version"].dump(), formatVersion));
    }
    const std::size_t scene = sceneIndexOf(root["scene"].is_string() ? root["scene"].get<std::string>() : "");
    if (scene == sceneTypes().size() || !root["settings"].is_object() ||
        !(root["time"].is_null() || root["time"].is_number()))
        throw FileError(fmt::format("{}: it needs a 'scene' that is {}, its 'settings', and a 'time' that is a number.",
                                    path, listAlternatives(sceneTypes(), &SceneType::name)));
    return root;
}

} // namespace

bool isSceneFile(const std::string& path)
{
    return lowerExtension(path) == ".tessera";
}

std::size_t sceneOfFile(const std::string& path)
{
    return sceneIndexOf(parseScene(path)["scene"].get<std::string>());
}

SavedScene readScene(const std::string& path, const ReadOptions& given, const JobControl& job, Diagnostics& warnings)
{
    Json root = parseScene(path);
    const std::size_t scene = sceneIndexOf(root["scene"].get<std::string>());
    const std::shared_ptr<Settings> settings = sceneTypes()[scene].makeSettings();
    try {
        SceneReader reader(path, root["version"].get<int>(), root["settings"], given, warnings);
        reader.migrate(settings->table());
        reader.readHowToRead(*settings);
        reader.readFiles(*settings, job);
        reader.readValues(*settings);
        reader.migrateTile(*settings);
        settings->fitToModel(warnings);
        settings->check(given.maxTriangles);
        return {scene, settings, root["time"].is_null() ? 0 : std::clamp(root["time"].get<double>(), -1e12, 1e12),
                reader.missing};
    } catch (const OptionError& error) {
        throw FileError(error.diagnostic().withPrefix(path + ": ", path));
    }
}

void applyRecipe(const std::string& path, RecipeStep step, Settings& settings, const JobControl& job,
                 Diagnostics& warnings)
{
    Json root = parseScene(path);
    const std::string name = root["scene"];
    if (&sceneTypes()[sceneIndexOf(name)].makeSettings()->table() != &settings.table())
        throw FileError(fmt::format("{}: this is a {} scene, and a recipe must be a saved Mesh scene.", path, name));
    try {
        const ReadOptions given;
        SceneReader reader(path, root["version"].get<int>(), root["settings"], given, warnings);
        reader.migrate(settings.table());
        reader.keepOnlyRecipe(settings.table());
        if (step == RecipeStep::BeforeReading) {
            reader.readHowToRead(settings);
            return;
        }
        reader.readFiles(settings, job);
        // A scene may open without an image, but a batch would go on to write the wrong thing.
        if (!reader.missing.empty())
            throw FileError(
                fmt::format("{}: the recipe needs {}, which cannot be read.", path, reader.missing.begin()->second[0]));
        reader.readValues(settings);
    } catch (const OptionError& error) {
        throw FileError(error.diagnostic().withPrefix(path + ": ", path));
    }
}

void writeScene(const SavedScene& saved, const std::string& path)
{
    OrderedJson values;
    for (const Setting& setting : saved.settings->table()) {
        const Value value = saved.settings->asGiven(setting);
        if (!setting.isFile()) {
            // The scene opens where the tour had got to, and stays there.
            values[setting.name] = toJson(setting.isTour ? Value(false) : value);
            continue;
        }
        std::vector<std::string> files = pathsIn(setting, value);
        if (const auto missing = saved.missing.find(setting.name); missing != saved.missing.end() &&
                                                                   setting.kind != SettingKind::Images &&
                                                                   (files.empty() || setting.repeatable))
            std::ranges::copy_if(missing->second, std::back_inserter(files),
                                 [&](const std::string& file) { return std::ranges::count(files, file) == 0; });
        for (std::string& file : files) {
            if (!isBuiltIn(setting, file))
                file =
                    (folderOf(file) / fs::path(file).filename()).lexically_proximate(folderOf(path)).generic_string();
        }
        values[setting.name] = setting.repeatable ? OrderedJson(files)
                               : files.empty()    ? OrderedJson()
                                                  : OrderedJson(files[0]);
    }
    const OrderedJson root = {{"version", formatVersion},
                              {"scene", sceneTypes()[saved.scene].name},
                              {"time", saved.clock},
                              {"settings", values}};
    writeFile(path, root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n",
              {.isInUse = KnownFiles(saved.settings->inputs())});
}

} // namespace tessera::ui
