#include "widgets/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>

#include <functional>
#include <map>

namespace tessera::ui {
namespace {

/// Draws on a square from −12 to 12, with the pen set.
using Drawing = std::function<void(QPainter&)>;

void fill(QPainter& p, const QPolygonF& shape, double opacity = 1)
{
    QPainterPath path;
    path.addPolygon(shape);
    QColor color = p.pen().color();
    color.setAlphaF(color.alphaF() * float(opacity));
    p.fillPath(path, color);
}

void circle(QPainter& p, double x, double y, double radius)
{
    p.drawEllipse(QPointF(x, y), radius, radius);
}

QPolygonF toPolygon(const Glyph::Points& points)
{
    QPolygonF polygon;
    for (const glm::dvec2& point : points)
        polygon << QPointF(point.x, point.y);
    return polygon;
}

void drawGlyph(QPainter& p, const Glyph& glyph)
{
    for (const Glyph::Ellipse& ellipse : glyph.ellipses)
        p.drawEllipse(QPointF(ellipse.centre.x, ellipse.centre.y), ellipse.radii.x, ellipse.radii.y);
    for (const Glyph::Points& line : glyph.polylines)
        p.drawPolyline(toPolygon(line));
    for (const Glyph::Points& polygon : glyph.filledPolygons)
        fill(p, toPolygon(polygon));
}

void drawGem(QPainter& p, bool shaded)
{
    const QPolygonF rim({{0, -9.5}, {8.2, -4.7}, {8.2, 4.7}, {0, 9.5}, {-8.2, 4.7}, {-8.2, -4.7}});
    const QPolygonF front({rim[0], rim[2], rim[4]});
    if (shaded) {
        fill(p, rim, 0.3);
        fill(p, {{rim[0], rim[1], rim[2]}}, 0.5);
        fill(p, {{rim[2], rim[3], rim[4]}});
    } else {
        p.drawPolygon(front);
    }
    p.drawPolygon(rim);
}

void drawUndo(QPainter& p)
{
    QPainterPath path({-8, -3});
    path.arcTo(-2, -3, 11, 11, 90, -180);
    path.lineTo(-2, 8);
    p.drawPath(path);
    p.drawPolyline(QPolygonF({{-4, -7}, {-8, -3}, {-4, 1}}));
}

void drawLogo(QPainter& p)
{
    const QPointF a(0, -10.5), b(-11.5, 9.5), c(11.5, 9.5);
    const QPointF ab = (a + b) / 2, bc = (b + c) / 2, ca = (c + a) / 2;
    p.setPen(QPen(QColor(0x17, 0x1a, 0x21), 0.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    const auto tile = [&](QRgb color, const QPolygonF& corners) {
        p.setBrush(QColor(color));
        p.drawPolygon(corners);
    };
    tile(0xf6bb3c, {{a, ab, ca}});
    tile(0x3f86d9, {{ab, b, bc}});
    tile(0x22ab9b, {{ab, bc, ca}});
    tile(0xee5d46, {{ca, bc, c}});
    tile(0xfbf6e9, {{(ca + bc) / 2, (bc + c) / 2, (c + ca) / 2}});
}

const std::map<std::string, Drawing> drawings = {
    {"tessera", drawLogo},
    {"wireframe", [](QPainter& p) { drawGem(p, false); }},
    {"flat", [](QPainter& p) { drawGem(p, true); }},
    {"smooth",
     [](QPainter& p) {
         QRadialGradient shade({-3, -3}, 14);
         shade.setColorAt(0.1, Qt::transparent);
         shade.setColorAt(1, p.pen().color());
         p.setBrush(shade);
         circle(p, 0, 0, 9);
     }},
    {"textured",
     [](QPainter& p) {
         p.drawRoundedRect(QRectF(-8, -8, 16, 16), 1.5, 1.5);
         fill(p, QRectF(-8, -8, 8, 8));
         fill(p, QRectF(0, 0, 8, 8));
     }},
    {"adaptive",
     [](QPainter& p) {
         p.drawPolygon(QPolygonF({{0, -9}, {10, 8}, {-10, 8}}));
         p.drawPolygon(QPolygonF({{-5, -0.5}, {5, -0.5}, {0, 8}}));
         fill(p, {{{2.5, 3.75}, {7.5, 3.75}, {5, 8}}});
     }},
    {"finer",
     [](QPainter& p) {
         p.drawLine(-7, 0, 7, 0);
         p.drawLine(0, -7, 0, 7);
     }},
    {"coarser", [](QPainter& p) { p.drawLine(-7, 0, 7, 0); }},
    {"pause",
     [](QPainter& p) {
         fill(p, QRectF(-6, -7, 4, 14));
         fill(p, QRectF(2, -7, 4, 14));
     }},
    {"undo", drawUndo},
    {"redo",
     [](QPainter& p) {
         p.scale(-1, 1);
         drawUndo(p);
     }},
    {"open",
     [](QPainter& p) {
         p.drawPolygon(QPolygonF({{-9, -7}, {-3, -7}, {-1, -4}, {9, -4}, {9, 7}, {-9, 7}}));
     }},
    {"image",
     [](QPainter& p) {
         p.drawRoundedRect(QRectF(-9, -7.5, 18, 15), 1.5, 1.5);
         fill(p, {{{-9, 7}, {-3, -1}, {1, 4}, {4, 1}, {9, 7}}});
         circle(p, 4, -3.2, 0.9);
     }},
    {"save",
     [](QPainter& p) {
         p.drawPolygon(QPolygonF({{-8, -8}, {4, -8}, {8, -4}, {8, 8}, {-8, 8}}));
         fill(p, QRectF(-4, -8, 7, 5));
         p.drawRect(QRectF(-4, 2, 8, 6));
     }},
    {"export",
     [](QPainter& p) {
         p.drawPolyline(QPolygonF({{-8, 2}, {-8, 8}, {8, 8}, {8, 2}}));
         p.drawPolyline(QPolygonF({{-4, -4}, {0, -8}, {4, -4}}));
         p.drawLine(0, -8, 0, 3);
     }},
    {"screenshot",
     [](QPainter& p) {
         p.drawPolygon(QPolygonF({{-9, -4}, {-5, -4}, {-3, -7}, {3, -7}, {5, -4}, {9, -4}, {9, 7}, {-9, 7}}));
         circle(p, 0, 1, 3.2);
     }},
    {"frame",
     [](QPainter& p) {
         circle(p, 0, 0, 3);
         for (int corner = 0; corner < 4; ++corner, p.rotate(90))
             p.drawPolyline(QPolygonF({{-8, -4}, {-8, -8}, {-4, -8}}));
     }},
    {"keys",
     [](QPainter& p) {
         p.drawRoundedRect(QRectF(-10, -6.5, 20, 13), 2, 2);
         p.drawLine(-4, 3, 4, 3);
         for (int x = -6; x <= 6; x += 4)
             fill(p, QRectF(x - 1, -3, 2, 2));
     }},
    {"float", [](QPainter& p) { p.drawRoundedRect(QRectF(-6, -5, 12, 10), 1.5, 1.5); }},
    {"find",
     [](QPainter& p) {
         circle(p, -2, -2, 6);
         p.drawLine(3, 3, 8, 8);
     }},
    {"close",
     [](QPainter& p) {
         p.drawLine(-5, -5, 5, 5);
         p.drawLine(-5, 5, 5, -5);
     }},
};

class DrawnIcon final : public QIconEngine {
public:
    explicit DrawnIcon(Drawing drawing) : m_drawing(std::move(drawing)) {}

    [[nodiscard]] QIconEngine* clone() const override { return new DrawnIcon(m_drawing); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override
    {
        QColor color = QGuiApplication::palette().color(mode == QIcon::Selected ? QPalette::HighlightedText
                                                                                : QPalette::WindowText);
        color.setAlphaF(mode == QIcon::Disabled ? 0.28F : 0.78F);
        const double scale = std::min(rect.width(), rect.height()) / 24.0;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QRectF(rect).center());
        painter->scale(scale, scale);
        painter->setPen(QPen(color, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter->setBrush(Qt::NoBrush);
        m_drawing(*painter);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

private:
    Drawing m_drawing;
};

} // namespace

QIcon icon(const std::string& name)
{
    const auto found = drawings.find(name);
    return found == drawings.end() ? QIcon() : QIcon(new DrawnIcon(found->second));
}

QIcon icon(const Glyph& glyph)
{
    return QIcon(new DrawnIcon([glyph](QPainter& p) { drawGlyph(p, glyph); }));
}

} // namespace tessera::ui
