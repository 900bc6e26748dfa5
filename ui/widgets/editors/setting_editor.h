#pragma once

#include "widgets/editors/editor.h"

namespace tessera::ui {

/// The main control is named as the setting is; a slider gets "-slider" added, and a pair's second box "-second".
SettingEditor makeEditor(const Setting& setting, const EditorSink& sink);

} // namespace tessera::ui
