#pragma once

#include "widgets/editors/editor.h"

namespace tessera::ui {

/// For Patterns with `itemRanges`: a line with the items, or a box for one number.
SettingEditor makeItemEditor(const Setting& setting, const EditorSink& sink);

/// For Images: the last is the one that is worked on, and choosing another makes that the last.
SettingEditor makeImageListEditor(const Setting& setting, const EditorSink& sink);

} // namespace tessera::ui
