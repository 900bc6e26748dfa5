#include "widgets/viewport/overlay.h"

#include "document/painting/annotation_painter.h"

namespace tessera::ui {
namespace {

void paintLabel(QPainter& painter, const QRect& area, Qt::Alignment edge, const QString& text, int pixelSize)
{
    if (text.isEmpty())
        return;
    QFont font = painter.font();
    font.setPixelSize(pixelSize);
    painter.setFont(font);
    const int flags = Qt::AlignHCenter | Qt::TextWordWrap;
    const QRect bounds = painter.boundingRect(area.adjusted(26, 19, -26, -19), flags | int(edge), text);
    paintPlate(painter, bounds.adjusted(-14, -7, 14, 7), onDark);
    painter.setPen(onDark.text);
    painter.drawText(bounds, flags, text);
}

void paintAxes(QPainter& painter, const QPointF& centre, const glm::dmat3& toView)
{
    constexpr double length = 24;
    constexpr std::array<QRgb, 3> colors = {0xf0625d, 0x7cc45a, 0x5a9cf0};
    painter.save();
    QFont font = painter.font();
    font.setPixelSize(10);
    font.setBold(true);
    painter.setFont(font);
    std::array axes = {0, 1, 2};
    std::ranges::sort(axes, {}, [&](int axis) { return toView[axis].z; });
    for (const int axis : axes) {
        const QPointF tip = centre + length * QPointF(toView[axis].x, -toView[axis].y);
        painter.setPen(QPen(QColor(colors[axis]), 2));
        painter.setBrush(QColor(colors[axis]));
        painter.drawLine(centre, tip);
        painter.drawEllipse(tip, 6.5, 6.5);
        painter.setPen(QColor(0x14161b));
        painter.drawText(QRectF(tip - QPointF(8, 8), QSizeF(16, 16)), Qt::AlignCenter, QChar('X' + axis));
    }
    painter.restore();
}

} // namespace

Overlay::Overlay(QWidget* viewport) : QWidget(viewport)
{
    setAttribute(Qt::WA_TransparentForMouseEvents);
    m_flashTimer.setSingleShot(true);
    connect(&m_flashTimer, &QTimer::timeout, this, [this] {
        m_flash.clear();
        update();
    });
}

void Overlay::setAnnotations(const Annotations& annotations)
{
    if (annotations != m_annotations) {
        m_annotations = annotations;
        update();
    }
}

void Overlay::setAxes(const std::optional<glm::dmat3>& toView)
{
    if (std::exchange(m_axes, toView) != toView)
        update();
}

void Overlay::setScale(double scale)
{
    m_scale = scale;
    update();
}

void Overlay::flash(const QString& text)
{
    m_flash = text;
    m_hint.clear();
    m_flashTimer.start(2500);
    update();
}

void Overlay::setHint(const QString& text)
{
    m_hint = text;
    update();
}

void Overlay::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(m_scale, m_scale);
    paintAnnotations(painter, QSizeF(size()) / m_scale, m_annotations);
    painter.resetTransform();
    // A presentation has only the picture.
    if (m_axes && m_scale == 1)
        paintAxes(painter, QPointF(width() - 42, 42), *m_axes);
    paintLabel(painter, rect(), Qt::AlignTop, m_flash, 15);
    if (m_annotations.isEmpty())
        paintLabel(painter, rect(), Qt::AlignBottom, m_hint, 12);
}

} // namespace tessera::ui
