#include "widgets/viewport.h"

#include "document/annotation_painter.h"
#include "document/failure.h"
#include "document/qt_types.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace tessera::ui {

Viewport::Viewport(Document& document, SceneRunner& runner)
    : m_document(document), m_runner(runner), m_overlay(new Overlay(this))
{
    setAccessibleName(tr("Viewport"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 180);
    setUpdateBehavior(PartialUpdate); // keeps the old picture when a frame is skipped

    const auto redraw = [this] {
        m_settled = false;
        update();
    };
    connect(&document, &Document::settingsChanged, this, redraw);
    connect(&runner, &SceneRunner::clockChanged, this, redraw);
    connect(&document, &Document::sceneChanged, this, [this] { m_drawMilliseconds = 0; });
    connect(&runner, &SceneRunner::taskFinished, this, [this] {
        if (!m_settled)
            update();
    });
    connect(
        this, &QOpenGLWidget::frameSwapped, this,
        [this] {
            if (!m_animating)
                return;
            m_runner.advance();
            update();
        },
        Qt::QueuedConnection);
}

Viewport::~Viewport()
{
    releaseRenderer();
    if (context())
        disconnect(context(), nullptr, this, nullptr);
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

void Viewport::initializeGL()
{
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &Viewport::releaseRenderer);
}

void Viewport::releaseRenderer()
{
    makeCurrent();
    m_renderer.reset();
    doneCurrent();
}

glm::ivec2 Viewport::deviceSize() const
{
    const QSize pixels = size() * devicePixelRatioF();
    return {pixels.width(), pixels.height()};
}

void Viewport::paintGL()
{
    try {
        drawFrame();
    } catch (const std::exception& failure) {
        m_animating = m_announceSummary = false;
        // Widgets must not change while they are painted.
        QMetaObject::invokeMethod(
            this, [this, message = toQt(describeFailure(failure))] { emit failed(message); }, Qt::QueuedConnection);
    }
}

void Viewport::drawFrame()
{
    if (!m_renderer)
        m_renderer = std::make_unique<Renderer>();
    QElapsedTimer timer;
    timer.start();
    Frame frame = m_runner.nextFrame(deviceSize(), m_drawMilliseconds);
    m_settled = frame.settled;
    m_streaming = frame.streams;
    m_animating = false;
    if (!frame.settled)
        emit waiting();
    // Drawing a heavy old picture again would hold up both the window and the job that replaces it.
    const bool skipped = m_drawMilliseconds > (frame.keepsOldPicture ? 0 : 100) && !frame.settled && !frame.streams;
    RenderReport report;
    if (!skipped) {
        report = m_renderer->draw(frame, defaultFramebufferObject());
        m_drawMilliseconds = double(timer.nsecsElapsed()) / 1e6;
        m_animating = frame.animating;
        m_annotations = std::move(frame.annotations);
        m_timeline = frame.timeline;
    }
    m_statistics = std::move(frame.statistics);
    if (frame.settled)
        m_document.markDrawn();
    QMetaObject::invokeMethod(
        this,
        [this, report, milliseconds = skipped ? 0 : m_drawMilliseconds] {
            m_overlay->setAnnotations(m_annotations);
            if (m_announceSummary && m_settled)
                announce({});
            for (const std::string& notice : report.notices)
                emit noticed(toQt(notice));
            emit frameDrawn(milliseconds);
        },
        Qt::QueuedConnection);
}

void Viewport::announce(const std::string& text)
{
    m_announceSummary = text.empty() && !m_settled;
    if (!m_announceSummary)
        m_overlay->flash(toQt(text.empty() ? m_statistics.summary : text));
}

void Viewport::frameEverything()
{
    perform(Gesture::Kind::FrameAll, {});
    announce("Framed everything");
}

QImage Viewport::screenshot()
{
    QImage image = grabFramebuffer().convertToFormat(QImage::Format_RGB32);
    QPainter painter(&image);
    paintAnnotations(painter, size(), m_annotations);
    return image;
}

Image Viewport::capture(const Frame& frame)
{
    makeCurrent();
    Image picture;
    // A renderer of its own gives back the large buffers afterwards.
    Renderer().capture(frame, &picture);
    return picture;
}

void Viewport::resizeEvent(QResizeEvent* event)
{
    m_drawMilliseconds = 0;
    m_overlay->resize(size());
    QOpenGLWidget::resizeEvent(event);
}

void Viewport::perform(Gesture::Kind kind, const QPointF& position, const glm::dvec2& movement)
{
    const glm::dvec2 pixel = glm::dvec2(position.x(), position.y()) * devicePixelRatioF();
    if (const std::string message = m_runner.handle({kind, pixel, movement}, deviceSize()); !message.empty())
        announce(message);
}

void Viewport::mousePressEvent(QMouseEvent* event)
{
    m_mouse = event->position();
    if (event->button() == Qt::LeftButton && event->modifiers().testFlag(Qt::ControlModifier))
        perform(Gesture::Kind::Pick, m_mouse);
}

void Viewport::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF moved = (event->position() - std::exchange(m_mouse, event->position())) * devicePixelRatioF();
    const bool left = event->buttons().testFlag(Qt::LeftButton);
    if (event->buttons().testFlag(Qt::MiddleButton) || (left && event->modifiers().testFlag(Qt::ShiftModifier)))
        perform(Gesture::Kind::Pan, m_mouse, {moved.x(), moved.y()});
    else if (event->buttons().testFlag(Qt::RightButton))
        perform(Gesture::Kind::Tilt, m_mouse, {moved.x(), moved.y()});
    else if (left && !event->modifiers().testFlag(Qt::ControlModifier))
        perform(Gesture::Kind::Turn, m_mouse, {moved.x(), moved.y()});
}

void Viewport::wheelEvent(QWheelEvent* event)
{
    perform(Gesture::Kind::Zoom, event->position(), {0, event->angleDelta().y() / 120.0});
}

} // namespace tessera::ui
