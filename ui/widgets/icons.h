#pragma once

#include "frame/glyph.h"

#include <QIcon>

namespace tessera::ui {

/// An icon drawn by code in the palette's text colour, so that it is sharp at any scale and suits any theme.
/// Scenes go by their names, and "tessera" is the application's own. An unknown name gives a null icon.
QIcon icon(const std::string& name);
QIcon icon(const Glyph& glyph);

} // namespace tessera::ui
