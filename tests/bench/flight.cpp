// Flies down to the planet in the real window, with automatic quality and vsync off, and tells how even the frames are.

#include "support/window_driver.h"

#include <QElapsedTimer>
#include <fmt/format.h>

using namespace tessera;

int main(int argc, char** argv)
{
    ui::Viewport::prepareApplication();
    QSurfaceFormat format = QSurfaceFormat::defaultFormat();
    format.setSwapInterval(0);
    QSurfaceFormat::setDefaultFormat(format);
    QStandardPaths::setTestModeEnabled(true);
    const QApplication application(argc, argv);
    test::WindowDriver driver;
    driver.press(Qt::Key_4, Qt::ControlModifier);
    driver.window.document().edit([](ui::Settings& settings) { settings.set("auto-quality", false); });
    driver.settle();

    std::vector<double> times;
    QElapsedTimer timer;
    QEventLoop flight;
    QObject::connect(&driver.window.viewport(), &ui::Viewport::frameDrawn, &flight, [&] {
        if (timer.isValid())
            times.push_back(double(timer.nsecsElapsed()) / 1e6);
        timer.start();
        if (driver.value("fly-down") == "false")
            flight.quit();
    });
    driver.press(Qt::Key_F);
    flight.exec();

    const auto median = [](std::vector<double> some) {
        std::ranges::sort(some);
        return some[some.size() / 2];
    };
    int even = 0;
    double worst = 0;
    for (std::ptrdiff_t frame = 0; frame < std::ssize(times); ++frame) {
        const double ratio = times[frame] / median({times.begin() + std::max<std::ptrdiff_t>(frame - 15, 0),
                                                    times.begin() + std::min(frame + 16, std::ssize(times))});
        even += ratio <= 2;
        worst = std::max(worst, ratio);
    }
    fmt::print("\nFly down: {} of {} frames ({:.1f}%, target 99%) within 2x of the median around them; the worst "
               "{:.2f}x; median frame {:.0f} ms\n",
               even, times.size(), 100.0 * even / double(times.size()), worst, median(times));
}
