#include "document/stage.h"

#include "document/scene_context.h"

namespace tessera::ui {

Stage::Stage(Document& document, const Workplace& limits)
    : m_document(document),
      m_executor([this] { emit taskFinished(); }), m_workplace{&m_executor, limits.threads, limits.maxTriangles}
{
    for (const SceneType& type : sceneTypes())
        m_scenes.push_back({type.makeScene(makeSceneContext(m_workplace))});
    connect(&document, &Document::sceneChanged, this, [this] { m_sinceLastFrame.invalidate(); });
}

Frame Stage::nextFrame(const glm::ivec2& size)
{
    const Settings& settings = m_document.settings();
    Running& running = m_scenes[m_document.sceneIndex()];
    if (m_sinceLastFrame.isValid() && !settings.paused) {
        constexpr double longestStep = 0.5; // a hidden window picks up where it left off
        running.clock += std::min(double(m_sinceLastFrame.nsecsElapsed()) / 1e9, longestStep) * settings.speed;
    }
    m_sinceLastFrame.start();
    Frame frame = running.scene->update(settings, {size, running.clock});
    if (!frame.animating)
        m_sinceLastFrame.invalidate();
    return frame;
}

std::string Stage::handle(const Gesture& gesture, const glm::ivec2& size)
{
    std::string message;
    m_document.edit([&](Settings& settings) { message = current().scene->handle(gesture, settings, {size, clock()}); });
    return message;
}

} // namespace tessera::ui
