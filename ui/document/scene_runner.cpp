#include "document/scene_runner.h"

#include "document/scene_context.h"
#include "scene/scene_type.h"

#include <tessera/error.h>

namespace tessera::ui {

SceneRunner::SceneRunner(Document& document, const JobContext& limits)
    : m_document(document),
      m_executor([this] { emit taskFinished(); }), m_jobContext{&m_executor, limits.threads, limits.maxTriangles}
{
    for (const SceneType& type : sceneTypes())
        m_scenes.push_back({type.makeScene(makeSceneContext(m_jobContext))});
    connect(&document, &Document::sceneChanged, this, [this] { m_sinceLastFrame.invalidate(); });
}

void SceneRunner::setClock(double seconds)
{
    m_scenes[m_document.sceneIndex()].clock = seconds;
    m_sinceLastFrame.invalidate();
    emit clockChanged();
}

std::function<std::unique_ptr<SceneRecorder>(const JobControl&)> SceneRunner::prepareRecorder(const glm::ivec2& size,
                                                                                              bool transparent) const
{
    return [settings = m_document.snapshot(), index = m_document.sceneIndex(), limits = m_jobContext,
            input = FrameInput{size, clock()}, transparent](const JobControl& job) {
        return std::make_unique<SceneRecorder>(sceneTypes()[index], *settings,
                                               JobContext{nullptr, limits.threads, limits.maxTriangles, job.stop},
                                               input, transparent);
    };
}

void SceneRunner::advance()
{
    m_document.edit([&](Settings& settings) {
        current().scene->advance(settings, {.clock = clock()}, std::exchange(m_lastStep, 0));
    });
}

Frame SceneRunner::nextFrame(const glm::ivec2& size, double lastMilliseconds)
{
    const Settings& settings = m_document.settings();
    Running& running = m_scenes[m_document.sceneIndex()];
    constexpr double longestStep = 0.5; // a hidden window picks up where it left off
    m_lastStep = m_sinceLastFrame.isValid() ? std::min(double(m_sinceLastFrame.nsecsElapsed()) / 1e9, longestStep) : 0;
    if (!settings.paused)
        running.clock += m_lastStep * settings.speed;
    m_sinceLastFrame.start();
    Frame frame = running.scene->update(
        settings,
        {.size = size, .clock = running.clock, .lastMilliseconds = lastMilliseconds, .secondsPassed = m_lastStep});
    if (!frame.animating)
        m_sinceLastFrame.invalidate();
    return frame;
}

std::string SceneRunner::handle(const Gesture& gesture, const glm::ivec2& size)
{
    std::string message;
    try {
        m_document.edit(
            [&](Settings& settings) {
                message = current().scene->handle(gesture, settings, {size, clock()});
            },
            gesture.drag);
    } catch (const Error& error) {
        return error.what(); // a selection has its limits
    }
    return message;
}

} // namespace tessera::ui
