#include "widgets/file_commands.h"

#include "document/failure.h"
#include "document/image_file.h"
#include "document/qt_types.h"

#include <QFileDialog>

namespace tessera::ui {
namespace {

constexpr const char* imagePatterns = "*.png *.jpg *.jpeg *.tif *.tiff *.webp *.bmp *.tga";
constexpr const char* modelPatterns = "*.glb *.gltf *.smd *.obj *.ply *.stl";

QString imageFilter()
{
    return QObject::tr("Images (%1)").arg(imagePatterns);
}

QString modelFilter()
{
    return QObject::tr("Models (%1)").arg(modelPatterns);
}

std::vector<std::string> toStd(const QStringList& paths)
{
    std::vector<std::string> result;
    for (const QString& path : paths)
        result.push_back(path.toStdString());
    return result;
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
    QFileDialog* dialog = makeDialog(m_viewport.window(), title, filters + QStringList{tr("All files (*)")});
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
    dialog->selectNameFilter(filters.filter("*." + dialog->defaultSuffix() + ")").value(0));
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
    askToOpen(tr("Open"),
              {tr("Models and images (%1 %2)").arg(modelPatterns, imagePatterns), modelFilter(), imageFilter()},
              [this](const QStringList& paths) { open(paths); });
}

void FileCommands::chooseTexture()
{
    choose(*m_document.settings().table().find("texture"));
}

void FileCommands::choose(const Setting& setting)
{
    if (setting.kind == SettingKind::Image) {
        askToOpen(tr("Load an image"), {imageFilter()}, [this, &setting](const QStringList& paths) {
            load({.paths = {paths[0].toStdString()}, .imageSetting = setting.name});
        });
    } else if (setting.repeatable) {
        askToOpen(tr("Add animations"), {tr("Studiomdl Data (*.smd)")},
                  [this](const QStringList& paths) { load({.paths = toStd(paths), .asAnimations = true}); });
    } else {
        askToOpen(tr("Open a model"), {modelFilter()}, [this](const QStringList& paths) { open(paths); });
    }
}

void FileCommands::clear(const Setting& setting)
{
    if (setting.repeatable) {
        load({.paths = {formatValue(setting.get(m_document.settings()))}});
        return;
    }
    try {
        m_document.edit([&](Settings& settings) {
            settings.set(setting.name, setting.kind == SettingKind::Image ? Value(ImageRef()) : Value(ModelRef()));
        });
    } catch (const Error& error) {
        m_messages.showError(error.what());
    }
}

void FileCommands::open(const QStringList& paths)
{
    if (!paths.isEmpty())
        load({.paths = toStd(paths)});
}

void FileCommands::load(const OpenRequest& request)
{
    const std::size_t scene = m_document.sceneIndex();
    const auto shown = std::get<ModelRef>(m_document.settingsOf(sceneIndexOf("mesh")).get("model"));
    m_loading.start(tr("Loading %1").arg(fileName(toQt(request.paths[0]))),
                    [=, this, limit = m_stage.workplace().maxTriangles](const JobControl& job) {
                        return [=, this, opened = openFiles(request, scene, shown, limit, job)] {
                            m_document.editScene(opened.scene, [&](Settings& settings) {
                                for (const auto& [name, value] : opened.values)
                                    settings.set(name, value);
                            });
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
        prepared = m_stage.prepareExport(m_viewport.deviceSize());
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
    const QStringList formats = {tr("Binary glTF (*.glb)"), tr("glTF (*.gltf)"), tr("Wavefront OBJ (*.obj)"),
                                 tr("PLY (*.ply)"),         tr("STL (*.stl)"),   tr("Studiomdl Data (*.smd)")};
    askToSave(tr("Export: %1").arg(toQt(prepared.description)), toQt(prepared.suggestedName), formats,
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
