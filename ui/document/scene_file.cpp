#include "document/scene_file.h"

#include "base/files.h"
#include "base/height_image.h"
#include "base/json.h"
#include "base/text.h"
#include "document/image_file.h"
#include "document/model_file.h"
#include "document/opening.h"
#include "scene/scene_type.h"

#include <tessera/error.h>

#include <fmt/format.h>

namespace tessera::ui {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// Raise it when a file would mean something else to an earlier release, and migrate older ones in readScene().
/// In version 2, a PNG or an unsigned TIFF with a scale or a georeference is elevation, where in 1 it is an image.
constexpr int formatVersion = 2;

/// The oldest that means the same, so that earlier releases open what they can.
int versionFor(const Settings& settings, const MissingFiles& missing)
{
    const auto holdsElevation = [&](const Setting& setting) {
        if (setting.imageUse != ImageUse::PlanetHeights)
            return false;
        const auto image = std::get<ImageRef>(setting.get(settings));
        return image ? image->elevation.metres.pixels != nullptr : missing.contains(setting.name);
    };
    return std::ranges::any_of(settings.table(), holdsElevation) ? 2 : 1;
}

/// With links resolved, since that is how the system reads "..".
fs::path folderOf(const std::string& path)
{
    return fs::weakly_canonical(fs::absolute(path).parent_path());
}

nlohmann::ordered_json toJson(const Value& value)
{
    if (const auto* on = std::get_if<bool>(&value))
        return *on;
    if (const auto* number = std::get_if<double>(&value))
        return *number == std::trunc(*number) && std::abs(*number) < 1e15
                   ? nlohmann::ordered_json(std::int64_t(*number))
                   : nlohmann::ordered_json(*number);
    if (const auto* counts = std::get_if<Counts>(&value))
        return *counts;
    if (const auto* patterns = std::get_if<Patterns>(&value))
        return *patterns;
    if (const auto* pair = std::get_if<glm::dvec2>(&value))
        return {pair->x, pair->y};
    if (const auto* triple = std::get_if<glm::dvec3>(&value))
        return {triple->x, triple->y, triple->z};
    return std::holds_alternative<std::monostate>(value) ? nlohmann::ordered_json()
                                                         : nlohmann::ordered_json(formatValue(value));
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
    SceneReader(const std::string& path, int version, const Json& values, std::vector<std::string>& warnings)
        : m_path(path), m_version(version), m_values(values), m_warnings(warnings)
    {
    }

    void readFiles(Settings& settings, std::uint64_t maxTriangles, const JobControl& job)
    {
        for (const Setting& setting : settings.table()) {
            const std::vector<std::string> paths =
                setting.isFile() && !setting.repeatable ? pathsOf(setting.name) : std::vector<std::string>();
            if (paths.empty())
                continue;
            const auto tryToOpen = [&](const std::function<Value()>& open) {
                try {
                    settings.set(setting.name, open());
                    return true;
                } catch (const FileError& error) {
                    m_warnings.push_back(fmt::format("{} The scene opens without it.", error.what()));
                    return false;
                }
            };
            if (setting.kind == SettingKind::Image) {
                if (!tryToOpen([&] { return readImageOf(setting, paths[0], job); }))
                    missing[setting.name] = paths;
                continue;
            }
            if (!tryToOpen([&] { return readModelOf(settings, paths[0], maxTriangles, job); })) {
                missing[setting.name] = paths;
                for (const ListOf kind : everyList) {
                    if (const Setting* list = settings.table().list(kind))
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
                m_warnings.push_back(
                    fmt::format("{}: the model has no {} '{}', so the first is used.", m_path, setting.name, name));
                continue;
            }
            settings.set(setting.name, read.emplace_back(&setting, value).second);
        }
        // One setting can change others, as a key would. What the file says comes last.
        for (const auto& [setting, value] : read)
            setting->set(settings, value);
        for (const auto& entry : m_values.items()) {
            if (!settings.table().find(entry.key()))
                m_warnings.push_back(fmt::format("{}: the unknown setting '{}' is left out.", m_path, entry.key()));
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
            m_warnings.push_back(
                fmt::format("{}: this {} is missing. The scene opens without it.", path,
                            std::array{"animation", "flex file", "folder"}[std::size_t(list->listOf)]));
        }
        return found;
    }

    ImageRef readImageOf(const Setting& setting, const std::string& path, const JobControl& job)
    {
        if (m_version == 1 && setting.imageUse == ImageUse::PlanetHeights && isUnsignedImage(path))
            return loadHeights(path, m_warnings);
        return loadImageFor(setting, path, m_warnings, job);
    }

    ModelRef readModelOf(Settings& settings, const std::string& path, std::uint64_t maxTriangles, const JobControl& job)
    {
        for (const Setting& setting : settings.table()) {
            if (setting.affectsReading && m_values.contains(setting.name))
                settings.set(setting.name, fromJson(setting, m_values[setting.name]));
        }
        const Setting* ofFolders = settings.table().list(ListOf::Folders);
        ReadOptions options = settings.readOptions();
        for (const ListOf list : everyList)
            options.*memberFor(list) = existingPaths(settings.table().list(list));
        options.maxTriangles = maxTriangles;
        for (;;) {
            try {
                return loadModel(path, options, job, m_warnings);
            } catch (const OutsideFolderError& error) {
                // A scene without that list is from a release that read buffers from anywhere, and must open whole.
                if (options.confine || !ofFolders || m_values.contains(ofFolders->name) ||
                    std::ranges::count(options.texturePaths, error.folder) > 0)
                    throw;
                options.texturePaths.push_back(error.folder);
                m_warnings.push_back(
                    fmt::format("{}: its model takes data from {}, which is outside the model's folder.", m_path,
                                error.folder.string()));
            }
        }
    }

    [[nodiscard]] std::vector<std::string> pathsOf(const std::string& name) const
    {
        std::vector<std::string> paths;
        for (const Json& entry : m_values.value(name, Json())) {
            if (!entry.is_string())
                throw OptionError(name + " must be the path of a file, or null.");
            paths.push_back((folderOf(m_path) / entry.get<std::string>()).lexically_normal().string());
        }
        return paths;
    }

    const std::string& m_path;
    int m_version;
    const Json& m_values;
    std::vector<std::string>& m_warnings;
};

} // namespace

bool isSceneFile(const std::string& path)
{
    return lowerExtension(path) == ".tessera";
}

SavedScene readScene(const std::string& path, std::uint64_t maxTriangles, const JobControl& job,
                     std::vector<std::string>& warnings)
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

    const std::shared_ptr<Settings> settings = sceneTypes()[scene].makeSettings();
    SceneReader reader(path, root["version"].get<int>(), root["settings"], warnings);
    try {
        reader.readFiles(*settings, maxTriangles, job);
        reader.readValues(*settings);
        settings->fitToModel(warnings);
        settings->check(maxTriangles);
    } catch (const OptionError& error) {
        throw FileError(fmt::format("{}: {}", path, error.what()));
    }
    return {scene, settings, root["time"].is_null() ? 0 : std::clamp(root["time"].get<double>(), -1e12, 1e12),
            reader.missing};
}

void writeScene(const SavedScene& saved, const std::string& path)
{
    nlohmann::ordered_json values;
    for (const Setting& setting : saved.settings->table()) {
        const Value value = setting.get(*saved.settings);
        if (!setting.isFile()) {
            // The scene opens where the tour had got to, and stays there.
            values[setting.name] = toJson(setting.isTour ? Value(false) : value);
            continue;
        }
        std::vector<std::string> files = pathsIn(setting, value);
        if (const auto missing = saved.missing.find(setting.name);
            missing != saved.missing.end() && (files.empty() || setting.repeatable))
            std::ranges::copy_if(missing->second, std::back_inserter(files),
                                 [&](const std::string& file) { return std::ranges::count(files, file) == 0; });
        for (std::string& file : files)
            file = (folderOf(file) / fs::path(file).filename()).lexically_proximate(folderOf(path)).generic_string();
        values[setting.name] = setting.repeatable ? nlohmann::ordered_json(files)
                               : files.empty()    ? nlohmann::ordered_json()
                                                  : nlohmann::ordered_json(files[0]);
    }
    const nlohmann::ordered_json root = {{"version", versionFor(*saved.settings, saved.missing)},
                                         {"scene", sceneTypes()[saved.scene].name},
                                         {"time", saved.clock},
                                         {"settings", values}};
    AtomicFile file(path);
    file.write(root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    file.commit();
}

} // namespace tessera::ui
