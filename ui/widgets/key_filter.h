#pragma once

#include <QObject>
#include <QPointer>

class QKeyEvent;

namespace tessera::ui {

class MainWindow;

/// Keeps the scene's keys working after a control was used with the mouse. A control that was reached with Tab keeps
/// Space and the arrows. In a presentation, the arrows and the page keys step through it, as a clicker needs.
class KeyFilter : public QObject {
public:
    explicit KeyFilter(MainWindow& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool takesShortcut(QObject* watched, QKeyEvent& event) const;
    bool takesPress(QWidget& focused, QKeyEvent& event);

    MainWindow& m_window;
    QPointer<QObject> m_reachedByTab;
};

} // namespace tessera::ui
