#pragma once

#include "widgets/docks/docks.h"

class QLineEdit;

namespace tessera::ui {

/// A box that lists the scene's settings whose label, name or help has the text, and goes to the one that is chosen.
/// `found` is then told of it.
QLineEdit* makeSettingFinder(const Document& document, Docks& docks, const std::function<void(const Setting&)>& found);

} // namespace tessera::ui
