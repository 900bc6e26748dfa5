#pragma once

#include "document/document.h"
#include "document/scene_recorder.h"

#include <QElapsedTimer>

namespace tessera::ui {

/// Keeps a document's scenes running: their state, their clocks and the threads that do their slow work.
class SceneRunner : public QObject {
    Q_OBJECT

public:
    /// `limits.executor` is not used.
    SceneRunner(Document& document, const JobContext& limits);

    [[nodiscard]] const JobContext& jobContext() const { return m_jobContext; }
    [[nodiscard]] double clock() const { return current().clock; }
    [[nodiscard]] double clockOf(std::size_t scene) const { return m_scenes[scene].clock; }
    void setClock(double seconds);
    [[nodiscard]] std::optional<double> progress() const { return current().scene->progress(); }

    /// Moves the clock on by the time since the last frame, and makes the next. Throws what the scene threw.
    Frame nextFrame(const glm::ivec2& size, double lastMilliseconds);

    /// Work that sets this moment up at any size, on any thread, as `tessera render` would.
    [[nodiscard]] std::function<std::unique_ptr<SceneRecorder>(const JobControl&)>
    prepareRecorder(const glm::ivec2& size, bool transparent = false) const;

    /// Moves the camera on if it is on a tour. That changes the settings, so call it between frames.
    void advance();

    /// Returns what to tell the user, if anything.
    std::string handle(const Gesture& gesture, const glm::ivec2& size);

    [[nodiscard]] bool takesStroke(const glm::dvec2& pixel, const glm::ivec2& size) const
    {
        return current().scene->takesStroke(pixel, m_document.settings(), {size, clock()});
    }
    [[nodiscard]] std::optional<std::size_t> partAt(const glm::dvec2& pixel, const glm::ivec2& size) const
    {
        return current().scene->partAt(pixel, m_document.settings(), {size, clock()});
    }

    [[nodiscard]] Export prepareExport(const glm::ivec2& size) const
    {
        return current().scene->prepareExport(m_document.settings(), {size, clock()});
    }

signals:
    /// Emitted on a worker thread.
    void taskFinished();
    void clockChanged();

private:
    struct Running {
        std::unique_ptr<Scene> scene;
        double clock = 0;
    };
    [[nodiscard]] const Running& current() const { return m_scenes[m_document.sceneIndex()]; }

    Document& m_document;
    // Declared before the scenes, so that they have cancelled their jobs by the time it waits for them.
    ThreadExecutor m_executor;
    JobContext m_jobContext;
    std::vector<Running> m_scenes;
    /// Invalid while nothing moves.
    QElapsedTimer m_sinceLastFrame;
    double m_lastStep = 0;
};

} // namespace tessera::ui
