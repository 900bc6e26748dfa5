#include "widgets/viewport/viewport.h"

#include "document/painting/annotation_painter.h"
#include "document/qt_image.h"
#include "document/qt_types.h"
#include "scene/scene_type.h"
#include "widgets/viewport/key_gestures.h"
#include "widgets/viewport/mouse_gestures.h"

#include <tessera/error.h>

#include <QCoreApplication>
#include <QOpenGLContext>
#include <QScreen>

namespace tessera::ui {
namespace {

/// So long after the last gesture, the view counts as still.
constexpr std::chrono::milliseconds timeToRest(200);

std::shared_ptr<void> makeCurrentContext(QOffscreenSurface* surface, RenderThread::Delivery delivery)
{
    auto context = std::make_shared<QOpenGLContext>();
    if (delivery == RenderThread::Delivery::Shared)
        context->setShareContext(QOpenGLContext::globalShareContext());
    if (!context->create() || !context->makeCurrent(surface))
        throw Error(noOpenGlMessage);
    return context;
}

double millisecondsOn(const QElapsedTimer& timer)
{
    return double(timer.nsecsElapsed()) / 1e6;
}

} // namespace

Viewport::Viewport(Document& document, SceneRunner& runner)
    : m_document(document), m_runner(runner),
      m_delivery(isSoftware() ? RenderThread::Delivery::Pixels : RenderThread::Delivery::Shared),
      m_screen(makeScreen(m_delivery, this)), m_overlay(new Overlay(this))
{
    setAccessibleName(tr("Viewport"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 180);
    m_screen->widget().setAttribute(Qt::WA_TransparentForMouseEvents);
    new MouseGestures(*this);
    new KeyGestures(*this, document);
    m_surface.create(); // only the GUI thread may
    m_thread = std::make_shared<RenderThread>(std::bind_front(makeCurrentContext, &m_surface, m_delivery), m_delivery);

    m_nextFrame.setSingleShot(true);
    m_nextFrame.setTimerType(Qt::PreciseTimer);
    m_moving.setSingleShot(true);
    connect(&m_nextFrame, &QTimer::timeout, this, &Viewport::startFrame);
    connect(&m_moving, &QTimer::timeout, this, [this] {
        if ((m_inFlight ? m_inFlight->scale : m_shownScale) < 1)
            requestFrame();
    });
    connect(&document, &Document::settingsChanged, this, &Viewport::invalidate);
    connect(&runner, &SceneRunner::clockChanged, this, &Viewport::invalidate);
    connect(&document, &Document::sceneChanged, this, [this] {
        m_drawMilliseconds = 0;
        m_resolution = {};
        m_animating = false;
    });
    connect(&runner, &SceneRunner::taskFinished, this, [this] {
        if (m_awaitsJob)
            requestFrame();
    });
}

Viewport::~Viewport()
{
    m_thread->stop();
}

void Viewport::prepareApplication()
{
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

bool Viewport::isSupported()
{
    const QOpenGLContext* shared = QOpenGLContext::globalShareContext();
    return shared && shared->isValid() && !shared->isOpenGLES() && shared->format().version() >= std::pair(3, 3);
}

bool Viewport::isSoftware()
{
    QOffscreenSurface surface;
    surface.create();
    QOpenGLContext context;
    return context.create() && context.makeCurrent(&surface) && isSoftwareRenderer();
}

glm::ivec2 Viewport::deviceSize() const
{
    const QSize pixels = size() * devicePixelRatioF();
    return {pixels.width(), pixels.height()};
}

glm::dvec2 Viewport::toPixels(const QPointF& position) const
{
    return glm::dvec2(position.x(), position.y()) * devicePixelRatioF();
}

bool Viewport::event(QEvent* event)
{
    // Another screen may have other pixels.
    if (event->type() == QEvent::Resize || event->type() == QEvent::ScreenChangeInternal) {
        m_drawMilliseconds = 0;
        m_screen->widget().resize(size());
        m_overlay->resize(size());
        invalidate();
    } else if (event->type() == QEvent::Show) {
        requestFrame();
    }
    return QWidget::event(event);
}

void Viewport::invalidate()
{
    m_isStale = true;
    m_settled = false;
    requestFrame();
}

void Viewport::requestFrame()
{
    m_isFrameWanted = true;
    if (m_inFlight || m_nextFrame.isActive())
        return;
    // Nobody would see more frames than the screen shows.
    const double period = 1000 / std::max(screen()->refreshRate(), 30.0);
    m_nextFrame.start(m_sinceFrameStart.isValid() ? int(std::max(period - millisecondsOn(m_sinceFrameStart), 0.0)) : 0);
}

void Viewport::startFrame()
try {
    if (!isVisible() || window()->isMinimized())
        return;
    m_sinceFrameStart.start();
    if (std::exchange(m_animating, false))
        m_runner.advance();
    m_nextFrame.stop();
    m_isFrameWanted = m_isStale = false;
    Frame frame = m_runner.nextFrame(deviceSize(), m_drawMilliseconds);
    m_awaitsJob = !frame.settled;
    m_streaming = frame.streams;
    if (m_awaitsJob) {
        m_settled = false;
        emit waiting();
    }
    // Drawing a heavy old picture again would hold up the job that replaces it.
    if (m_drawMilliseconds > (frame.keepsOldPicture ? 0 : 100) && !frame.settled && !frame.streams)
        publish(std::move(frame.statistics), 0);
    else
        send(std::move(frame), millisecondsOn(m_sinceFrameStart));
} catch (const std::exception&) {
    fail(std::current_exception());
}

void Viewport::send(Frame frame, double millisecondsToMake)
{
    const double scale = m_moving.isActive() ? m_resolution.scale() : 1;
    std::vector<View> views = std::exchange(frame.views, {});
    m_inFlight = {frame, m_document.sceneIndex(), m_document.snapshot(), scale, millisecondsToMake};
    if (!views.empty() && sceneTypes()[m_document.sceneIndex()].travelHelp.empty())
        m_inFlight->axes = glm::dmat3(views[0].camera.view);
    frame.views = std::move(views);
    emit waiting();
    if (scale < 1)
        m_inFlight->whole = frame;
    const auto handBack = [this](RenderThread::Drawn drawn) {
        QMetaObject::invokeMethod(
            this, [this, drawn = std::move(drawn)]() mutable { receive(std::move(drawn)); }, Qt::QueuedConnection);
    };
    m_thread->draw(scale < 1 ? reduced(std::move(frame), scale) : std::move(frame), std::exchange(m_released, nullptr),
                   handBack);
}

void Viewport::receive(RenderThread::Drawn drawn)
{
    InFlight sent = *std::exchange(m_inFlight, std::nullopt);
    if (m_isFrameWanted)
        requestFrame();
    if (drawn.failure) {
        // Newer settings get their own try.
        if (!m_isStale)
            fail(drawn.failure);
        return;
    }
    for (const std::string& notice : drawn.report.notices)
        emit noticed(toQt(notice));
    const double milliseconds = drawn.milliseconds;
    m_released = m_screen->present(std::move(drawn));
    m_shownScale = sent.scale;
    m_shownWhole = std::move(sent.whole);
    m_annotations = std::move(sent.frame.annotations);
    m_overlay->setAnnotations(m_annotations);
    m_overlay->setAxes(sent.axes);
    if (sent.scene != m_document.sceneIndex())
        return;

    m_resolution.record(sent.scale, milliseconds);
    m_drawMilliseconds = sent.millisecondsToMake + milliseconds;
    m_timeline = sent.frame.timeline;
    m_settled = sent.frame.settled && !m_isStale && sent.scale == 1;
    if (sent.frame.settled && sent.settings)
        m_document.markDrawn(sent.settings);
    m_animating = sent.frame.animating;
    if (m_animating)
        requestFrame();
    publish(std::move(sent.frame.statistics), m_drawMilliseconds);
}

void Viewport::publish(Statistics statistics, double milliseconds)
{
    m_statistics = std::move(statistics);
    if (m_announceSummary && m_settled)
        announce({});
    emit frameDrawn(milliseconds);
}

void Viewport::fail(const std::exception_ptr& failure)
try {
    m_announceSummary = false;
    std::rethrow_exception(failure);
} catch (const std::exception& error) {
    emit failed(toQt(describeInWindow(error)));
}

void Viewport::announce(const std::string& text)
{
    m_announceSummary = text.empty() && !m_settled;
    if (!m_announceSummary)
        m_overlay->flash(toQt(text.empty() ? m_statistics.summary : text));
}

void Viewport::perform(const Gesture& gesture)
{
    const Document::Snapshot before = m_document.snapshot();
    const std::string message = m_runner.handle(gesture, deviceSize());
    if (gesture.movement != glm::dvec2(0) && m_document.snapshot() != before)
        m_moving.start(timeToRest);
    if (!message.empty())
        announce(message);
}

bool Viewport::takesStroke(const glm::dvec2& pixel) const
{
    return m_runner.takesStroke(pixel, deviceSize());
}

void Viewport::click(const glm::dvec2& pixel)
{
    emit partClicked(m_runner.partAt(pixel, deviceSize()));
}

void Viewport::askForMenu(const QPointF& position)
{
    emit menuRequested(mapToGlobal(position.toPoint()), m_runner.partAt(toPixels(position), deviceSize()));
}

bool Viewport::isDrawingSlowly() const
{
    // An animation whose every frame is slow is nothing to wait for.
    return m_inFlight && millisecondsOn(m_sinceFrameStart) >
                             std::max(500.0, m_inFlight->frame.animating ? 3 * m_drawMilliseconds : 0);
}

void Viewport::disownFrame()
{
    if (m_inFlight)
        m_inFlight->settings = nullptr;
}

QImage Viewport::screenshot()
{
    QImage image = m_shownWhole ? toQImage(m_thread->capture(*m_shownWhole)).convertToFormat(QImage::Format_RGB32)
                                : m_screen->picture();
    image.setDevicePixelRatio(devicePixelRatioF());
    QPainter painter(&image);
    painter.scale(m_overlay->scale(), m_overlay->scale());
    paintAnnotations(painter, QSizeF(size()) / m_overlay->scale(), m_annotations);
    return image;
}

} // namespace tessera::ui
