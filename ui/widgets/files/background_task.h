#pragma once

#include "document/scene_runner.h"

namespace tessera::ui {

/// Runs one slow file operation at a time off the GUI thread. Starting another cancels the last.
class BackgroundTask : public QObject {
    Q_OBJECT

public:
    /// What to do on the GUI thread with the result.
    using Finish = std::function<void()>;

    explicit BackgroundTask(SceneRunner& runner);

    void start(const QString& description, std::function<Finish(const JobControl&)> work);
    void cancel() { m_job.reset(); }

    [[nodiscard]] std::optional<double> progress() const
    {
        return m_job ? std::optional(m_job->progress()) : std::nullopt;
    }
    [[nodiscard]] const QString& description() const { return m_description; }

signals:
    void started();
    void failed(const QString& message);

private:
    void collect();

    SceneRunner& m_runner;
    std::unique_ptr<Job<Finish>> m_job;
    QString m_description;
};

} // namespace tessera::ui
