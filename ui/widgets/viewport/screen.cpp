#include "widgets/viewport/screen.h"

#include "document/qt_image.h"

#include <QOpenGLWidget>
#include <QPainter>

namespace tessera::ui {
namespace {

QSize pixelsOf(const QWidget& widget)
{
    return widget.size() * widget.devicePixelRatioF();
}

class PixelScreen final : public QWidget, public Screen {
public:
    explicit PixelScreen(QWidget* parent) : QWidget(parent)
    {
        setAttribute(Qt::WA_OpaquePaintEvent);
        m_picture.fill(Qt::black);
    }

    QWidget& widget() override { return *this; }

    Fence present(RenderThread::Drawn drawn) override
    {
        m_picture = toQImage(drawn.pixels).convertToFormat(QImage::Format_RGB32);
        update();
        return nullptr;
    }

    QImage picture() override
    {
        return m_picture.scaled(pixelsOf(*this), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(rect(), m_picture);
    }

private:
    QImage m_picture{1, 1, QImage::Format_RGB32};
};

class GpuScreen final : public QOpenGLWidget, public Screen {
public:
    using QOpenGLWidget::QOpenGLWidget;

    QWidget& widget() override { return *this; }

    Fence present(RenderThread::Drawn drawn) override
    {
        if (!isValid())
            return nullptr;
        m_picture = drawn.shared;
        makeCurrent();
        const Fence released = takeOver(m_picture);
        doneCurrent();
        update();
        return released;
    }

    QImage picture() override { return grabFramebuffer().convertToFormat(QImage::Format_RGB32); }

protected:
    void paintGL() override
    {
        if (const QSize pixels = pixelsOf(*this); m_picture.renderbuffer != 0)
            showPicture(m_picture, defaultFramebufferObject(), {pixels.width(), pixels.height()});
    }

private:
    SharedPicture m_picture;
};

} // namespace

Screen* makeScreen(RenderThread::Delivery delivery, QWidget* parent)
{
    if (delivery == RenderThread::Delivery::Pixels)
        return new PixelScreen(parent);
    return new GpuScreen(parent);
}

} // namespace tessera::ui
