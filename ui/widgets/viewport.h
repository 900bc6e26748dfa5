#pragma once

#include "document/scene_runner.h"
#include "render/renderer.h"
#include "widgets/overlay.h"

#include <QOpenGLWidget>

namespace tessera::ui {

/// Shows the runner's frames and turns the mouse into gestures. It draws only when something has changed.
class Viewport : public QOpenGLWidget {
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
    [[nodiscard]] Overlay& overlay() { return *m_overlay; }
    /// Whether the picture shows the current settings, with nothing still being built.
    [[nodiscard]] bool isSettled() const { return m_settled; }
    /// Whether all that it waits for is more detail, which is nothing to cancel.
    [[nodiscard]] bool isStreaming() const { return m_streaming; }
    [[nodiscard]] const Statistics& statistics() const { return m_statistics; }
    [[nodiscard]] const Timeline& timeline() const { return m_timeline; }

    /// Flashes `text`, or if that is empty, the scene's summary once it has settled.
    void announce(const std::string& text);
    void frameEverything();
    /// The picture with its legend, but without passing messages.
    QImage screenshot();
    /// Draws any frame off screen. Throws Error.
    Image capture(const Frame& frame);

signals:
    /// With 0 if the old picture was kept, and only the statistics are new.
    void frameDrawn(double milliseconds);
    /// A job has started that the picture waits for.
    void waiting();
    void failed(const QString& message);
    void noticed(const QString& message);

protected:
    void initializeGL() override;
    void paintGL() override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void drawFrame();
    void perform(Gesture::Kind kind, const QPointF& position, const glm::dvec2& movement = {0, 0});
    void releaseRenderer();

    Document& m_document;
    SceneRunner& m_runner;
    Overlay* m_overlay;
    std::unique_ptr<Renderer> m_renderer;
    Statistics m_statistics;
    Timeline m_timeline;
    Annotations m_annotations;
    bool m_settled = false;
    bool m_animating = false;
    bool m_streaming = false;
    bool m_announceSummary = false;
    /// Of the picture in the framebuffer; 0 when there is none.
    double m_drawMilliseconds = 0;
    QPointF m_mouse;
};

} // namespace tessera::ui
