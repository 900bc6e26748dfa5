#include "base/files.h"
#include "document/annotation_painter.h"
#include "document/scene_context.h"
#include "render/headless_context.h"
#include "render/renderer.h"
#include "scene/scene_type.h"
#include "scene_flags.h"

#include <QGuiApplication>
#include <fmt/format.h>

namespace tessera::app {
namespace {

using ui::SettingKind;

Usage renderUsage(const ui::SceneType& type, const ui::Settings& defaults)
{
    const std::string name = "tessera render " + type.name;
    Usage usage{.name = name,
                .synopsis = "[FILE] [options] -o PNG",
                .summary = "Draws one picture, and needs no display. " + type.help + ".",
                .options = {outputOption("PNG", "The picture to write"),
                            sizeOption("In pixels, up to 16,384 a side"),
                            timeOption("The moment to draw"),
                            {.setting = {.name = "transparent", .help = "Leave out the background", .group = "Output"},
                             .negatable = true},
                            {{.name = "frames",
                              .help = "Draw this many, 1/60 s apart, and save the last",
                              .range = {1, 1e6},
                              .group = "Output",
                              .kind = SettingKind::Integer},
                             "1"}},
                .mostFiles = 1,
                .examples = {name + " -o picture.png", name + " --shading wireframe --size 1920x1080 -o wires.png"}};
    addSettingOptions(usage, defaults);
    return usage;
}

void annotate(QImage& picture, const ui::Annotations& annotations)
{
    static int argc = 3;
    static const char* argv[] = {"tessera", "-platform", "offscreen", nullptr};
    qunsetenv("DISPLAY"); // or the offscreen platform would look for a desktop theme there
    qunsetenv("QT_QPA_PLATFORMTHEME");
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {}); // remarks on the desktop
    const QGuiApplication forFonts(argc, const_cast<char**>(argv));
    ui::paintAnnotations(picture, annotations);
}

void reportFrame(const ui::Frame& frame, Report& report)
{
    report.lines.push_back(frame.statistics.summary);
    if (!frame.statistics.location.empty())
        report.lines.push_back(frame.statistics.location);
    report.warnings.insert(report.warnings.end(), frame.statistics.cautions.begin(), frame.statistics.cautions.end());
    report.fields["triangles"] = frame.statistics.triangles;
    report.fields["vertices"] = frame.statistics.vertices;
    for (const ui::SphereReport& sphere : frame.statistics.spheres) {
        report.fields["spheres"].push_back({{"level", sphere.level},
                                            {"distance", sphere.distance},
                                            {"radius_px", sphere.radiusPixels},
                                            {"error_px", sphere.errorPixels}});
    }
}

} // namespace

bool runRender(const Words& allWords, Report& report)
{
    Words words = allWords;
    const auto chosen = takeScene("render", words, report);
    if (!chosen)
        return false;
    const ui::SceneType& type = ui::sceneTypes()[chosen->saved.scene];
    const auto settings = chosen->saved.settings->clone();
    settings->paused = settings->paused && !chosen->path.empty();
    const auto arguments = parseCommand(renderUsage(type, *settings), words);
    if (!arguments)
        return false;
    const auto output = arguments->get<std::string>("output");
    if (lowerExtension(output) != ".png")
        throw OptionError("tessera render writes a PNG file. Name it with -o, as in '-o picture.png'.");
    ui::FrameInput input{.size = sizeFrom(*arguments)};
    applyArguments(*arguments, *settings, report);
    for (const ui::Setting& setting : settings->table()) {
        if (setting.onlyInWindow && arguments->get<bool>(setting.name))
            report.warnings.push_back(fmt::format("--{} has an effect only in the window.", setting.name));
    }
    AtomicFile file(output);

    ui::InlineExecutor executor;
    ui::JobContext jobContext = limitsFrom(*arguments);
    jobContext.executor = &executor;
    const auto scene = type.makeScene(ui::makeSceneContext(jobContext));
    const ui::HeadlessContext context;
    ui::Renderer renderer;
    const auto settledFrame = [&] {
        ui::Frame frame = ui::settledFrame(*scene, *settings, input);
        frame.transparent = arguments->get<bool>("transparent");
        return frame;
    };
    const auto draw = [&](const ui::Frame& frame, ui::Image* picture) {
        const ui::RenderReport drawn = renderer.capture(frame, picture);
        report.warnings.insert(report.warnings.end(), drawn.notices.begin(), drawn.notices.end());
        report.fields["draw_calls"] = drawn.drawCalls;
    };

    const double start = arguments->get<double>("time");
    const double firstClock = input.clock = arguments->has("time") ? start * settings->speed : chosen->saved.clock;
    ui::Frame frame = report.timed("compute", [&] {
        settledFrame();
        scene->advance(*settings, input.clock, start);
        return settledFrame();
    });
    std::vector<double> frameTimes(std::size_t(arguments->get("frames", 1.0)));
    ui::Image picture;
    for (std::size_t index = 0; index < frameTimes.size(); ++index) {
        const auto began = std::chrono::steady_clock::now();
        input.clock = firstClock + (settings->paused ? 0 : double(index) / 60) * settings->speed;
        scene->advance(*settings, input.clock, index > 0 ? 1.0 / 60 : 0);
        frame = settledFrame();
        draw(frame, index + 1 == frameTimes.size() ? &picture : nullptr);
        frameTimes[index] = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
    }
    std::ranges::sort(frameTimes);
    report.setMilliseconds("frame", frameTimes[(frameTimes.size() - 1) / 2]);
    report.fields["renderer"] = renderer.deviceName();
    reportFrame(frame, report);

    QImage image = ui::wrapPicture(picture, frame.transparent);
    if (frame.annotations != ui::Annotations())
        annotate(image, frame.annotations);
    report.timed("write", [&] {
        file.write(ui::encodePng(image));
        file.commit();
    });
    report.files.push_back(output);
    return true;
}

} // namespace tessera::app
