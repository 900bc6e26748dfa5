#include "document/painting/plot_painter.h"

#include "document/qt_types.h"

namespace tessera::ui {
namespace {

/// The series' colours are chosen for a dark plate.
QColor colorOf(const Plot::Series& series, const AnnotationColors& colors)
{
    const QColor color = toQt(series.color, series.marked ? 255 : 190);
    return colors.plate == onDark.plate ? color : color.darker(color.saturation() == 0 ? 600 : 140);
}

QPen penFor(const Plot::Series& series, const AnnotationColors& colors)
{
    constexpr Qt::PenStyle styles[] = {Qt::SolidLine, Qt::DotLine, Qt::DashLine};
    return {colorOf(series, colors), series.marked ? 2.2 : 1.1, styles[series.dashes]};
}

QString decadeText(int decade)
{
    return std::abs(decade) <= 3 ? QString::number(std::pow(10, decade)) : QString("1e%1").arg(decade);
}

/// Returns the width that it took, at the right of `area`.
double paintKey(QPainter& painter, const QRectF& area, const Plot& plot, const AnnotationColors& colors)
{
    const double line = std::min(area.height() / double(plot.series.size() + 1), 26.0);
    QFont font = painter.font();
    font.setPixelSize(std::clamp(int(line - 2), 6, 12));
    painter.setFont(font);
    double width = 0;
    for (const Plot::Series& series : plot.series)
        width = std::max(width, QFontMetricsF(font).horizontalAdvance(toQt(series.label + series.figure)) + 44);

    QRectF row(area.right() - width, area.top(), width, line);
    painter.setPen(colors.dimText);
    painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, toQt(plot.keyTitle));
    for (const Plot::Series& series : plot.series) {
        row.translate(0, line);
        painter.setPen(penFor(series, colors));
        painter.drawLine(QLineF(row.left(), row.center().y(), row.left() + 22, row.center().y()));
        painter.setPen(series.marked ? colors.text : colors.dimText);
        painter.drawText(row.adjusted(30, 0, 0, 0), Qt::AlignVCenter, toQt(series.label));
        painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, toQt(series.figure));
    }
    return width;
}

} // namespace

void paintPlot(QPainter& painter, const QRectF& area, const Plot& plot, const AnnotationColors& colors)
{
    painter.save();
    paintPlate(painter, area, colors);
    const double keyWidth = paintKey(painter, area.adjusted(0, 6, -12, -6), plot, colors);
    const QRectF axes = area.adjusted(50, 24, -keyWidth - 34, -24);

    glm::dvec2 low(HUGE_VAL);
    glm::dvec2 high(-HUGE_VAL);
    const auto decades = [](const glm::dvec2& point) { return glm::log(point) / std::log(10); };
    for (const Plot::Series& series : plot.series) {
        for (const glm::dvec2& point : series.points) {
            low = glm::min(low, decades(point) - 0.1);
            high = glm::max(high, decades(point) + 0.1);
        }
    }
    const auto place = [&](const glm::dvec2& logarithms) {
        const glm::dvec2 along = (logarithms - low) / (high - low);
        return QPointF(axes.left() + along.x * axes.width(), axes.bottom() - along.y * axes.height());
    };
    const auto rule = [&](const QLineF& line, const QRectF& label, int alignment, int decade) {
        painter.setPen(colors.rule);
        painter.drawLine(line);
        painter.setPen(colors.dimText);
        painter.drawText(label, alignment, decadeText(decade));
    };
    for (int decade = int(std::ceil(low.x)); decade <= high.x; ++decade) {
        const double x = place({decade, 0}).x();
        rule({x, axes.top(), x, axes.bottom()}, {x - 30, axes.bottom() + 3, 60, 16}, Qt::AlignHCenter, decade);
    }
    for (int decade = int(std::ceil(low.y)); decade <= high.y; ++decade) {
        const double y = place({0, decade}).y();
        rule({axes.left(), y, axes.right(), y}, {area.left(), y - 8, 44, 16}, Qt::AlignRight | Qt::AlignVCenter,
             decade);
    }
    painter.setPen(colors.text);
    painter.drawText(area.adjusted(12, 6, 0, 0), toQt(plot.yLabel + " against " + plot.xLabel));

    for (const Plot::Series& series : plot.series) {
        QPolygonF line;
        for (const glm::dvec2& point : series.points)
            line << place(decades(point));
        painter.setPen(penFor(series, colors));
        painter.drawPolyline(line);
    }
    painter.setPen(QPen(colors.text, 1.5));
    for (const Plot::Series& series : plot.series) {
        painter.setBrush(colorOf(series, colors));
        if (series.marked)
            painter.drawEllipse(place(decades(*series.marked)), 4.5, 4.5);
    }
    painter.restore();
}

} // namespace tessera::ui
