#include "widgets/file_commands.h"

#include "document/annotation_painter.h"
#include "document/failure.h"
#include "document/image_file.h"
#include "document/qt_types.h"
#include "scene/scene_type.h"
#include "widgets/picture_dialog.h"

namespace tessera::ui {
namespace {

constexpr const char* imagePatterns = "*.png *.jpg *.jpeg *.tif *.tiff *.webp *.bmp *.tga";

QString patternOf(const FileFormat& format)
{
    return "*" + toQt(std::string(format.extension));
}

QString filterOf(const FileFormat& format)
{
    return QString("%1 (%2)").arg(toQt(std::string(format.title)), patternOf(format));
}

QString modelPatterns()
{
    QStringList patterns;
    for (const FileFormat* format : fileFormats(FileAccess::Read))
        patterns << patternOf(*format);
    return patterns.join(' ');
}

QStringList animationFilters()
{
    QStringList filters;
    for (const FileFormat* format : fileFormats(FileAccess::Read)) {
        if (format->hasAnimationFiles)
            filters << filterOf(*format);
    }
    return filters;
}

QString imageFilter()
{
    return QObject::tr("Images (%1)").arg(imagePatterns);
}

QString modelFilter()
{
    return QObject::tr("Models (%1)").arg(modelPatterns());
}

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
    for (BackgroundTask* task : {&m_loading, &m_saving})
        connect(task, &BackgroundTask::failed, &messages, &MessageBar::showError);
}

void FileCommands::warn(const std::vector<std::string>& warnings)
{
    for (const std::string& warning : warnings)
        m_messages.showWarning(toQt(withFlagNames(warning)));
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

void FileCommands::choose(const Setting& setting)
{
    if (setting.kind == SettingKind::Image) {
        m_dialogs.askToOpen("images", tr("Load an image"), {imageFilter()}, [this, &setting](const QStringList& paths) {
            load({.paths = {paths[0].toStdString()}, .imageSetting = setting.name});
        });
    } else if (setting.repeatable) {
        m_dialogs.askToOpen("models", tr("Add animations"), animationFilters(),
                            [this](const QStringList& paths) { load({.paths = toStd(paths), .asAnimations = true}); });
    } else {
        m_dialogs.askToOpen("models", tr("Open a model"), {modelFilter()},
                            [this](const QStringList& paths) { open(paths); });
    }
}

void FileCommands::clear(const Setting& setting)
{
    m_document.forgetMissing(setting.name);
    if (pathsIn(setting, setting.get(m_document.settings())).empty())
        return;
    if (setting.repeatable) {
        load({.paths = {formatValue(setting.get(m_document.settings()))}});
        return;
    }
    try {
        m_document.edit([&](Settings& settings) {
            settings.set(setting.name, setting.kind == SettingKind::Image ? Value(ImageRef()) : Value(ModelRef()));
        });
    } catch (const Error& error) {
        m_messages.showError(toQt(describeFailure(error)));
    }
}

void FileCommands::open(const QStringList& paths)
{
    const auto scene = std::ranges::find_if(paths, [](const QString& path) { return isSceneFile(path.toStdString()); });
    if (scene != paths.end() && paths.size() > 1)
        m_messages.showWarning(tr("A scene opens alone, so only %1 is opened.").arg(fileName(*scene)));
    if (scene != paths.end())
        openScene(*scene);
    else if (!paths.isEmpty())
        load({.paths = toStd(paths)});
}

void FileCommands::openScene(const QString& path)
{
    m_loading.start(tr("Opening %1").arg(fileName(path)),
                    [=, this, limit = m_runner.jobContext().maxTriangles](const JobControl& job) {
                        std::vector<std::string> warnings;
                        const SavedScene saved = readScene(path.toStdString(), limit, job, warnings);
                        return [=, this] {
                            const bool wasModified = m_document.isModified(saved.scene);
                            if (!m_scenes.mayDiscard(saved.scene))
                                return;
                            if (wasModified && !m_document.isModified(saved.scene)) {
                                openScene(path); // it may be the file that was just saved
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

void FileCommands::load(const OpenRequest& request)
{
    const std::size_t scene = m_document.sceneIndex();
    const Settings& ofModels = m_document.settingsOf(sceneForModels());
    const auto shown = std::get<ModelRef>(ofModels.table().model()->get(ofModels));
    m_loading.start(tr("Loading %1").arg(fileName(toQt(request.paths[0]))),
                    [=, this, limit = m_runner.jobContext().maxTriangles](const JobControl& job) {
                        return [=, this, opened = openFiles(request, scene, shown, limit, job)] {
                            m_document.editScene(opened.scene, [&](Settings& settings) {
                                for (const auto& [name, value] : opened.values)
                                    settings.set(name, value);
                            });
                            for (const auto& [name, value] : opened.values)
                                m_document.forgetMissing(name);
                            if (request.imageSetting == "texture" && !request.asAnimations)
                                m_preferences.addRecentFile(toQt(formatValue(opened.values[0].second)));
                            m_viewport.announce(opened.summary);
                            warn(opened.warnings);
                        };
                    });
}

bool FileCommands::isStillSaving()
{
    if (m_saving.progress())
        m_messages.showError(
            tr("%1 has not finished. Wait for it, or cancel it with Esc.").arg(m_saving.description()));
    return m_saving.progress().has_value();
}

void FileCommands::exportMesh()
{
    if (isStillSaving())
        return;
    Export prepared;
    try {
        prepared = m_runner.prepareExport(m_viewport.deviceSize());
    } catch (const std::exception& failure) {
        m_messages.showError(toQt(describeFailure(failure)));
        return;
    }
    if (!prepared.describe) {
        askToExport(prepared);
        return;
    }
    m_saving.start(tr("Measuring the export"), [=, this](const JobControl& job) mutable {
        prepared.description = prepared.describe(job);
        return [=, this] { askToExport(prepared); };
    });
}

void FileCommands::askToExport(const Export& prepared)
{
    m_viewport.announce("To export: " + prepared.description);
    QStringList formats;
    for (const FileFormat* format : fileFormats(FileAccess::Write))
        formats << filterOf(*format);
    m_dialogs.askToSave("exports", tr("Export: %1").arg(toQt(prepared.description)), toQt(prepared.suggestedName),
                        formats, [=, this](const QString& path) {
                            m_saving.start(tr("Exporting %1").arg(fileName(path)), [=, this, options = m_writeOptions](
                                                                                       const JobControl& job) {
                                const WriteReport report = prepared.write(path.toStdString(), options, job);
                                return [=, this] {
                                    m_viewport.announce(tr("Exported %1").arg(fileName(path)).toStdString());
                                    warn(report.warnings);
                                };
                            });
                        });
}

void FileCommands::askToSavePicture(const std::function<void(const QString&)>& chosen)
{
    m_dialogs.askToSave("pictures", tr("Save the picture"), toQt(sceneTypes()[m_document.sceneIndex()].name) + ".png",
                        {tr("PNG image (*.png)")}, chosen);
}

void FileCommands::writePicture(const QString& path, const std::function<QImage()>& picture)
{
    m_saving.start(tr("Saving %1").arg(fileName(path)), [=, this](const JobControl&) {
        savePng(picture(), path.toStdString());
        return [=, this] { m_viewport.announce(tr("Saved %1").arg(fileName(path)).toStdString()); };
    });
}

void FileCommands::saveScreenshot()
{
    // Taken now, so that a moving scene is caught as it was when the key was pressed.
    if (!isStillSaving())
        askToSavePicture([this, picture = m_viewport.screenshot()](const QString& path) {
            writePicture(path, [=] { return picture; });
        });
}

void FileCommands::savePicture()
{
    if (isStillSaving())
        return;
    for (const Setting& setting : m_document.settings().table()) {
        if (!setting.pictureCaution.empty() && setting.isOn(m_document.settings()))
            m_messages.showWarning(toQt(setting.pictureCaution));
    }
    makePictureDialog(&m_viewport, 2 * m_viewport.deviceSize(), [this](const glm::ivec2& size, bool transparent) {
        askToSavePicture([=, this, makeFrame = m_runner.prepareFrame(size)](const QString& path) {
            m_saving.start(tr("Preparing %1").arg(fileName(path)), [=, this](const JobControl& job) {
                Frame frame = makeFrame(job);
                frame.transparent = transparent;
                return [=, this] {
                    const auto image = std::make_shared<Image>(m_viewport.capture(frame));
                    QImage picture = wrapPicture(*image, transparent);
                    paintAnnotations(picture, frame.annotations);
                    writePicture(path, [=] { return wrapPicture(*image, transparent); });
                };
            });
        });
    })->open();
}

} // namespace tessera::ui
