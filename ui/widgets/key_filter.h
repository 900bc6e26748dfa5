#pragma once

#include <QObject>
#include <QPointer>
#include <QWidget>

namespace tessera::ui {

/// Keeps a window's keys working whichever control has the focus. Number boxes would swallow letters, Space and
/// Ctrl+Z. Space stays with a button or combo box only if that was reached with Tab.
class KeyFilter : public QObject {
public:
    explicit KeyFilter(QWidget* window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QPointer<QObject> m_reachedByTab;
};

} // namespace tessera::ui
