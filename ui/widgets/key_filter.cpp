#include "widgets/key_filter.h"

#include "scene/scene_type.h"
#include "widgets/main_window.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>

namespace tessera::ui {

KeyFilter::KeyFilter(MainWindow& window) : QObject(&window), m_window(window)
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
    if (event->type() == QEvent::ShortcutOverride)
        return !QApplication::activeModalWidget() && takesShortcut(watched, *static_cast<QKeyEvent*>(event));
    auto* focused = event->type() == QEvent::KeyPress ? qobject_cast<QWidget*>(watched) : nullptr;
    return focused && focused == m_window.focusWidget() && !QApplication::activePopupWidget() &&
           takesPress(*focused, *static_cast<QKeyEvent*>(event));
}

bool KeyFilter::takesPress(QWidget& focused, QKeyEvent& event)
{
    Viewport& viewport = m_window.viewport();
    const auto isAmong = [&](std::initializer_list<int> keys) { return std::ranges::count(keys, event.key()) > 0; };
    const bool isForwards = isAmong({Qt::Key_Right, Qt::Key_Down, Qt::Key_PageDown});
    const bool isArrow = isForwards || isAmong({Qt::Key_Left, Qt::Key_Up, Qt::Key_PageUp});
    const bool travels = !sceneTypes()[m_window.document().sceneIndex()].travelHelp.empty();
    if (isArrow && !travels && m_window.isPresenting()) {
        m_window.perform(
            [=](Settings& settings) { return settings.perform(isForwards ? Command::Next : Command::Previous); });
        return true;
    }
    if (!travels || &focused == &viewport || &focused == m_reachedByTab)
        return false;
    // The arrows move the cursor in a number until it has been entered.
    if (qobject_cast<QAbstractSpinBox*>(&focused) || qobject_cast<QLineEdit*>(&focused)) {
        if (isAmong({Qt::Key_Return, Qt::Key_Enter}))
            QMetaObject::invokeMethod(&viewport, qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);
        return false;
    }
    if (isArrow) {
        viewport.setFocus();
        QCoreApplication::sendEvent(&viewport, &event);
    }
    return isArrow;
}

bool KeyFilter::takesShortcut(QObject* watched, QKeyEvent& event) const
{
    const QKeyCombination key = event.keyCombination();
    if (key == QKeyCombination(Qt::Key_Space) && watched == m_reachedByTab &&
        (qobject_cast<QAbstractButton*>(watched) || qobject_cast<QComboBox*>(watched))) {
        event.accept();
        return true;
    }
    // In the middle of typing a number, these belong to it.
    const auto* typed = qobject_cast<QAbstractSpinBox*>(watched) ? watched->findChild<QLineEdit*>() : nullptr;
    if (typed && typed->isModified() && (key == QKeyCombination(Qt::Key_E) || key == QKeyCombination(Qt::Key_Home)))
        return false;
    // Hiding the event from the box leaves it unaccepted, which lets the shortcut fire.
    return qobject_cast<QAbstractSpinBox*>(watched) &&
           std::ranges::any_of(m_window.actions(),
                               [&](const QAction* action) { return action->shortcuts().contains(QKeySequence(key)); });
}

} // namespace tessera::ui
