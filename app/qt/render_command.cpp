#include "base/file_set.h"
#include "document/film.h"
#include "document/scene_recorder.h"
#include "qt/chosen_scene.h"
#include "qt/drawing_context.h"
#include "qt/qt_application.h"
#include "qt/qt_commands.h"
#include "render/renderer.h"
#include "scene/path_texts.h"
#include "scene/scene_type.h"
#include "scene_flags.h"
#include "terminal.h"

#include <fmt/format.h>

namespace tessera::app {
namespace {

using ui::SettingKind;

Usage renderUsage(const ui::SceneType& type, const ui::Settings& defaults)
{
    const std::string name = "tessera render " + type.name;
    Usage usage{
        .name = name,
        .synopsis = "[FILE] [options] -o OUTPUT",
        .summary = "Draws a picture, a figure or a clip, and needs no display. " + type.help + ".",
        .options = {outputOption(
                        "OUTPUT",
                        "A .png or .svg; or a clip: .mp4, .webm, .gif, or numbered pictures such as frame%04d.png"),
                    forceOption(),
                    sizeOption("In pixels, up to 16,384 a side"),
                    timeOption("The moment to draw, or to start a clip at"),
                    {.setting = {.name = "transparent", .help = "Leave out the background", .group = "Output"},
                     .negatable = true},
                    {{.name = "frames",
                      .help = "Draw this many, 1/60 s apart, and save the last",
                      .range = {1, 1e6},
                      .group = "Output",
                      .kind = SettingKind::Integer},
                     "1"},
                    {{.name = "duration",
                      .help = "How long a clip is",
                      .placeholder = "SECONDS",
                      .range = {0.001, 1e6},
                      .group = "Output",
                      .kind = SettingKind::Number},
                     "the rest of a model's clip or the evolution, or else 10"},
                    {{.name = "frame-rate",
                      .help = "A clip's frames a second",
                      .placeholder = "N",
                      .range = {0.1, 1000},
                      .group = "Output",
                      .kind = SettingKind::Number},
                     "30"},
                    {.setting = {.name = "turntable",
                                 .help = "In a clip, take the camera once round the subject",
                                 .group = "Output"},
                     .negatable = true}},
        .mostFiles = 1,
        .examples = {name + " -o picture.png", name + " --shading wireframe --size 1920x1080 -o wires.png",
                     name + " --turntable --duration 6 -o turn.mp4"}};
    usage.common = {"output", "size", "time"};
    usage.common.insert(usage.common.end(), type.commonSettings.begin(), type.commonSettings.end());
    addSettingOptions(usage, defaults);
    return usage;
}

void checkOutput(const Arguments& arguments, const std::string& output)
{
    const bool isClip = ui::isClipName(output);
    if (!isClip && lowerExtension(output) != ".png" && lowerExtension(output) != ".svg")
        throw OptionError(
            "tessera render writes a PNG, SVG, MP4, WebM or GIF file. Name it with -o, as in '-o picture.png'.");
    for (const char* flag : {"duration", "frame-rate", "turntable"}) {
        if (!isClip && arguments.has(flag))
            throw OptionError(
                fmt::format("--{} is for a clip. Name one with -o, as in '-o clip.mp4' or '-o frame%04d.png'.", flag));
    }
    if (isClip && arguments.has("frames"))
        throw OptionError("--frames is for timing one picture. A clip's length is given by --duration.");
    if (!isClip)
        requireWritable(output);
}

/// Draws frames with no display, and reports how long they took.
class Camera {
public:
    explicit Camera(Report& report) : m_context(makeDrawingContext(report)), m_report(report)
    {
        report.fields["renderer"] = m_renderer.deviceName();
    }

    /// `picture` may be null. The time is counted from `began`.
    void draw(const ui::Frame& frame, RgbaImage* picture, std::chrono::steady_clock::time_point began)
    {
        const ui::RenderReport drawn = m_renderer.capture(frame, picture);
        m_times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
        for (const std::string& notice : drawn.notices)
            m_report.warnings.emplace_back(DiagnosticCode::Rendering, notice);
        m_report.fields["draw_calls"] = drawn.drawCalls;
    }

    RgbaImage capture(const ui::Frame& frame)
    {
        RgbaImage picture;
        draw(frame, &picture, std::chrono::steady_clock::now());
        return picture;
    }

    void reportMedianTime()
    {
        std::ranges::sort(m_times);
        m_report.setMilliseconds("frame", m_times[(m_times.size() - 1) / 2]);
    }

private:
    std::shared_ptr<void> m_context;
    ui::Renderer m_renderer;
    Report& m_report;
    std::vector<double> m_times;
};

void reportFrame(const ui::Frame& frame, Report& report)
{
    report.lines.push_back(frame.statistics.summary);
    if (!frame.statistics.location.empty())
        report.lines.push_back(frame.statistics.location);
    for (const std::string& caution : frame.statistics.cautions)
        report.warnings.emplace_back(DiagnosticCode::Rendering, caution);
    report.fields["triangles"] = frame.statistics.triangles;
    report.fields["vertices"] = frame.statistics.vertices;
    for (const ui::SphereReport& sphere : frame.statistics.spheres) {
        report.fields["spheres"].push_back({{"level", sphere.level},
                                            {"distance", sphere.distance},
                                            {"radius_px", sphere.radiusPixels},
                                            {"error_px", sphere.errorPixels}});
    }
}

WriteReport renderPicture(ui::SceneRecorder& recorder, const Arguments& arguments, const std::string& output,
                          Camera& camera, Report& report)
{
    const auto frames = int(arguments.get("frames", 1.0));
    ui::Frame frame;
    RgbaImage picture;
    for (int index = 0; index < frames; ++index) {
        const auto began = std::chrono::steady_clock::now();
        recorder.play(index > 0 ? 1.0 / 60 : 0);
        frame = recorder.frame();
        camera.draw(frame, index + 1 == frames ? &picture : nullptr, began);
    }
    camera.reportMedianTime();
    reportFrame(frame, report);
    const bool isFigure = lowerExtension(output) == ".svg";
    const auto fonts = isFigure || !frame.annotations.isEmpty() ? startFonts() : nullptr;
    const auto capture = [&](const ui::Frame& wanted) {
        return isFigure ? camera.capture(wanted) : std::move(picture);
    };
    return report.timed("write",
                        [&] { return ui::savePicture(frame, output, replacingRules(arguments, report), capture); });
}

WriteReport renderClip(ui::SceneRecorder& recorder, const Arguments& arguments, const std::string& output,
                       Camera& camera, Report& report)
{
    const ui::ClipOptions options{
        .seconds = arguments.has("duration") ? std::optional(arguments.get<double>("duration")) : std::nullopt,
        .frameRate = arguments.get("frame-rate", 30.0),
        .turntable = arguments.get<bool>("turntable")};
    const auto fonts = startFonts();
    TerminalJob job(arguments);
    int frames = 0;
    const auto capture = [&](const ui::Frame& frame) {
        ++frames;
        return camera.capture(frame);
    };
    WriteReport written =
        recorder.record(options, output, replacingRules(arguments, report), capture, job.phase("Recording"));
    camera.reportMedianTime();
    reportFrame(recorder.frame(), report);
    report.fields["frames"] = frames;
    report.lines.push_back(fmt::format("{} frames, {:.3g} s", frames, frames / options.frameRate));
    report.countsFiles = true;
    return written;
}

} // namespace

bool runRender(const Words& allWords, Report& report)
{
    Words words = allWords;
    const auto chosen = takeScene("render", words);
    if (!chosen)
        return false;
    const ui::SceneType& type = ui::sceneTypes()[chosen->scene];
    const auto arguments = parseCommand(renderUsage(type, *type.makeSettings()), words, report);
    if (!arguments)
        return false;
    const auto output = arguments->get<std::string>("output");
    checkOutput(*arguments, output);
    const glm::ivec2 size = sizeFrom(*arguments);
    const ui::SavedScene saved = chosen->read(*arguments, report);
    const auto settings = saved.settings->clone();
    settings->namesFlags = true;
    settings->paused = settings->paused && !chosen->path.empty();
    applyArguments(*arguments, *settings, report);
    FileSet(replacingRules(*arguments, report)).requireNotInUse(output);
    for (const ui::Setting& setting : settings->table()) {
        if (setting.onlyInWindow && arguments->get<bool>(setting.name))
            report.warnings.emplace_back(DiagnosticCode::NoEffect,
                                         fmt::format("--{} has an effect only in the window.", setting.name));
    }

    const double start = arguments->get<double>("time");
    const ui::FrameInput input{size, arguments->has("time") ? start * settings->speed : saved.clock};
    ui::SceneRecorder recorder(type, *settings, limitsFrom(*arguments), input, arguments->get<bool>("transparent"));
    Camera camera(report);
    report.timed("compute", [&] {
        recorder.skip(start);
        recorder.frame();
    });
    const WriteReport written =
        (ui::isClipName(output) ? renderClip : renderPicture)(recorder, *arguments, output, camera, report);
    report.files = ui::textsOf(written.files);
    report.warnings.insert(report.warnings.end(), written.warnings.begin(), written.warnings.end());
    return true;
}

} // namespace tessera::app
