#pragma once

#include "widgets/files/background_task.h"
#include "widgets/files/file_watcher.h"

namespace tessera::ui {

/// Reads one scene's model again when any of its files changes. While another scene is shown, that waits.
class ModelReloader : public QObject {
    Q_OBJECT

public:
    ModelReloader(Document& document, SceneRunner& runner, std::size_t scene, QObject* parent);

signals:
    void reloaded(const QString& path, const Diagnostics& warnings);
    /// The model stays as it was.
    void failed(const QString& message);

private:
    void watchShownModel();
    void watchFiles(bool isIncomplete);
    void reloadIfDue();
    void adopt(const ModelRef& changed, Diagnostics warnings);

    Document& m_document;
    std::size_t m_scene;
    FileWatcher m_watcher;
    /// Apart from the user's own loading, so that neither cancels the other.
    BackgroundTask m_reading;
    ModelRef m_watched;
    bool m_isDue = false;
};

} // namespace tessera::ui
