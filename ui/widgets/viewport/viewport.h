#pragma once

#include "document/scene_runner.h"
#include "frame/resolution.h"
#include "widgets/viewport/overlay.h"
#include "widgets/viewport/screen.h"

#include <QOffscreenSurface>

namespace tessera::ui {

/// Hands the runner's frames to the render thread, one at a time and only when something has changed, and shows them.
class Viewport : public QWidget {
    Q_OBJECT

public:
    Viewport(Document& document, SceneRunner& runner);
    ~Viewport() override;

    /// Sets the format and attributes that the widget needs. Call before making the QApplication.
    static void prepareApplication();
    /// Whether a viewport would get OpenGL 3.3, and not be a black rectangle.
    static bool isSupported();
    static bool isSoftware();

    [[nodiscard]] glm::ivec2 deviceSize() const;
    [[nodiscard]] glm::dvec2 toPixels(const QPointF& position) const;
    [[nodiscard]] Overlay& overlay() { return *m_overlay; }
    /// Whether the picture shows the current settings, sharply, with nothing still being built.
    [[nodiscard]] bool isSettled() const { return m_settled; }
    /// Whether all that it waits for is more detail, which is nothing to cancel.
    [[nodiscard]] bool isStreaming() const { return m_streaming; }
    /// The share of the full resolution that the picture has.
    [[nodiscard]] double resolution() const { return m_shownScale; }
    [[nodiscard]] const Statistics& statistics() const { return m_statistics; }
    [[nodiscard]] const Timeline& timeline() const { return m_timeline; }
    [[nodiscard]] const Annotations& annotations() const { return m_annotations; }
    /// For drawing any frame off screen, from a job. It stops with the viewport.
    [[nodiscard]] std::shared_ptr<RenderThread> renderThread() const { return m_thread; }

    /// Flashes `text`, or if that is empty, the scene's summary once it has settled.
    void announce(const std::string& text);
    void perform(const Gesture& gesture);
    [[nodiscard]] bool takesStroke(const glm::dvec2& pixel) const;
    void click(const glm::dvec2& pixel);
    void askForMenu(const QPointF& position);
    [[nodiscard]] bool isDrawing() const { return m_inFlight.has_value(); }
    /// Whether one frame has been on its way for long enough to be waited for.
    [[nodiscard]] bool isDrawingSlowly() const;
    /// The frame that is being drawn is of settings that were taken back, so it is nothing to go back to.
    void disownFrame();
    /// The picture, sharp and with its legend, but without passing messages.
    QImage screenshot();

signals:
    /// With 0 if the old picture was kept, and only the statistics are new.
    void frameDrawn(double milliseconds);
    /// A job or a frame has started that the picture waits for.
    void waiting();
    void failed(const QString& message);
    void noticed(const QString& message);
    void partClicked(std::optional<std::size_t> part);
    /// At a place on the screen.
    void menuRequested(const QPoint& place, std::optional<std::size_t> part);

protected:
    bool event(QEvent* event) override;

private:
    /// What is known of the frame that the thread has.
    struct InFlight {
        /// Without its views.
        Frame frame;
        std::size_t scene = 0;
        Document::Snapshot settings;
        double scale = 1;
        double millisecondsToMake = 0;
        std::optional<glm::dmat3> axes;
        /// If it is drawn at a lower resolution.
        std::optional<Frame> whole;
    };

    void invalidate();
    void requestFrame();
    void startFrame();
    void send(Frame frame, double millisecondsToMake);
    void receive(RenderThread::Drawn drawn);
    void publish(Statistics statistics, double milliseconds);
    void fail(const std::exception_ptr& failure);

    Document& m_document;
    SceneRunner& m_runner;
    RenderThread::Delivery m_delivery;
    QOffscreenSurface m_surface;
    std::shared_ptr<RenderThread> m_thread;
    Screen* m_screen;
    Overlay* m_overlay;

    std::optional<InFlight> m_inFlight;
    Fence m_released = nullptr;
    QTimer m_nextFrame;
    QElapsedTimer m_sinceFrameStart;
    /// Runs for a moment after each gesture.
    QTimer m_moving;
    MovingResolution m_resolution;
    bool m_isFrameWanted = false;
    /// Something has changed since the last frame was made.
    bool m_isStale = true;
    bool m_awaitsJob = false;

    Statistics m_statistics;
    Timeline m_timeline;
    Annotations m_annotations;
    bool m_settled = false;
    bool m_animating = false;
    bool m_streaming = false;
    bool m_announceSummary = false;
    double m_shownScale = 1;
    /// Below 1: the frame at its full resolution, for a screenshot.
    std::optional<Frame> m_shownWhole;
    /// Of the picture on show; 0 when there is none of this scene and size.
    double m_drawMilliseconds = 0;
};

} // namespace tessera::ui
