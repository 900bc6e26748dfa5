#include "widgets/files/background_task.h"

#include "document/qt_types.h"
#include "scene/scene_type.h"

namespace tessera::ui {

BackgroundTask::BackgroundTask(SceneRunner& runner) : m_runner(runner)
{
    connect(&runner, &SceneRunner::taskFinished, this, &BackgroundTask::collect);
}

void BackgroundTask::start(const QString& description, std::function<Finish(const JobControl&)> work)
{
    m_description = description;
    m_job = std::make_unique<Job<Finish>>(m_runner.jobContext(), std::move(work));
    emit started();
}

void BackgroundTask::collect()
{
    if (!m_job || !m_job->finished())
        return;
    try {
        const Finish finish = std::exchange(m_job, nullptr)->take();
        finish();
    } catch (const std::exception& failure) {
        emit failed(toQt(describeInWindow(failure)));
    }
}

} // namespace tessera::ui
