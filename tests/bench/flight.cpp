// Flies down to the planet in the real window, with automatic quality and vsync off, and measures how even and how
// quick the frames are. It fails if they are uneven. The arguments name the presets to fly to.

#include "support/window_driver.h"

#include <QElapsedTimer>
#include <fmt/format.h>

using namespace tessera;

namespace {

double median(std::vector<double> some)
{
    std::ranges::sort(some);
    return some[some.size() / 2];
}

std::vector<double> frameTimesOn(const std::string& preset)
{
    test::WindowDriver driver;
    driver.press(Qt::Key_4, Qt::ControlModifier);
    driver.window.document().edit([&](ui::Settings& settings) {
        settings.set("preset", preset);
        settings.set("auto-quality", false);
    });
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
    return times;
}

/// Returns whether 99% are within twice the median around them.
bool judgeEvenness(const std::vector<double>& times)
{
    int even = 0;
    double worst = 0;
    for (std::ptrdiff_t frame = 0; frame < std::ssize(times); ++frame) {
        const double ratio = times[frame] / median({times.begin() + std::max<std::ptrdiff_t>(frame - 15, 0),
                                                    times.begin() + std::min(frame + 16, std::ssize(times))});
        even += ratio <= 2;
        worst = std::max(worst, ratio);
    }
    const double share = 100.0 * even / double(times.size());
    fmt::print("  {} of {} frames ({:.1f}%, target 99%) within 2x of the median around them; the worst {:.2f}x\n", even,
               times.size(), share, worst);
    return share >= 99;
}

} // namespace

int main(int argc, char** argv)
{
    ui::Viewport::prepareApplication();
    QSurfaceFormat format = QSurfaceFormat::defaultFormat();
    format.setSwapInterval(0);
    QSurfaceFormat::setDefaultFormat(format);
    QStandardPaths::setTestModeEnabled(true);
    const QApplication application(argc, argv);

    bool passes = true;
    for (const std::string& preset : std::vector<std::string>(argv + 1, argv + argc)) {
        const std::vector<double> times = frameTimesOn(preset);
        fmt::print("\nFly down to {}: median frame {:.0f} ms\n", preset, median(times));
        passes &= judgeEvenness(times);
    }
    return passes ? 0 : 1;
}
