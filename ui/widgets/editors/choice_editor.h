#pragma once

#include "widgets/editors/editor.h"

namespace tessera::ui {

/// A list that drops down, with any thumbnails, or a button for each choice.
SettingEditor makeChoiceEditor(const Setting& setting, const EditorSink& sink);

} // namespace tessera::ui
