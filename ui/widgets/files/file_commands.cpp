#include "widgets/files/file_commands.h"

#include "document/qt_types.h"
#include "scene/scene_type.h"
#include "widgets/files/file_filters.h"
#include "widgets/files/model_reloader.h"

#include <tessera/planet_files.h>

namespace tessera::ui {
namespace {

std::vector<std::string> toStd(const QStringList& paths)
{
    std::vector<std::string> result;
    for (const QString& path : paths)
        result.push_back(path.toStdString());
    return result;
}

} // namespace

FileCommands::FileCommands(Document& document, SceneRunner& runner, Viewport& viewport, MessageBar& messages,
                           Preferences& preferences)
    : m_document(document), m_runner(runner), m_viewport(viewport), m_messages(messages), m_preferences(preferences),
      m_dialogs(&viewport, preferences), m_scenes(document, runner, viewport, messages, preferences), m_loading(runner),
      m_saving(runner)
{
    for (std::size_t scene = 0; scene < sceneTypes().size(); ++scene) {
        if (!document.settingsOf(scene).table().model())
            continue;
        const auto* reloader = new ModelReloader(document, runner, scene, this);
        connect(reloader, &ModelReloader::failed, &messages, &MessageBar::showError);
        connect(reloader, &ModelReloader::reloaded, this, [this](const QString& path, const Diagnostics& warnings) {
            m_viewport.announce(tr("Reloaded %1").arg(fileName(path)).toStdString());
            warn(warnings);
        });
    }
    // A control that asked for the model to be read again goes back to the value that still holds.
    connect(&m_loading, &BackgroundTask::failed, &document, &Document::fileChanged);
    for (BackgroundTask* task : {&m_loading, &m_saving})
        connect(task, &BackgroundTask::failed, &messages, &MessageBar::showError);
}

void FileCommands::warn(const Diagnostics& warnings)
{
    for (const Diagnostic& warning : warnings)
        m_messages.showWarning(toQt(describeInWindow(warning)));
}

void FileCommands::chooseFiles()
{
    m_dialogs.askToOpen("models", tr("Open"),
                        {tr("Scenes, models and images (*.tessera %1 %2)").arg(modelPatterns(), imagePatterns),
                         tr("Scenes (*.tessera)"), modelFilter(), imageFilter()},
                        [this](const QStringList& paths) { open(paths); });
}

void FileCommands::chooseTexture()
{
    choose(*m_document.settings().table().find("texture"));
}

void FileCommands::openFor(const Setting& setting, const QStringList& paths, OpenRequest::Preparation prepare)
{
    const auto isImage = [](const std::string& path) { return !findFormat(path) && !isSceneFile(path); };
    const bool isFurtherModel =
        setting.kind == SettingKind::Model && !setting.repeatable && &setting != m_document.settings().table().model();
    if (isFurtherModel || std::ranges::all_of(toStd(paths), isImage))
        load({.paths = toStd(paths), .setting = setting.name, .prepare = prepare});
    else
        open(paths, true);
}

void FileCommands::choose(const Setting& setting, OpenRequest::Preparation prepare)
{
    if (setting.kind == SettingKind::Image || setting.kind == SettingKind::Images) {
        m_dialogs.askToOpen(
            "images", tr("Load an image"),
            {setting.imageUse == ImageUse::PlanetHeights ? heightsFilter() : imageFilter()},
            [this, &setting, prepare](const QStringList& paths) { openFor(setting, {paths[0]}, prepare); });
    } else if (setting.listOf == ListOf::Folders) {
        m_dialogs.askForFolder("models", tr("Add a folder to read from"), [this](const QString& folder) {
            if (!shownModel())
                return;
            std::vector<std::filesystem::path> folders = shownModel()->options.texturePaths;
            folders.emplace_back(folder.toStdString());
            load({.paths = {shownModel()->path}, .lists = {{ListOf::Folders, folders}}});
        });
    } else if (setting.repeatable) {
        m_dialogs.askToOpen("models", setting.listOf == ListOf::Flexes ? tr("Add flexes") : tr("Add animations"),
                            filtersFor(setting.listOf),
                            [this](const QStringList& paths) { load({.paths = toStd(paths), .asAnimations = true}); });
    } else {
        m_dialogs.askToOpen("models", tr("Open a model"), {modelFilter()},
                            [this, &setting](const QStringList& paths) { openFor(setting, paths); });
    }
}

void FileCommands::clear(const Setting& setting)
{
    m_document.forgetMissing(setting.name);
    if (pathsIn(setting, setting.get(m_document.settings())).empty())
        return;
    if (setting.repeatable) {
        load({.paths = {shownModel()->path}, .lists = {{setting.listOf, {}}}});
        return;
    }
    try {
        m_document.edit([&](Settings& settings) {
            settings.set(setting.name, setting.kind == SettingKind::Image ? Value(ImageRef()) : Value(ModelRef()));
        });
    } catch (const Error& error) {
        m_messages.showError(toQt(describeInWindow(error)));
    }
}

void FileCommands::open(const QStringList& paths, bool staysInScene)
{
    const auto scene = std::ranges::find_if(paths, [](const QString& path) { return isSceneFile(path.toStdString()); });
    if (scene != paths.end() && paths.size() > 1)
        m_messages.showWarning(tr("A scene opens alone, so only %1 is opened.").arg(fileName(*scene)));
    if (scene != paths.end())
        openScene(*scene);
    else if (!paths.isEmpty())
        load({.paths = toStd(paths), .staysInScene = staysInScene});
}

void FileCommands::openScene(const QString& path, const std::vector<std::filesystem::path>& trusted)
{
    const ReadOptions given{.maxTriangles = m_runner.jobContext().maxTriangles, .texturePaths = trusted};
    m_loading.start(tr("Opening %1").arg(fileName(path)), [=, this](const JobControl& job) -> BackgroundTask::Finish {
        Diagnostics warnings;
        SavedScene saved;
        try {
            saved = readScene(path.toStdString(), given, job, warnings);
        } catch (const OutsideFolderError& error) {
            std::vector<std::filesystem::path> more = trusted;
            more.push_back(error.folder);
            return [=, this] { askToTrust(path, more.back(), [=, this] { openScene(path, more); }); };
        }
        return [=, this] {
            const bool wasModified = m_document.isModified(saved.scene);
            if (!m_scenes.mayDiscard(saved.scene))
                return;
            if (wasModified && !m_document.isModified(saved.scene)) {
                openScene(path, trusted); // it may be the file that was just saved
                return;
            }
            m_document.open(saved, path.toStdString());
            m_runner.setClock(saved.clock);
            m_preferences.addRecentFile(path);
            m_viewport.announce(fileName(path).toStdString());
            warn(warnings);
        };
    });
}

bool FileCommands::reread(const Setting& setting, const Value& value)
{
    const Settings& settings = m_document.settings();
    const auto isReadWithOptions = [&](const Setting& file) {
        return &file == settings.table().model() || file.imageUse == ImageUse::PlanetHeights;
    };
    const Setting& file = *std::ranges::find_if(settings.table(), isReadWithOptions);
    const std::vector<std::string> paths = pathsIn(file, file.get(settings));
    if (paths.empty())
        return false;
    load({.paths = paths, .setting = file.name, .change = std::pair(setting.name, value)});
    return true;
}

void FileCommands::load(const OpenRequest& request)
{
    const std::size_t scene = m_document.sceneIndex();
    const Document::Snapshot ofScene = m_document.snapshot();
    const std::shared_ptr<const Settings> ofModels =
        m_document.settingsOf(sceneOfModel(request, scene, *ofScene)).clone();
    const std::uint64_t limit = m_runner.jobContext().maxTriangles;
    m_loading.start(tr("Loading %1").arg(fileName(toQt(request.paths[0]))),
                    [=, this](const JobControl& job) -> BackgroundTask::Finish {
                        try {
                            return [=, this, opened = openFiles(request, scene, *ofScene, *ofModels, limit, job)] {
                                adopt(request, opened);
                            };
                        } catch (const OutsideFolderError& error) {
                            OpenRequest again = request;
                            again.trusted.push_back(error.folder);
                            return [=, this] {
                                askToTrust(toQt(request.paths[0]), again.trusted.back(), [=, this] { load(again); });
                            };
                        } catch (const UnknownUnitError&) {
                            return [=, this] { askForHeightUnit(request); };
                        }
                    });
}

void FileCommands::adopt(const OpenRequest& request, const Opened& opened)
{
    std::string message;
    m_document.editScene(opened.scene, [&](Settings& settings) {
        if (request.prepare)
            message = request.prepare(settings);
        for (const auto& [name, value] : opened.values) {
            const auto* model = std::get_if<ModelRef>(&value);
            if (model && settings.table().find(name) == settings.table().model() &&
                (!settings.model || settings.model->path != (*model)->path))
                settings.forgetJob();
            settings.set(name, value);
        }
    });
    for (const auto& [name, value] : opened.values)
        m_document.forgetMissing(name);
    if (request.setting == "texture" && !request.asAnimations && !request.change && request.lists.empty())
        m_preferences.addRecentFile(toQt(formatValue(opened.values[0].second)));
    m_viewport.announce(message.empty() ? opened.summary : message);
    warn(opened.warnings);
}

void FileCommands::askToTrust(const QString& file, const std::filesystem::path& folder,
                              const std::function<void()>& agreed)
{
    emit m_document.fileChanged(); // a control goes back to the value that still holds
    m_dialogs.confirm(tr("%1 needs a file from outside its own folder, in %2. What is read there goes into exports.")
                          .arg(fileName(file), toQt(folder.string())),
                      tr("Read It"), agreed);
}

void FileCommands::askForHeightUnit(const OpenRequest& request)
{
    emit m_document.fileChanged();
    m_dialogs.choose(
        tr("%1 is mapped in feet, and does not say what its heights are in.").arg(fileName(toQt(request.paths[0]))),
        {tr("Feet"), tr("Metres")}, [=, this](qsizetype choice) {
            OpenRequest again = request;
            again.change = {"height-unit", std::string(choice == 0 ? "ft" : "m")};
            load(again);
        });
}

} // namespace tessera::ui
