#pragma once

#include "support/check.h"
#include "widgets/main_window.h"

#include <QApplication>
#include <QFontDatabase>
#include <QMessageBox>
#include <QStandardPaths>

// Qt 6.8's QTRY_VERIFY does not pass -Wconversion.
#define VERIFY_EVENTUALLY(condition)                                                                                   \
    QVERIFY2(QTest::qWaitFor([&] { return bool(condition); }, tessera::test::longestWaitMs), #condition)

namespace tessera::test {

/// Qt's own waits give up after 5 s, which would make a test depend on the machine's speed.
constexpr int longestWaitMs = 120'000;

/// The real window, used through key and mouse events.
class WindowDriver {
public:
    explicit WindowDriver(const ui::JobContext& limits = {}, const QString& preferencesFile = {});

    /// Goes through the window system's path, so shortcuts and focus behave as for a user.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Clicks a control at a fraction of its width.
    void click(const QString& name, double along = 0.5);
    void type(const QString& name, const QString& text);
    void choose(const QString& name, const QString& choice);
    void drag(Qt::MouseButton button, Qt::KeyboardModifiers modifiers, const QPoint& by);
    /// On the control of that name, or in the middle of the window.
    void drop(const QStringList& paths, const QString& name = {});
    /// Types a path into the file dialog that is open, and accepts it.
    void answerFileDialog(const QString& path);
    /// Through both dialogs, with the answers that the first starts on.
    void exportTo(const QString& path);
    /// Says yes to the question that is open, or takes its first choice.
    void agree();
    /// Closes the window, and presses that button whenever it asks. Returns whether it closed.
    bool close(QMessageBox::StandardButton answer);

    /// Waits until files are loaded and saved, and the picture shows the settings.
    bool settle();

    [[nodiscard]] QString value(const std::string& setting);
    [[nodiscard]] QString flash() { return window.viewport().overlay().flashText(); }

    template <class Widget = QWidget>
    Widget* control(const QString& name)
    {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        auto* found = window.findChild<Widget*>(name);
        if (!found)
            qFatal("no control is named %s", qPrintable(name));
        return found;
    }

    /// The modal dialog that is open, once it has the focus. If it closed any sooner, it could still take the focus
    /// from the window afterwards, and keys would be lost.
    template <class Dialog>
    static Dialog* dialog()
    {
        auto* found = qobject_cast<Dialog*>(QApplication::activeModalWidget());
        if (!found)
            qFatal("no %s is open", Dialog::staticMetaObject.className());
        activate(*found);
        return found;
    }

    static void activate(QWidget& window);

    ui::MainWindow window;
};

template <class Test>
int runWindowTest(int argc, char** argv)
{
    ui::Viewport::prepareApplication();
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QStandardPaths::setTestModeEnabled(true);
    const QApplication application(argc, argv);
    if (const QString family = qEnvironmentVariable("TESSERA_TEST_FONT"); !family.isEmpty()) {
        if (!QFontDatabase::hasFamily(family))
            return 77; // which ctest reports as skipped
        QApplication::setFont(QFont(family, QApplication::font().pointSize()));
    }
    Test test;
    return QTest::qExec(&test, argc, argv);
}

} // namespace tessera::test

#define WINDOW_TEST(Test) TESSERA_TEST_WITH(Test, tessera::test::runWindowTest<Test>)
