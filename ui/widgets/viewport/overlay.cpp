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
    paintLabel(painter, rect(), Qt::AlignTop, m_flash, 15);
    if (m_annotations.isEmpty())
        paintLabel(painter, rect(), Qt::AlignBottom, m_hint, 12);
}

} // namespace tessera::ui
