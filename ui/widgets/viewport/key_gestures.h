#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include <set>

class QKeyEvent;

namespace tessera::ui {

class Document;
class Viewport;

/// Turns the arrow and page keys into gestures for as long as they are held, in scenes that the camera travels
/// through. The viewport owns it.
class KeyGestures : public QObject {
public:
    KeyGestures(Viewport& viewport, const Document& document);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool handle(const QKeyEvent& event);
    /// Moves the camera for the time since the last step, but for at least so long.
    void step(double leastSeconds);

    Viewport& m_viewport;
    const Document& m_document;
    std::set<int> m_held;
    bool m_looksAround = false;
    QTimer m_ticks;
    QElapsedTimer m_sinceStep;
};

} // namespace tessera::ui
