#pragma once

#include <QObject>
#include <QPointF>

class QMouseEvent;

namespace tessera::ui {

class Viewport;

/// Turns the mouse over a viewport into gestures and clicks. The viewport owns it.
class MouseGestures : public QObject {
public:
    explicit MouseGestures(Viewport& viewport);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] bool isOnDivider(const QPointF& position) const;
    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);

    Viewport& m_viewport;
    QPointF m_position;
    QPointF m_pressedAt;
    /// The left button is down alone, and has hardly moved.
    bool m_isClick = false;
    /// The number of a drag of the divider, or 0.
    int m_dividerDrag = 0;
    /// The same for a stroke of a tool.
    int m_stroke = 0;
};

} // namespace tessera::ui
