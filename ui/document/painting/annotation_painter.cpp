#include "document/painting/annotation_painter.h"

#include "document/painting/plot_painter.h"
#include "document/qt_types.h"

namespace tessera::ui {
namespace {

constexpr double margin = 12;
constexpr double padding = 10;

/// One that tells a story is larger, and is wrapped to the picture's width.
void paintCaption(QPainter& painter, const QSizeF& size, const Caption& caption, const AnnotationColors& colors)
{
    painter.save();
    QFont font = painter.font();
    font.setPixelSize(caption.isHeadline ? 19 : font.pixelSize());
    painter.setFont(font);
    const QString text = toQt(caption.detail.empty() ? caption.title : caption.title + "\n" + caption.detail);
    const int flags = Qt::AlignCenter | Qt::TextWordWrap;
    const double share = 2 * std::min(caption.anchor.x, 1 - caption.anchor.x);
    const QRectF room(0, 0, share * size.width() - 2 * padding - 4, size.height());
    QRectF bounds = painter.boundingRect(room, flags, text).adjusted(-padding, -4, padding, 4);
    bounds.moveCenter({caption.anchor.x * size.width(), caption.anchor.y * size.height() - 6 - bounds.height() / 2});
    paintPlate(painter, bounds, colors);
    painter.setPen(colors.text);
    painter.drawText(bounds.adjusted(padding - 1, 0, 1 - padding, 0), flags, text);
    painter.restore();
}

void paintLegend(QPainter& painter, const QSizeF& size, bool atTop, const Legend& legend,
                 const AnnotationColors& colors)
{
    const QFontMetricsF metrics(painter.font());
    const double line = metrics.height();
    const auto count = double(legend.entries.size());
    double cell = 24;
    for (const Legend::Entry& entry : legend.entries)
        cell = std::max(cell, metrics.horizontalAdvance(toQt(entry.label)) + 10);
    cell = std::max(cell, metrics.horizontalAdvance(toQt(legend.title)) / count);
    cell = std::min(cell, (size.width() - 2 * margin - 2 * padding) / count);

    QRectF plate(0, 0, cell * count + 2 * padding, 2 * line + 16 + 1.5 * padding);
    plate.moveTopLeft(atTop ? QPointF((size.width() - plate.width()) / 2, margin)
                            : QPointF(margin, size.height() - margin - plate.height()));
    paintPlate(painter, plate, colors);
    const QRectF bar(plate.left() + padding, plate.top() + 0.75 * padding + line + 4, cell * count, 10);
    painter.setPen(colors.text);
    painter.drawText(bar.adjusted(0, -line - 4, 2, 0), Qt::AlignLeft | Qt::AlignTop, toQt(legend.title));

    QLinearGradient ramp(bar.topLeft(), bar.topRight());
    for (std::size_t index = 0; index < legend.entries.size(); ++index) {
        const Legend::Entry& entry = legend.entries[index];
        const QRectF swatch(bar.left() + cell * double(index), bar.top(), cell, bar.height());
        ramp.setColorAt((double(index) + 0.5) / count, toQt(entry.color));
        painter.fillRect(swatch.adjusted(0, 0, -1, 0), toQt(entry.color));
        painter.drawText(QRectF(swatch.left(), bar.bottom() + 2, cell, line), Qt::AlignCenter, toQt(entry.label));
    }
    if (legend.continuous)
        painter.fillRect(bar, ramp);
}

void paintDivider(QPainter& painter, const QPointF& foot)
{
    const QPointF grip(foot.x(), foot.y() / 2);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 90), 4), QPen(onDark.text, 2)}) {
        painter.setPen(pen);
        painter.drawLine(QPointF(foot.x(), 0), foot);
    }
    painter.setBrush(QColor(14, 16, 22));
    painter.drawEllipse(grip, 13, 13);
    for (const double way : {-1, 1})
        painter.drawPolyline(
            QPolygonF({grip + QPointF(3 * way, -4), grip + QPointF(7 * way, 0), grip + QPointF(3 * way, 4)}));
}

void paintText(QPainter& painter, const QSizeF& size, const Annotations& annotations)
{
    const AnnotationColors& colors = annotations.isOnLight ? onLight : onDark;
    for (const Caption& caption : annotations.captions)
        paintCaption(painter, size, caption, colors);
    if (const std::optional<Plot>& plot = annotations.plot) {
        const QPointF corner(margin, std::max(plot->top * size.height(), margin));
        paintPlot(painter, QRectF(corner, QPointF(size.width() - margin, size.height() - margin)), *plot, colors);
    }
    if (annotations.legend)
        paintLegend(painter, size, !annotations.captions.empty() || annotations.plot, *annotations.legend, colors);
}

} // namespace

void paintPlate(QPainter& painter, const QRectF& rect, const AnnotationColors& colors)
{
    painter.setPen(colors.rule);
    painter.setBrush(colors.plate);
    painter.drawRoundedRect(rect, 7, 7);
}

void paintAnnotations(QPainter& painter, const QSizeF& size, const Annotations& annotations)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    QFont font = painter.font();
    font.setPixelSize(12);
    painter.setFont(font);
    if (annotations.divider)
        paintDivider(painter, {annotations.divider->x * size.width(), annotations.divider->y * size.height()});
    if (annotations.showsText)
        paintText(painter, size, annotations);
    painter.restore();
}

void paintAnnotationsToScale(QPainter& painter, const QSize& pixels, const Annotations& annotations)
{
    const double share = std::min(pixels.width() / 1280.0, pixels.height() / 720.0);
    const double scale = std::max(share, std::min(1.0, 2 * share));
    painter.scale(scale, scale);
    paintAnnotations(painter, QSizeF(pixels) / scale, annotations);
}

} // namespace tessera::ui
