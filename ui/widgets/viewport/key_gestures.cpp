#include "widgets/viewport/key_gestures.h"

#include "widgets/viewport/viewport.h"

#include <QKeyEvent>

namespace tessera::ui {

KeyGestures::KeyGestures(Viewport& viewport, const Document& document)
    : QObject(&viewport), m_viewport(viewport), m_document(document)
{
    viewport.installEventFilter(this);
    m_ticks.setInterval(16);
    connect(&m_ticks, &QTimer::timeout, this, [this] { step(0); });
}

void KeyGestures::step(double leastSeconds)
{
    // After a stall, the camera must not leap.
    const double seconds = std::clamp(double(m_sinceStep.restart()) / 1000, leastSeconds, 0.25);
    const auto along = [&](Qt::Key less, Qt::Key more) {
        return seconds * (int(m_held.contains(more)) - int(m_held.contains(less)));
    };
    const glm::dvec2 arrows(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Down, Qt::Key_Up));
    if (arrows != glm::dvec2(0) && m_looksAround)
        m_viewport.perform({Gesture::Kind::Tilt, {}, arrows * (-0.5 * m_viewport.deviceSize().y)});
    else if (arrows != glm::dvec2(0))
        m_viewport.perform({Gesture::Kind::Travel, {}, arrows});
    if (const double upwards = along(Qt::Key_PageDown, Qt::Key_PageUp); upwards != 0)
        m_viewport.perform({Gesture::Kind::Climb, {}, {0, upwards}});
}

bool KeyGestures::handle(const QKeyEvent& event)
{
    const bool pressed = event.type() == QEvent::KeyPress;
    m_looksAround = event.key() == Qt::Key_Shift ? pressed : event.modifiers().testFlag(Qt::ShiftModifier);
    if (!std::set{Qt::Key_Left, Qt::Key_Right, Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}.contains(
            Qt::Key(event.key())))
        return false;
    if (event.isAutoRepeat())
        return true;
    if (!pressed) {
        m_held.erase(event.key());
        if (m_held.empty())
            m_ticks.stop();
        return true;
    }
    m_held.insert(event.key());
    if (m_held.size() > 1)
        return true;
    m_sinceStep.start();
    m_ticks.start();
    step(0.03); // so that the shortest tap shows
    return true;
}

bool KeyGestures::eventFilter(QObject*, QEvent* event)
{
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
    if (isKey && !sceneTypes()[m_document.sceneIndex()].travelHelp.empty())
        return handle(*static_cast<QKeyEvent*>(event));
    // The release will not come here.
    if (isKey || event->type() == QEvent::FocusOut) {
        m_held.clear();
        m_ticks.stop();
    }
    return false;
}

} // namespace tessera::ui
