#include "widgets/files/model_reloader.h"

#include "document/qt_types.h"
#include "scene/model_file.h"

namespace tessera::ui {

ModelReloader::ModelReloader(Document& document, SceneRunner& runner, std::size_t scene, QObject* parent)
    : QObject(parent), m_document(document), m_scene(scene), m_reading(runner)
{
    connect(&document, &Document::settingsChanged, this, &ModelReloader::watchShownModel);
    connect(&document, &Document::sceneChanged, this, &ModelReloader::reloadIfDue);
    connect(&m_watcher, &FileWatcher::changed, this, [this] {
        m_isDue = true;
        reloadIfDue();
    });
    connect(&m_reading, &BackgroundTask::failed, this, [this](const QString& message) {
        watchFiles(true);
        emit failed(tr("The model has changed on disk, but stays as it was here. %1").arg(message));
    });
}

void ModelReloader::watchShownModel()
{
    if (std::exchange(m_watched, m_document.settingsOf(m_scene).model) == m_watched)
        return;
    m_isDue = false;
    m_reading.cancel();
    watchFiles(m_watched && m_watched->lacksFiles);
}

void ModelReloader::watchFiles(bool isIncomplete)
{
    std::vector<std::string> paths = m_watched ? m_watched->inputs : std::vector<std::string>();
    // What it lacks will most likely appear beside it, which changes the folder.
    if (m_watched && isIncomplete)
        paths.push_back(std::filesystem::absolute(m_watched->path).parent_path().string());
    m_watcher.watch(paths);
}

void ModelReloader::reloadIfDue()
{
    if (m_document.sceneIndex() != m_scene || !std::exchange(m_isDue, false) || !m_watched)
        return;
    m_reading.start({}, [this, path = m_watched->path, options = m_watched->options](const JobControl& job) {
        Diagnostics warnings;
        const ModelRef changed = loadModel(path, options, job, warnings);
        return [=, this] { adopt(changed, warnings); };
    });
}

void ModelReloader::adopt(const ModelRef& changed, Diagnostics warnings)
{
    m_isDue = m_document.sceneIndex() != m_scene;
    if (m_isDue)
        return;
    m_document.reloadModel(changed, warnings);
    emit reloaded(toQt(changed->path), warnings);
}

} // namespace tessera::ui
