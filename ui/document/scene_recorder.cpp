#include "document/scene_recorder.h"

#include "base/file_set.h"
#include "base/parallel.h"
#include "document/film.h"
#include "document/painting/annotation_painter.h"
#include "document/painting/figure.h"
#include "document/qt_image.h"
#include "document/scene_context.h"

#include <tessera/error.h>

namespace tessera::ui {
namespace {

QImage annotated(const Frame& frame, const Capture& capture)
{
    QImage picture = toQImage(capture(frame), frame.transparent);
    if (!frame.annotations.isEmpty()) {
        QPainter painter(&picture);
        paintAnnotationsToScale(painter, picture.size(), frame.annotations);
    }
    return picture;
}

} // namespace

SceneRecorder::SceneRecorder(const SceneType& type, const Settings& settings, JobContext limits,
                             const FrameInput& input, bool transparent)
    : m_settings(settings.clone()), m_input(input), m_transparent(transparent)
{
    limits.executor = &m_executor;
    m_scene = type.makeScene(makeSceneContext(limits));
}

Frame SceneRecorder::frame()
{
    Frame settled = settledFrame(*m_scene, *m_settings, m_input);
    settled.transparent = m_transparent;
    return settled;
}

void SceneRecorder::skip(double seconds)
{
    m_scene->advance(*m_settings, m_input, seconds);
}

void SceneRecorder::rewind()
{
    m_settings->paused = false;
    // A story goes back by itself, and a model's clip with the clock.
    if (const double seconds = frame().timeline.seconds; seconds > 0 && m_settings->speed > 0)
        skip(-seconds / m_settings->speed - 1);
    m_input.clock -= frame().timeline.seconds;
}

void SceneRecorder::play(double seconds)
{
    m_input.clock += m_settings->paused ? 0 : seconds * m_settings->speed;
    skip(seconds);
}

WriteReport SceneRecorder::record(const ClipOptions& options, const std::string& path, const WriteOptions& how,
                                  const Capture& capture, const JobControl& job)
{
    constexpr double mostFrames = 1e6;
    const std::unique_ptr<Film> film =
        openFilm(path, {{m_input.size.x, m_input.size.y}, options.frameRate, m_transparent}, how);
    const Frame first = frame();
    const double left = first.animating ? (first.timeline.length - first.timeline.seconds) / m_settings->speed : 0;
    const double frames = std::max(1.0, std::round(options.seconds.value_or(left > 0 ? left : 10) * options.frameRate));
    if (frames > mostFrames)
        throw LimitError("The clip would pass the limit of a million frames. Ask for a shorter one.");
    for (int index = 0; index < frames; ++index) {
        checkpoint(job, index / frames);
        if (index > 0)
            play(1 / options.frameRate);
        if (options.turntable)
            m_settings->circle(index > 0 ? 360 / frames : 0);
        film->add(annotated(frame(), capture), job);
    }
    WriteReport report = film->finish(job);
    if (m_settings->paused && !options.turntable)
        report.warnings.emplace_back(DiagnosticCode::Rendering,
                                     "The scene is paused, so nothing but a tour moves in the clip.");
    return report;
}

WriteReport savePicture(const Frame& frame, const std::string& path, const WriteOptions& how, const Capture& capture)
{
    FileSet files(how);
    AtomicFile& file = files.addNamed(path);
    WriteReport report{.files = {path}};
    if (lowerExtension(path) == ".svg")
        file.write(encodeFigure(frame, capture, report.warnings));
    else
        file.write(encodePng(annotated(frame, capture)));
    files.commit();
    return report;
}

} // namespace tessera::ui
