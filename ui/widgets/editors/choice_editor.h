#pragma once

#include "widgets/editors/editor.h"

namespace tessera::ui {

/// A list that drops down, with any thumbnails, or a button for each choice.
SettingEditor makeChoiceEditor(const Setting& setting, const EditorSink& sink);

/// Puts a list of the setting's built-in images before the editor of its file.
SettingEditor withBuiltInImages(const SettingEditor& file, const Setting& setting, const EditorSink& sink);

} // namespace tessera::ui
