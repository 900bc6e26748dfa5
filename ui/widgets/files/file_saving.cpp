// The part of FileCommands that writes: exports, pictures and clips.

#include "base/file_set.h"
#include "base/text.h"
#include "document/film.h"
#include "document/qt_image.h"
#include "document/qt_types.h"
#include "scene/scene_type.h"
#include "widgets/files/file_commands.h"
#include "widgets/files/file_filters.h"
#include "widgets/files/picture_dialog.h"

#include <QMessageBox>

namespace tessera::ui {
namespace {

QString namesOf(const std::vector<std::filesystem::path>& files)
{
    std::vector<std::string> names(files.size());
    std::ranges::transform(files, names.begin(),
                           [](const std::filesystem::path& file) { return file.filename().string(); });
    return toQt(listNames(names));
}

} // namespace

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
        m_messages.showError(toQt(describeInWindow(failure)));
        return;
    }
    const auto chosen = std::bind_front(&FileCommands::askToExport, this);
    (new ExportDialog(m_viewport.window(), prepared, m_runner, m_exportMemory, chosen))->open();
}

void FileCommands::askToExport(const Export& prepared, const ExportOptions& options)
{
    QStringList formats;
    for (const std::string& filter : prepared.filters)
        formats << toQt(filter);
    m_dialogs.askToSave("exports", tr("Export"), toQt(prepared.suggestedName), formats, [=, this](const QString& path) {
        m_lastExport = {prepared.input, options};
        write(tr("Exporting %1"), tr("Exported %1"), path,
              [=, file = path.toStdString()](const WriteOptions& how, const JobControl& job) {
                  return prepared.write(file, options.appliedTo(how, prepared, file), job);
              });
    });
}

void FileCommands::write(const QString& doing, const QString& done, const QString& path, const Writer& writer,
                         const std::vector<std::filesystem::path>& agreed)
{
    WriteOptions options;
    options.isInUse = KnownFiles(m_document.inputs());
    m_saving.start(doing.arg(fileName(path)), [=, this](const JobControl& job) mutable -> BackgroundTask::Finish {
        // The job cannot wait for an answer, so it stops, and is run again once there is one.
        std::vector<std::filesystem::path> inTheWay;
        options.mayReplace = [&](const std::vector<std::filesystem::path>& files) {
            inTheWay = files;
            return files == agreed;
        };
        try {
            return [=, this, report = writer(options, job)] {
                m_viewport.announce(done.arg(fileName(path)).toStdString());
                warn(report.warnings);
            };
        } catch (const Cancelled&) {
            if (inTheWay.empty() || inTheWay == agreed)
                throw;
        }
        const QString question =
            std::ranges::count(inTheWay, os::pathOf(path.toStdString())) > 0
                ? tr("%1 is the model that is open, and the export does not hold all that it does.").arg(fileName(path))
                : tr("%1 also replaces %2.").arg(doing.arg(fileName(path)), namesOf(inTheWay));
        return [=, this] {
            m_dialogs.confirm(question, tr("Replace"), [=, this] { write(doing, done, path, writer, inTheWay); });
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

void FileCommands::writePicture(const QString& path, const PictureWriter& writer)
{
    write(tr("Saving %1"), tr("Saved %1"), path,
          [=, thread = m_viewport.renderThread()](const WriteOptions& options, const JobControl& job) {
              return writer(path.toStdString(), options, std::bind_front(&RenderThread::capture, thread), job);
          });
}

void FileCommands::saveScreenshot()
{
    if (isStillSaving())
        return;
    // Taken now, so that a moving scene is caught as it was when the key was pressed.
    askToSavePicture(tr("Save the picture"), {tr("PNG image (*.png)")},
                     [this, picture = m_viewport.screenshot()](const QString& path) {
                         writePicture(path, [=](const std::string& name, const WriteOptions& how, const Capture&,
                                                const JobControl&) {
                             writeFile(name, encodePng(picture), how);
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
                         [this, setUp = m_runner.prepareRecorder(size, transparent)](const QString& path) {
                             writePicture(path, [=](const std::string& name, const WriteOptions& how,
                                                    const Capture& capture, const JobControl& job) {
                                 return ui::savePicture(setUp(job)->frame(), name, how, capture);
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
                           [=, this, setUp = m_runner.prepareRecorder(size, transparent)](const QString& path) {
                               writeClip(path, [=](const std::string& name, const WriteOptions& how,
                                                   const Capture& capture, const JobControl& job) {
                                   const std::unique_ptr<SceneRecorder> recorder = setUp(job);
                                   recorder->rewind();
                                   return recorder->record(options, name, how, capture, job);
                               });
                           });
                   })
        ->open();
}

void FileCommands::writeClip(QString path, const PictureWriter& writer)
{
    const bool isNumbered = path.endsWith(".png", Qt::CaseInsensitive);
    if (isNumbered && !isClipName(path.toStdString()))
        path.insert(path.size() - 4, "%04d");
    const auto start = [=, this] { writePicture(path, writer); };
    // The dialog has asked only about the name that was typed.
    if (const QString first = isNumbered ? toQt(numberedName(path.toStdString(), 0)) : QString();
        QFileInfo::exists(first))
        m_dialogs.confirm(tr("Recording replaces %1 and the frames after it.").arg(fileName(first)), tr("Replace"),
                          start);
    else
        start();
}

} // namespace tessera::ui
