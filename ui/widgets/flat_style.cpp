#include "widgets/flat_style.h"

#include "widgets/icons.h"

#include <QAbstractButton>
#include <QPainter>
#include <QStyleOption>

namespace tessera::ui {
namespace {

QColor blended(const QColor& from, const QColor& to, float share)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

void drawRounded(QPainter& painter, const QRectF& rect, const QColor& fill, const QColor& border, double radius = 4)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

bool hasFocusFromKeys(const QStyleOption& option)
{
    return option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

QColor borderOf(const QStyleOption& option, bool isFocused)
{
    const QPalette& colors = option.palette;
    return isFocused ? colors.highlight().color()
                     : blended(colors.window().color(), colors.mid().color(),
                               option.state.testFlag(QStyle::State_Enabled) ? 1 : 0.5F);
}

bool isAccented(const QStyleOption& option, const QWidget* widget)
{
    return option.state.testFlag(QStyle::State_Enabled) &&
           (option.state.testFlag(QStyle::State_On) || (widget && widget->property("primary").toBool()));
}

void drawButton(QPainter& painter, const QStyleOption& option, const QColor& color, const QColor& border)
{
    const float shade = option.state.testFlag(QStyle::State_Sunken)                               ? 0.16F
                        : option.state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled) ? 0.07F
                                                                                                  : 0;
    drawRounded(painter, option.rect, blended(color, option.palette.text().color(), shade),
                hasFocusFromKeys(option) ? option.palette.text().color() : border);
}

void drawField(QPainter& painter, const QStyleOption& option)
{
    drawRounded(painter, option.rect, option.palette.base().color(),
                borderOf(option, option.state.testFlag(QStyle::State_HasFocus)));
}

void drawCheckBox(QPainter& painter, const QStyleOption& option)
{
    const bool isOn = option.state.testFlag(QStyle::State_On);
    const QColor accent = option.palette.highlight().color();
    drawRounded(painter, option.rect, isOn ? accent : option.palette.base().color(),
                isOn ? accent : blended(borderOf(option, false), option.palette.text().color(), 0.25F), 3);
    if (!isOn)
        return;
    const QRectF box = option.rect;
    const auto at = [&](double x, double y) { return box.topLeft() + QPointF(x * box.width(), y * box.height()); };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF({at(0.25, 0.52), at(0.43, 0.7), at(0.76, 0.32)}));
    painter.restore();
}

} // namespace

void drawChevron(QPainter& painter, const QPointF& centre, double degrees, const QColor& color, double size)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    painter.rotate(degrees);
    painter.setPen(QPen(color, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF({{-size, -size / 2}, {0, size / 2}, {size, -size / 2}}));
    painter.restore();
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    const QPalette& colors = option->palette;
    const QColor accent = colors.highlight().color();
    const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
    switch (element) {
    case PE_PanelButtonCommand:
        return isAccented(*option, widget)
                   ? drawButton(*painter, *option, accent, accent)
                   : drawButton(*painter, *option, colors.button().color(), borderOf(*option, false));
    case PE_PanelButtonTool:
        if (option->state.testFlag(State_On))
            return drawButton(*painter, *option, blended(colors.window().color(), accent, 0.25F),
                              blended(colors.window().color(), accent, 0.6F));
        return option->state.testFlag(State_AutoRaise)
                   ? drawButton(*painter, *option, colors.window().color(), Qt::transparent)
                   : drawButton(*painter, *option, colors.button().color(), borderOf(*option, false));
    case PE_PanelLineEdit:
        // Within a spin box it has no frame of its own.
        return frame && frame->lineWidth > 0 ? drawField(*painter, *option) : void();
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
        return drawCheckBox(*painter, *option);
    case PE_IndicatorDockWidgetResizeHandle:
        return;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const QRect& rect = option->rect;
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    if (element == CE_ToolBar || element == CE_MenuBarEmptyArea) {
        painter->fillRect(rect, option->palette.window());
        if (element == CE_ToolBar)
            painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, option->palette.mid());
    } else if (const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
               item && element == CE_MenuBarItem) {
        painter->fillRect(rect, option->palette.window());
        if (option->state.testFlag(State_Selected))
            drawRounded(*painter, rect,
                        blended(option->palette.window().color(), option->palette.text().color(), 0.12F),
                        Qt::transparent);
        drawItemText(painter, rect, Qt::AlignCenter | Qt::TextShowMnemonic, option->palette, true, item->text,
                     QPalette::WindowText);
    } else if (const auto* dock = qstyleoption_cast<const QStyleOptionDockWidget*>(option);
               dock && element == CE_DockWidgetTitle) {
        drawItemText(painter, rect.adjusted(10, 0, 0, 0), Qt::AlignVCenter, option->palette, true, dock->title,
                     QPalette::WindowText);
    } else if (const auto* list = qstyleoption_cast<const QStyleOptionComboBox*>(option);
               list && element == CE_ComboBoxLabel) {
        QStyleOptionComboBox elided = *list;
        const int room = subControlRect(CC_ComboBox, list, SC_ComboBoxEditField, widget).width() -
                         (list->currentIcon.isNull() ? 0 : list->iconSize.width() + 4);
        elided.currentText = list->fontMetrics.elidedText(list->currentText, Qt::ElideRight, room);
        QProxyStyle::drawControl(element, &elided, painter, widget);
    } else if (button && element == CE_PushButtonLabel && isAccented(*option, widget)) {
        QStyleOptionButton onAccent = *button;
        onAccent.palette.setBrush(QPalette::ButtonText, option->palette.highlightedText());
        QProxyStyle::drawControl(element, &onAccent, painter, widget);
    } else {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawSlider(const QStyleOptionComplex& option, QPainter& painter, const QWidget* widget) const
{
    const QPointF handle = QRectF(subControlRect(CC_Slider, &option, SC_SliderHandle, widget)).center();
    const QColor accent = option.palette.highlight().color();
    QRectF groove(option.rect.left() + 2, handle.y() - 2, option.rect.width() - 4, 4);
    drawRounded(painter, groove, borderOf(option, false), borderOf(option, false), 2);
    groove.setRight(handle.x());
    drawRounded(painter, groove, accent, accent, 2);
    drawRounded(painter, QRectF(handle - QPointF(6.5, 6.5), QSizeF(13, 13)), accent,
                hasFocusFromKeys(option) ? option.palette.text().color() : option.palette.window().color(), 6);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const
{
    const auto centreOf = [&](SubControl part) {
        return QRectF(subControlRect(control, option, part, widget)).center();
    };
    const QColor faint = blended(option->palette.window().color(), option->palette.text().color(), 0.65F);
    if (const auto* box = qstyleoption_cast<const QStyleOptionSpinBox*>(option)) {
        drawField(*painter, *option);
        if (box->buttonSymbols != QAbstractSpinBox::NoButtons) {
            drawChevron(*painter, centreOf(SC_SpinBoxUp) + QPointF(-1, 1), 180, faint, 2.5);
            drawChevron(*painter, centreOf(SC_SpinBoxDown) + QPointF(-1, -1), 0, faint, 2.5);
        }
    } else if (control == CC_ComboBox) {
        drawButton(*painter, *option, option->palette.button().color(), borderOf(*option, false));
        drawChevron(*painter, centreOf(SC_ComboBoxArrow) - QPointF(1, 0), 0, faint);
    } else if (control == CC_Slider) {
        drawSlider(*option, *painter, widget);
    } else if (control == CC_ScrollBar) {
        painter->fillRect(option->rect, option->palette.window());
        if (const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option); bar && bar->maximum > bar->minimum)
            drawRounded(*painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2),
                        option->state.testFlag(State_MouseOver) ? faint : option->palette.mid().color(),
                        Qt::transparent, 3);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QIcon FlatStyle::standardIcon(StandardPixmap standard, const QStyleOption* option, const QWidget* widget) const
{
    return standard == SP_TitleBarCloseButton    ? icon("close")
           : standard == SP_TitleBarNormalButton ? icon("float")
                                                 : QProxyStyle::standardIcon(standard, option, widget);
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    if (metric == PM_DockWidgetTitleMargin)
        return 4;
    return metric == PM_ScrollBarExtent             ? 11
           : metric == PM_DockWidgetSeparatorExtent ? 3
                                                    : QProxyStyle::pixelMetric(metric, option, widget);
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* data) const
{
    if (hint == SH_Slider_AbsoluteSetButtons)
        return Qt::LeftButton;
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText)
        return 0;
    return QProxyStyle::styleHint(hint, option, widget, data);
}

} // namespace tessera::ui
