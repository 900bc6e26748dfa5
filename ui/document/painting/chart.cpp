// Letters are strokes rather than text, so that the charts are the same on every machine and need no fonts.

#include "document/painting/chart.h"

#include "document/qt_image.h"

#include <QPainter>
#include <QPainterPath>

#include <numbers>

namespace tessera::ui {
namespace {

constexpr QColor paper(0xfb, 0xf6, 0xe9);
constexpr QColor ink(0x22, 0x2e, 0x47);
constexpr QColor coral(0xee, 0x5d, 0x46);
constexpr QColor gold(0xf6, 0xbb, 0x3c);
constexpr QColor teal(0x22, 0xab, 0x9b);
constexpr QColor violet(0x86, 0x66, 0xcf);
constexpr std::array accents = {coral, gold, teal, violet};

QPen pen(QColor color, double width, int alpha = 255)
{
    color.setAlpha(alpha);
    return {color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

QColor tint(const QColor& color, float strength)
{
    return QColor::fromRgbF(std::lerp(paper.redF(), color.redF(), strength),
                            std::lerp(paper.greenF(), color.greenF(), strength),
                            std::lerp(paper.blueF(), color.blueF(), strength));
}

/// A disc of radius 10 with an arrow and the word UP, whose P gives mirroring away.
void paintUpMark(QPainter& painter, double scale)
{
    painter.save();
    painter.scale(scale, scale);
    painter.setPen(pen(paper, 0.7));
    painter.setBrush(ink);
    painter.drawEllipse(QPointF(), 10, 10);
    painter.setPen(pen(gold, 0.8));
    painter.setBrush(gold);
    painter.drawPolygon(QPolygonF({{0, -7.6}, {3.8, -2.9}, {-3.8, -2.9}}));

    QPainterPath word({-4.9, -0.2});
    word.arcTo(-4.9, 1.6, 3.9, 3.9, 180, 180);
    word.lineTo(-1, -0.2);
    word.moveTo(1.5, 5.5);
    word.lineTo(1.5, -0.2);
    word.arcTo(1.7, -0.2, 3.4, 3.4, 90, -180);
    word.lineTo(1.5, 3.2);
    painter.strokePath(word, pen(paper, 1.15));
    painter.restore();
}

/// In units of which the chart is 60 a side, so that at the default size the lines are 5° apart.
void paintSquare(QPainter& painter)
{
    const QPointF quadrants[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (std::size_t k = 0; k < 4; ++k)
        painter.fillRect(QRectF(QPointF(), quadrants[k] * 30).normalized(), tint(accents[k], 0.22F));
    painter.setPen(Qt::NoPen);
    for (int ring = 5; ring >= 3; --ring) {
        for (std::size_t k = 0; k < 4; ++k) {
            painter.setBrush(tint(accents[k], 1.0F - 0.25F * float(ring - 3)));
            painter.drawPie(QRectF(-5.0 * ring, -5.0 * ring, 10.0 * ring, 10.0 * ring), 16 * 90 * (1 - int(k)),
                            16 * 90);
        }
    }
    for (int line = -25; line <= 25; line += 5) {
        painter.setPen(line == 0 ? pen(ink, 0.3) : pen(ink, 0.14, 130));
        painter.drawLine(line, -30, line, 30);
        painter.drawLine(-30, line, 30, line);
    }
    painter.setPen(pen(ink, 0.3));
    painter.setBrush(Qt::NoBrush);
    for (int radius = 15; radius <= 25; radius += 5)
        painter.drawEllipse(QPointF(), radius, radius);
    for (std::size_t k = 0; k < 4; ++k) {
        painter.setBrush(accents[k]);
        painter.drawEllipse(quadrants[k] * 25, 3, 3);
    }
    painter.setPen(QPen(ink, 1.4));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(-30, -30, 60, 60);
    paintUpMark(painter, 1);
}

/// A circle on the sphere as it lies on the map.
QPolygonF trueCircle(double latitude, double longitude, double radius)
{
    const glm::dmat3 frame = decalFrame({.latitude = latitude});
    QPolygonF outline;
    for (int step = 0; step < 72; ++step) {
        const double turn = step * std::numbers::pi / 36;
        const glm::dvec3 point = frame * glm::dvec3(std::cos(turn), std::sin(turn), 1 / std::tan(glm::radians(radius)));
        outline << QPointF(longitude + glm::degrees(std::atan2(point.x, point.z)),
                           -glm::degrees(std::asin(point.y / glm::length(point))));
    }
    return outline;
}

/// In degrees east and south.
void paintWorld(QPainter& painter)
{
    const auto accentAt = [](int longitude) { return accents[std::size_t((longitude + 405) / 90 + 2) % 4]; };
    for (int west = -180; west < 180; west += 15) {
        for (int top = -90; top < 90; top += 15) {
            const bool dark = (west + top) % 30 == 0;
            const QColor cap = top < 0 ? coral : ink;
            painter.fillRect(west, top, 15, 15,
                             top == -90 || top == 75 ? cap : tint(accentAt(west), dark ? 0.42F : 0.2F));
        }
    }
    for (int line = -180; line <= 180; line += 15) {
        painter.setPen(line == 0 ? pen(ink, 0.5) : pen(ink, 0.22, 130));
        painter.drawLine(line, -75, line, 75);
        if (std::abs(line) < 90)
            painter.drawLine(-180, line, 180, line);
    }
    painter.setPen(pen(ink, 0.35));
    for (int longitude = -180; longitude <= 180; longitude += 30) {
        painter.setBrush(accentAt(longitude));
        for (int latitude = -60; latitude <= 60; latitude += 30)
            painter.drawPolygon(trueCircle(latitude, longitude, 5));
    }
    paintUpMark(painter, 1.5);
}

ImageRef paint(const QSize& size, double unitsWide, void (*paintChart)(QPainter&))
{
    QImage image(size, QImage::Format_RGB32);
    image.fill(paper);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(size.width() / 2.0, size.height() / 2.0);
    painter.scale(size.width() / unitsWide, size.width() / unitsWide);
    paintChart(painter);
    painter.end();
    return asTexture(image);
}

} // namespace

ImageRef builtInChart(SphereMapping mapping)
{
    if (mapping == SphereMapping::Equirectangular) {
        static const ImageRef world = paint({3072, 1536}, 360, paintWorld);
        return world;
    }
    static const ImageRef square = paint({1024, 1024}, 60, paintSquare);
    return square;
}

} // namespace tessera::ui
