#pragma once

#include "frame/color.h"

#include <QColor>
#include <QString>

namespace tessera::ui {

inline QString toQt(const std::string& text)
{
    return QString::fromStdString(text);
}

inline QColor toQt(const Color& color, int alpha = 255)
{
    return {color.r, color.g, color.b, alpha};
}

/// For tooltips, which would otherwise take a user's text for markup.
inline QString plainToolTip(const QString& text)
{
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

} // namespace tessera::ui
