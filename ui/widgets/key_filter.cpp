#include "widgets/key_filter.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>

namespace tessera::ui {

KeyFilter::KeyFilter(QWidget* window) : QObject(window)
{
    qApp->installEventFilter(this);
}

bool KeyFilter::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::MouseButtonPress) {
        m_reachedByTab = nullptr;
    } else if (event->type() == QEvent::FocusIn && watched->isWidgetType()) {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        if (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason)
            m_reachedByTab = watched;
    }
    if (event->type() != QEvent::ShortcutOverride || QApplication::activeModalWidget())
        return false;

    const QKeyCombination key = static_cast<QKeyEvent*>(event)->keyCombination();
    if (key == QKeyCombination(Qt::Key_Space) && watched == m_reachedByTab &&
        (qobject_cast<QAbstractButton*>(watched) || qobject_cast<QComboBox*>(watched))) {
        event->accept();
        return true;
    }
    // In the middle of typing a number, these belong to it.
    const auto* typed = qobject_cast<QAbstractSpinBox*>(watched) ? watched->findChild<QLineEdit*>() : nullptr;
    if (typed && typed->isModified() && (key == QKeyCombination(Qt::Key_E) || key == QKeyCombination(Qt::Key_Home)))
        return false;
    // Hiding the event from the box leaves it unaccepted, which lets the shortcut fire.
    return qobject_cast<QAbstractSpinBox*>(watched) &&
           std::ranges::any_of(static_cast<QWidget*>(parent())->actions(),
                               [&](const QAction* action) { return action->shortcuts().contains(QKeySequence(key)); });
}

} // namespace tessera::ui
