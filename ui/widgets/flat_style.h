#pragma once

#include <QProxyStyle>

namespace tessera::ui {

/// Fusion's metrics and behaviour, drawn flat in the palette's colours. It is no style sheet, since controls under one
/// do not follow a change of palette. A button whose property "primary" is true has the accent colour.
class FlatStyle final : public QProxyStyle {
public:
    FlatStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override;
    QIcon standardIcon(StandardPixmap standard, const QStyleOption* option, const QWidget* widget) const override;
    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override;

private:
    void drawSlider(const QStyleOptionComplex& option, QPainter& painter, const QWidget* widget) const;
};

/// It points down, turned clockwise by so many degrees.
void drawChevron(QPainter& painter, const QPointF& centre, double degrees, const QColor& color, double size = 3.5);

} // namespace tessera::ui
