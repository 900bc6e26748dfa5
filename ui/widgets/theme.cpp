#include "widgets/theme.h"

#include "widgets/flat_style.h"

#include <QApplication>
#include <QStyleHints>
#include <QToolTip>

namespace tessera::ui {
namespace {

struct ThemeColors {
    QRgb window;
    QRgb base;
    QRgb button;
    QRgb border;
    QRgb text;
    QRgb faintText;
    QRgb accent;
};

constexpr ThemeColors lightColors{0xf2f3f5, 0xffffff, 0xfcfcfd, 0xc6cad1, 0x1d2025, 0x92979f, 0x2769c2};
constexpr ThemeColors darkColors{0x26282d, 0x1b1d21, 0x373a41, 0x484c54, 0xe4e6eb, 0x7c818b, 0x3b7dd1};

QPalette paletteOf(const ThemeColors& colors)
{
    QPalette palette(QColor(colors.button), QColor(colors.window));
    palette.setColor(QPalette::Base, colors.base);
    palette.setColor(QPalette::ToolTipBase, colors.base);
    palette.setColor(QPalette::AlternateBase, colors.window);
    palette.setColor(QPalette::Mid, colors.border);
    palette.setColor(QPalette::Highlight, colors.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(colors.accent).lighter(qGray(colors.window) < 128 ? 140 : 100));
    palette.setColor(QPalette::PlaceholderText, colors.faintText);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, colors.faintText);
    }
    for (const QPalette::ColorRole role : {QPalette::Base, QPalette::Button})
        palette.setColor(QPalette::Disabled, role, colors.window);
    palette.setColor(QPalette::Disabled, QPalette::Highlight, colors.border);
    palette.setColor(QPalette::Disabled, QPalette::Light, colors.window); // or grey text would be etched
    return palette;
}

bool isDesktopDark()
{
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    return QApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
#else
    QApplication::setPalette(QPalette());
    return QApplication::palette().window().color().lightness() < 128;
#endif
}

} // namespace

void applyTheme(Theme theme)
{
    if (!dynamic_cast<FlatStyle*>(QApplication::style()))
        QApplication::setStyle(new FlatStyle);
    const QPalette palette =
        paletteOf((theme == Theme::System ? isDesktopDark() : theme == Theme::Dark) ? darkColors : lightColors);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

} // namespace tessera::ui
