#include "widgets/file_commands.h"

#include "document/failure.h"
#include "document/image_file.h"
#include "document/qt_types.h"

#include <QFileDialog>

namespace tessera::ui {
namespace {

QStringList imageFilters()
{
    return {QObject::tr("Images (*.png *.jpg *.jpeg *.tif *.tiff *.webp *.bmp *.tga)"), QObject::tr("All files (*)")};
}

QString fileName(const QString& path)
{
    return QFileInfo(path).fileName();
}

QFileDialog* makeDialog(QWidget* parent, const QString& title, const QStringList& filters)
{
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    return dialog;
}

} // namespace

FileCommands::FileCommands(Document& document, Stage& stage, Viewport& viewport, MessageBar& messages)
    : m_document(document), m_stage(stage), m_viewport(viewport), m_messages(messages), m_loading(stage),
      m_saving(stage)
{
    for (BackgroundTask* task : {&m_loading, &m_saving})
        connect(task, &BackgroundTask::failed, &messages, &MessageBar::showError);
}

void FileCommands::askToOpen(const QString& title, const QStringList& filters,
                             const std::function<void(const QStringList&)>& chosen)
{
    QFileDialog* dialog = makeDialog(m_viewport.window(), title, filters);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, chosen);
    dialog->open();
}

void FileCommands::askToSave(const QString& title, const QString& suggestion, const QStringList& filters,
                             const std::function<void(const QString&)>& chosen)
{
    QFileDialog* dialog = makeDialog(m_viewport.window(), title, filters);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
    dialog->selectFile(suggestion);
    connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", 1, 1).section(')', 0, 0));
    });
    connect(dialog, &QFileDialog::fileSelected, this, chosen);
    dialog->open();
}

void FileCommands::warn(const std::vector<std::string>& warnings)
{
    for (const std::string& warning : warnings)
        m_messages.showWarning(toQt(warning));
}

void FileCommands::chooseFiles()
{
    askToOpen(tr("Open"), imageFilters(), [this](const QStringList& paths) { open(paths); });
}

void FileCommands::chooseImage(const std::string& setting)
{
    askToOpen(tr("Load an image"), imageFilters(),
              [this, setting](const QStringList& paths) { loadImageInto(setting, paths.first()); });
}

void FileCommands::open(const QStringList& paths)
{
    if (paths.size() > 1)
        m_messages.showWarning(tr("A scene has one texture, so only %1 is opened.").arg(fileName(paths.first())));
    if (!paths.isEmpty())
        loadImageInto("texture", paths.first());
}

void FileCommands::loadImageInto(const std::string& setting, const QString& path)
{
    m_loading.start(tr("Loading %1").arg(fileName(path)), [=, this,
                                                           scene = m_document.sceneIndex()](const JobControl&) {
        std::vector<std::string> warnings;
        const ImageRef image = loadImage(path.toStdString(), warnings);
        return [=, this] {
            m_document.setSceneIndex(scene);
            m_document.edit([&](Settings& settings) { settings.set(setting, image); });
            m_viewport.announce(tr("%1, %2×%3")
                                    .arg(fileName(path), QString::number(image->size.x), QString::number(image->size.y))
                                    .toStdString());
            warn(warnings);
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
        prepared = m_stage.prepareExport(m_viewport.deviceSize());
    } catch (const std::exception& failure) {
        m_messages.showError(toQt(describeFailure(failure)));
        return;
    }
    const QStringList formats = {tr("Binary glTF (*.glb)"), tr("glTF (*.gltf)"), tr("Wavefront OBJ (*.obj)"),
                                 tr("PLY (*.ply)"),         tr("STL (*.stl)"),   tr("Studiomdl Data (*.smd)")};
    askToSave(tr("Export: %1").arg(toQt(prepared.description)), toQt(prepared.suggestedName) + ".glb", formats,
              [=, this](const QString& path) {
                  m_saving.start(tr("Exporting %1").arg(fileName(path)),
                                 [=, this, options = m_writeOptions](const JobControl& job) {
                                     const WriteReport report = prepared.write(path.toStdString(), options, job);
                                     return [=, this] {
                                         m_viewport.announce(tr("Exported %1").arg(fileName(path)).toStdString());
                                         warn(report.warnings);
                                     };
                                 });
              });
}

void FileCommands::saveScreenshot()
{
    if (isStillSaving())
        return;
    // Taken now, so that a moving scene is caught as it was when the key was pressed.
    const QImage picture = m_viewport.screenshot();
    const QString name = toQt(sceneTypes()[m_document.sceneIndex()].name) + ".png";
    askToSave(tr("Save screenshot"), name, {tr("PNG image (*.png)")}, [this, picture](const QString& path) {
        m_saving.start(tr("Saving %1").arg(fileName(path)), [=, this](const JobControl&) {
            savePng(picture, path.toStdString());
            return [=, this] { m_viewport.announce(tr("Saved %1").arg(fileName(path)).toStdString()); };
        });
    });
}

} // namespace tessera::ui
