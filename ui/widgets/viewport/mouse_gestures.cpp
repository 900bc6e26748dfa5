#include "widgets/viewport/mouse_gestures.h"

#include "widgets/viewport/viewport.h"

#include <QMouseEvent>

namespace tessera::ui {

MouseGestures::MouseGestures(Viewport& viewport) : QObject(&viewport), m_viewport(viewport)
{
    viewport.setMouseTracking(true);
    viewport.installEventFilter(this);
}

bool MouseGestures::isOnDivider(const QPointF& position) const
{
    constexpr double reach = 13;
    const std::optional<glm::dvec2>& foot = m_viewport.annotations().divider;
    return foot && std::abs(position.x() - foot->x * m_viewport.width()) <= reach &&
           position.y() <= foot->y * m_viewport.height();
}

void MouseGestures::press(const QMouseEvent& event)
{
    m_position = m_pressedAt = event.position();
    const bool isPlain = event.buttons() == Qt::LeftButton && event.modifiers() == Qt::NoModifier;
    m_dividerDrag = isPlain && isOnDivider(m_position) ? newGesture() : 0;
    const glm::dvec2 pixel = m_viewport.toPixels(m_position);
    m_stroke = isPlain && m_viewport.takesStroke(pixel) ? newGesture() : 0;
    m_isClick = (isPlain && m_dividerDrag == 0 && m_stroke == 0) || event.buttons() == Qt::RightButton;
    if (m_stroke != 0)
        m_viewport.perform({Gesture::Kind::Stroke, pixel, {}, m_stroke, pixel});
    else if (event.button() == Qt::LeftButton && event.modifiers().testFlag(Qt::ControlModifier))
        m_viewport.perform({Gesture::Kind::Pick, pixel});
    else if (isPlain && event.type() == QEvent::MouseButtonDblClick && std::exchange(m_isClick, false))
        m_viewport.perform({Gesture::Kind::Focus, pixel});
}

void MouseGestures::move(const QMouseEvent& event)
{
    constexpr double clickTolerance = 3;
    const glm::dvec2 moved = m_viewport.toPixels(event.position() - std::exchange(m_position, event.position()));
    const glm::dvec2 pixel = m_viewport.toPixels(m_position);
    const bool left = event.buttons().testFlag(Qt::LeftButton);
    m_isClick &= (m_position - m_pressedAt).manhattanLength() <= clickTolerance;
    if (event.buttons() != Qt::NoButton && moved == glm::dvec2(0))
        return;
    if (event.buttons() == Qt::NoButton)
        m_viewport.setCursor(isOnDivider(m_position) ? Qt::SplitHCursor : Qt::ArrowCursor);
    else if (left && m_stroke != 0)
        m_viewport.perform({Gesture::Kind::Stroke, pixel, moved, m_stroke, m_viewport.toPixels(m_pressedAt)});
    else if (left && m_dividerDrag != 0)
        m_viewport.perform({Gesture::Kind::Divide, pixel, moved, m_dividerDrag});
    else if (event.buttons().testFlag(Qt::MiddleButton) || (left && event.modifiers().testFlag(Qt::ShiftModifier)))
        m_viewport.perform({Gesture::Kind::Pan, pixel, moved});
    else if (event.buttons().testFlag(Qt::RightButton))
        m_viewport.perform({Gesture::Kind::Tilt, pixel, moved});
    else if (left && !event.modifiers().testFlag(Qt::ControlModifier))
        m_viewport.perform({Gesture::Kind::Turn, pixel, moved});
}

bool MouseGestures::eventFilter(QObject*, QEvent* event)
{
    switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
        press(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseMove:
        move(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseButtonRelease:
        if (std::exchange(m_isClick, false))
            static_cast<QMouseEvent*>(event)->button() == Qt::RightButton
                ? m_viewport.askForMenu(m_position)
                : m_viewport.click(m_viewport.toPixels(m_position));
        return true;
    case QEvent::ContextMenu:
        // The mouse's comes with the press, which may start a drag.
        if (static_cast<QContextMenuEvent*>(event)->reason() == QContextMenuEvent::Keyboard)
            m_viewport.askForMenu(m_viewport.rect().center());
        return true;
    case QEvent::Wheel: {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        m_viewport.perform(
            {Gesture::Kind::Zoom, m_viewport.toPixels(wheel->position()), {0, wheel->angleDelta().y() / 120.0}});
        return true;
    }
    default:
        return false;
    }
}

} // namespace tessera::ui
