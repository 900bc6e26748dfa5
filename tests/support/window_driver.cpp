#include "support/window_driver.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>

namespace tessera::test {

WindowDriver::WindowDriver(const ui::JobContext& limits, const QString& preferencesFile)
    : window(limits, preferencesFile)
{
    window.show();
    activate(window);
    settle();
}

bool WindowDriver::close(QMessageBox::StandardButton answer)
{
    QTimer answering;
    QObject::connect(&answering, &QTimer::timeout, [answer] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()); box && box->button(answer))
            box->button(answer)->click();
    });
    answering.start(10);
    return window.close();
}

void WindowDriver::agree()
{
    const auto* box = dialog<QMessageBox>();
    for (QAbstractButton* button : box->buttons()) {
        if (box->buttonRole(button) == QMessageBox::AcceptRole) {
            button->click();
            break;
        }
    }
    activate(window);
}

void WindowDriver::activate(QWidget& window)
{
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window, longestWaitMs))
        qFatal("the window did not become active");
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QTest::keyClick(window.windowHandle(), key, modifiers);
}

void WindowDriver::click(const QString& name, double along)
{
    QWidget* widget = control(name);
    window.docks().reveal(*widget);
    QCoreApplication::processEvents();
    const QPoint point(int((widget->width() - 1) * along), widget->height() / 2);
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, widget->mapTo(&window, point));
}

void WindowDriver::type(const QString& name, const QString& text)
{
    click(name, 0.2);
    press(Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(control(name), text);
    press(Qt::Key_Return);
}

void WindowDriver::choose(const QString& name, const QString& choice)
{
    auto* box = control<QComboBox>(name);
    const auto pick = [&] {
        QTest::keyClick(box->view(), Qt::Key_Home);
        for (int row = 0; row < box->findData(choice); ++row)
            QTest::keyClick(box->view(), Qt::Key_Down);
        QTest::keyClick(box->view(), Qt::Key_Return);
    };
    // click() reaches only the main window, and a list takes keys while it is closed too.
    if (box->window() != &window)
        return pick();
    click(name);
    // Under X11 the list takes the focus a moment later. If it closed before that, the window would lose the focus in
    // the middle of some later shortcut.
    const QWindow* list = box->view()->window()->windowHandle();
    if (QGuiApplication::platformName() == "xcb" &&
        !QTest::qWaitFor([list] { return QGuiApplication::focusWindow() == list; }, longestWaitMs))
        qFatal("the list did not get the focus");
    pick();
    const auto isBack = [list] { return QGuiApplication::focusWindow() && QGuiApplication::focusWindow() != list; };
    if (!QTest::qWaitFor(isBack, longestWaitMs))
        qFatal("the list did not give the focus back");
}

void WindowDriver::drag(Qt::MouseButton button, Qt::KeyboardModifiers modifiers, const QPoint& by)
{
    QWidget* viewport = &window.viewport();
    const QPoint end = viewport->rect().center() + by;
    QTest::mousePress(viewport, button, modifiers);
    QMouseEvent move(QEvent::MouseMove, end, viewport->mapToGlobal(end), Qt::NoButton, button, modifiers);
    QApplication::sendEvent(viewport, &move);
    QTest::mouseRelease(viewport, button, modifiers, end);
}

void WindowDriver::drop(const QStringList& paths, const QString& name)
{
    QList<QUrl> urls;
    for (const QString& path : paths)
        urls << QUrl::fromLocalFile(path);
    QMimeData dragged;
    dragged.setUrls(urls);
    QWidget* target = name.isEmpty() ? &window : control(name);
    window.docks().reveal(*target);
    const QPoint place = target->mapTo(&window, target->rect().center());
    // Qt 6.4 has only this constructor, and the newest Qt deprecates it.
    QT_IGNORE_DEPRECATIONS(QDragEnterEvent enter(place, Qt::CopyAction, &dragged, Qt::LeftButton, {});)
    QApplication::sendEvent(window.windowHandle(), &enter);
    QDropEvent release(place, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QApplication::sendEvent(window.windowHandle(), &release);
}

void WindowDriver::answerFileDialog(const QString& path)
{
    const auto* files = dialog<QFileDialog>();
    auto* name = files->findChild<QLineEdit*>("fileNameEdit");
    // Typing would drop the selection, which otherwise counts before the name.
    files->findChild<QAbstractItemView*>("listView")->clearSelection();
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
    QTest::qWait(50);
    if (!qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
        activate(window);
}

void WindowDriver::exportTo(const QString& path)
{
    press(Qt::Key_E, Qt::ControlModifier);
    control<QAbstractButton>("export-accept")->click();
    answerFileDialog(path);
}

bool WindowDriver::settle()
{
    const bool settled = QTest::qWaitFor(
        [&] {
            return window.viewport().isSettled() && !window.files().loading().progress() &&
                   !window.files().saving().progress();
        },
        longestWaitMs);
    QCoreApplication::processEvents();
    return settled;
}

QString WindowDriver::value(const std::string& setting)
{
    return QString::fromStdString(ui::formatValue(window.document().settings().get(setting)));
}

} // namespace tessera::test
