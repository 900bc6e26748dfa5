#pragma once

#include <QtGlobal>

namespace tessera::ui {

enum class Theme { System, Light, Dark };

/// For the whole application. With System, call it again when the desktop's colours change.
void applyTheme(Theme theme);

} // namespace tessera::ui
