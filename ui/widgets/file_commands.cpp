#include "widgets/file_commands.h"

#include "base/text.h"
#include "document/film.h"
#include "document/image_file.h"
#include "document/qt_types.h"
#include "scene/failure.h"
#include "scene/loaded_model.h"
#include "scene/scene_type.h"
#include "widgets/picture_dialog.h"

#include <QInputDialog>
#include <QMessageBox>
#include <tessera/planet_files.h>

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

QStringList filtersFor(ListOf list)
{
    QStringList filters;
    for (const FileFormat* format : formatsFor(list))
        filters << filterOf(*format);
    return filters;
}

QString imageFilter()
{
    return QObject::tr("Images (%1)").arg(imagePatterns);
}

QString heightsFilter()
{
    QStringList patterns = QString(imagePatterns).split(' ');
    for (const std::string_view extension : elevationExtensions())
        patterns << "*" + toQt(std::string(extension));
    patterns.removeDuplicates();
    return QObject::tr("Elevation and images (%1)").arg(patterns.join(' '));
}

QString modelFilter()
{
    return QObject::tr("Models (%1)").arg(modelPatterns());
}

QString namesOf(const std::vector<std::filesystem::path>& files)
{
    std::vector<std::string> names(files.size());
    std::ranges::transform(files, names.begin(), &std::filesystem::path::filename);
    return toQt(listNames(names));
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
      m_saving(runner), m_reloader(document, runner)
{
    connect(&m_reloader, &ModelReloader::failed, &messages, &MessageBar::showError);
    connect(&m_reloader, &ModelReloader::reloaded, this,
            [this](const QString& path, const std::vector<std::string>& warnings) {
                m_viewport.announce(tr("Reloaded %1").arg(fileName(path)).toStdString());
                warn(warnings);
            });
    // A control that asked for the model to be read again goes back to the value that still holds.
    connect(&m_loading, &BackgroundTask::failed, &document, &Document::fileChanged);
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

void FileCommands::openFor(const Setting& setting, const QStringList& paths)
{
    const auto isImage = [](const std::string& path) { return !findFormat(path) && !isSceneFile(path); };
    if (std::ranges::all_of(toStd(paths), isImage))
        load({.paths = toStd(paths), .imageSetting = setting.name});
    else
        open(paths);
}

void FileCommands::choose(const Setting& setting)
{
    if (setting.kind == SettingKind::Image) {
        m_dialogs.askToOpen("images", tr("Load an image"),
                            {setting.imageUse == ImageUse::PlanetHeights ? heightsFilter() : imageFilter()},
                            [this, &setting](const QStringList& paths) { openFor(setting, {paths[0]}); });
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
                            [this](const QStringList& paths) { open(paths); });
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

bool FileCommands::reread(const Setting& setting, const Value& value)
{
    if (!shownModel())
        return false;
    load({.paths = {shownModel()->path}, .change = std::pair(setting.name, value)});
    return true;
}

void FileCommands::load(const OpenRequest& request)
{
    const std::size_t scene = m_document.sceneIndex();
    const std::shared_ptr<const Settings> ofModels = m_document.settingsOf(sceneForModels()).clone();
    const std::uint64_t limit = m_runner.jobContext().maxTriangles;
    m_loading.start(tr("Loading %1").arg(fileName(toQt(request.paths[0]))),
                    [=, this](const JobControl& job) -> BackgroundTask::Finish {
                        try {
                            return [=, this, opened = openFiles(request, scene, *ofModels, limit, job)] {
                                adopt(request, opened);
                            };
                        } catch (const OutsideFolderError& error) {
                            return [=, this, folder = error.folder.string()] { askToTrust(request, folder); };
                        }
                    });
}

void FileCommands::adopt(const OpenRequest& request, const Opened& opened)
{
    m_document.editScene(opened.scene, [&](Settings& settings) {
        for (const auto& [name, value] : opened.values)
            settings.set(name, value);
    });
    for (const auto& [name, value] : opened.values)
        m_document.forgetMissing(name);
    if (request.imageSetting == "texture" && !request.asAnimations && !request.change && request.lists.empty())
        m_preferences.addRecentFile(toQt(formatValue(opened.values[0].second)));
    m_viewport.announce(opened.summary);
    warn(opened.warnings);
}

void FileCommands::askToTrust(OpenRequest request, const std::string& folder)
{
    emit m_document.fileChanged(); // a control goes back to the value that still holds
    request.lists[ListOf::Folders].emplace_back(folder);
    m_dialogs.confirm(tr("%1 needs a file from outside its own folder, in %2. What is read there goes into exports.")
                          .arg(fileName(toQt(request.paths[0])), toQt(folder)),
                      tr("Read It"), [=, this] { load(request); });
}

bool FileCommands::mayAbandonSaving()
{
    if (!m_saving.progress())
        return true;
    QMessageBox box(QMessageBox::Question, "Tessera",
                    tr("%1 has not finished. Quit without it?").arg(m_saving.description()),
                    QMessageBox::Yes | QMessageBox::Cancel, &m_viewport);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Cancel);
    return box.exec() == QMessageBox::Yes;
}

void FileCommands::askForExportScale()
{
    auto* dialog = new QInputDialog(&m_viewport);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Export scale"));
    dialog->setLabelText(tr("Multiply every exported length by (1000 turns metres into millimetres):"));
    dialog->setDoubleDecimals(6);
    dialog->setDoubleRange(1e-6, 1e6);
    dialog->setDoubleValue(m_writeOptions.scale);
    connect(dialog, &QInputDialog::doubleValueSelected, this, [this](double scale) { m_writeOptions.scale = scale; });
    dialog->open();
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
        try {
            prepared.description = prepared.describe(job);
        } catch (const LimitError& tooLarge) {
            if (!prepared.choices)
                throw;
            // The other choices may well fit.
            prepared.choose = [tooLarge, choose = prepared.choose](const Settings& answers) {
                std::optional<Export> other = choose(answers);
                return other ? other : throw tooLarge;
            };
        }
        return [=, this] { askToExport(prepared); };
    });
}

void FileCommands::askToExport(const Export& prepared)
{
    if (prepared.choices) {
        Export offered = prepared;
        offered.choices = nullptr;
        (new ExportDialog(m_viewport.window(), offered, m_exportMemory.answersTo(prepared.choices),
                          [this](const Export& chosen) { askToExport(chosen); }))
            ->open();
        return;
    }
    m_viewport.announce("To export: " + prepared.description);
    QStringList formats;
    for (const std::string& filter : prepared.filters)
        formats << toQt(filter);
    for (const FileFormat* format : fileFormats(FileAccess::Write)) {
        if (prepared.filters.empty())
            formats << filterOf(*format);
    }
    if (prepared.hasPartsList)
        formats << tr("Parts list (*.csv)");
    m_dialogs.askToSave("exports", tr("Export: %1").arg(toQt(prepared.description)), toQt(prepared.suggestedName),
                        formats, [=, this](const QString& path) { writeExport(prepared, path); });
}

void FileCommands::writeExport(const Export& prepared, const QString& path,
                               const std::vector<std::filesystem::path>& agreed)
{
    m_saving.start(tr("Exporting %1").arg(fileName(path)),
                   [=, this, options = m_writeOptions](const JobControl& job) mutable -> BackgroundTask::Finish {
                       // The job cannot wait for an answer, so it stops, and is run again once there is one.
                       std::vector<std::filesystem::path> inTheWay;
                       options.mayReplace = [&](const std::vector<std::filesystem::path>& files) {
                           inTheWay = files;
                           return files == agreed;
                       };
                       try {
                           return [=, this, report = prepared.write(path.toStdString(), options, job)] {
                               m_viewport.announce(tr("Exported %1").arg(fileName(path)).toStdString());
                               warn(report.warnings);
                           };
                       } catch (const Cancelled&) {
                           if (inTheWay.empty() || inTheWay == agreed)
                               throw;
                       }
                       return [=, this] {
                           m_dialogs.confirm(
                               tr("Exporting %1 also replaces %2.").arg(fileName(path), namesOf(inTheWay)),
                               tr("Replace"), [=, this] { writeExport(prepared, path, inTheWay); });
                       };
                   });
}

void FileCommands::askToSavePicture(const QString& title, const QStringList& filters,
                                    const std::function<void(const QString&)>& chosen)
{
    const QString extension = filters[0].section('*', 1).chopped(1);
    m_dialogs.askToSave("pictures", title, toQt(sceneTypes()[m_document.sceneIndex()].name) + extension, filters,
                        chosen);
}

void FileCommands::writePicture(const QString& path,
                                const std::function<WriteReport(const Capture&, const JobControl&)>& write)
{
    m_saving.start(tr("Saving %1").arg(fileName(path)),
                   [=, this, thread = m_viewport.renderThread()](const JobControl& job) {
                       return [=, this, report = write(std::bind_front(&RenderThread::capture, thread), job)] {
                           m_viewport.announce(tr("Saved %1").arg(fileName(path)).toStdString());
                           warn(report.warnings);
                       };
                   });
}

void FileCommands::saveScreenshot()
{
    if (isStillSaving())
        return;
    // Taken now, so that a moving scene is caught as it was when the key was pressed.
    askToSavePicture(tr("Save the picture"), {tr("PNG image (*.png)")},
                     [this, picture = m_viewport.screenshot()](const QString& path) {
                         writePicture(path, [=](const Capture&, const JobControl&) {
                             savePng(picture, path.toStdString());
                             return WriteReport();
                         });
                     });
}

void FileCommands::warnOfPictureCautions()
{
    for (const Setting& setting : m_document.settings().table()) {
        if (!setting.pictureCaution.empty() && setting.isOn(m_document.settings()))
            m_messages.showWarning(toQt(setting.pictureCaution));
    }
}

void FileCommands::savePicture()
{
    if (isStillSaving())
        return;
    warnOfPictureCautions();
    makePictureDialog(&m_viewport, 2 * m_viewport.deviceSize(), [this](const glm::ivec2& size, bool transparent) {
        askToSavePicture(tr("Save the picture"), {tr("PNG image (*.png)"), tr("SVG figure (*.svg)")},
                         [this, setUp = m_runner.prepareShoot(size, transparent)](const QString& path) {
                             writePicture(path, [=](const Capture& capture, const JobControl& job) {
                                 return ui::savePicture(setUp(job)->frame(), path.toStdString(), capture);
                             });
                         });
    })->open();
}

void FileCommands::recordClip()
{
    if (isStillSaving())
        return;
    warnOfPictureCautions();
    const double length = m_viewport.timeline().length / m_document.settings().speed;
    const QStringList filters = {tr("MP4 video (*.mp4)"), tr("WebM video (*.webm)"), tr("GIF animation (*.gif)"),
                                 tr("Numbered PNG images (*.png)")};
    makeClipDialog(&m_viewport, length > 0 && std::isfinite(length) ? length : 10,
                   [=, this](const glm::ivec2& size, bool transparent, const ClipOptions& options) {
                       askToSavePicture(
                           tr("Record a clip"), filters,
                           [=, this, setUp = m_runner.prepareShoot(size, transparent)](const QString& path) {
                               writeClip(path,
                                         [=](const std::string& name, const Capture& capture, const JobControl& job) {
                                             const std::unique_ptr<Shoot> shoot = setUp(job);
                                             shoot->rewind();
                                             return shoot->record(options, name, capture, job);
                                         });
                           });
                   })
        ->open();
}

void FileCommands::writeClip(
    QString path, const std::function<WriteReport(const std::string&, const Capture&, const JobControl&)>& write)
{
    const bool isNumbered = path.endsWith(".png", Qt::CaseInsensitive);
    if (isNumbered && !isClipName(path.toStdString()))
        path.insert(path.size() - 4, "%04d");
    const auto start = [=, this] { writePicture(path, std::bind_front(write, path.toStdString())); };
    // The dialog has asked only about the name that was typed.
    if (const QString first = isNumbered ? toQt(numberedName(path.toStdString(), 0)) : QString();
        QFileInfo::exists(first))
        m_dialogs.confirm(tr("Recording replaces %1 and the frames after it.").arg(fileName(first)), tr("Replace"),
                          start);
    else
        start();
}

} // namespace tessera::ui
