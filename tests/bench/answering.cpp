// Tells how soon the real window answers while each frame takes half a second.

#include "support/window_driver.h"

#include <QtWidgets>
#include <fmt/format.h>

#include <random>

using namespace tessera;

namespace {

/// Goes on to finer levels until a frame is slow enough, and returns how slow, in milliseconds.
double makeFramesSlow(test::WindowDriver& driver)
{
    double milliseconds = 0;
    const QObject listener;
    QObject::connect(&driver.window.viewport(), &ui::Viewport::frameDrawn, &listener,
                     [&](double taken) { milliseconds = taken; });
    driver.press(Qt::Key_3, Qt::ControlModifier);
    for (int level = 2; level < 8 && milliseconds < 500; ++level) {
        driver.press(Qt::Key_Q);
        driver.settle();
        QTest::qWait(2000);
    }
    return milliseconds;
}

/// From when the act is due, as a user's would arrive, until all that it changed has been painted.
double timeToAnswer(const std::function<void()>& act, int delay)
{
    QEventLoop waiting;
    QElapsedTimer timer;
    timer.start();
    QTimer::singleShot(delay, Qt::PreciseTimer, &waiting, &QEventLoop::quit);
    waiting.exec();
    act();
    QCoreApplication::processEvents();
    return double(timer.nsecsElapsed()) / 1e6 - delay;
}

} // namespace

int main(int argc, char** argv)
{
    ui::Viewport::prepareApplication();
    QStandardPaths::setTestModeEnabled(true);
    const QApplication application(argc, argv);
    test::WindowDriver driver;
    fmt::print("\nAnswers while frames take {:.0f} ms (target 50 ms):\n", makeFramesSlow(driver));

    QMenu* menu = driver.window.menuBar()->actions()[0]->menu();
    const std::pair<const char*, std::function<void()>> acts[] = {
        {"key", [&] { driver.press(Qt::Key_V); }},
        {"dock", [&] { driver.click("ground", 0.05); }},
        {"menu", [&] { menu->isVisible() ? menu->hide() : menu->popup(driver.window.pos()); }}};
    std::mt19937 engine(1);
    bool passes = true;
    for (const auto& [name, act] : acts) {
        std::vector<double> times(40);
        for (double& time : times)
            time = timeToAnswer(act, 50 + int(engine() % 200));
        std::ranges::sort(times);
        fmt::print("  {}: median {:.0f} ms, worst of {} {:.0f} ms\n", name, times[times.size() / 2], times.size(),
                   times.back());
        passes &= times.back() <= 50;
    }
    return passes ? 0 : 1;
}
