#pragma once

#include "widgets/editors/editor.h"

namespace tessera::ui {

/// The largest is edited as a number is, and the others are typed below it, in the control "NAME-others".
SettingEditor makeCountsEditor(const Setting& setting, const EditorSink& sink);

/// A line that takes one pattern.
SettingEditor makePatternEditor(const Setting& setting, const EditorSink& sink);

SettingEditor makeTickListEditor(const Setting& setting, const EditorSink& sink);

/// A labelled box for each of Setting::choiceRows, named "NAME-0" and so on. Without any, it takes no room.
SettingEditor makeChoiceListEditor(const Setting& setting, const EditorSink& sink);

/// A labelled number editor for each of Setting::weightRows, named "NAME-0" and so on.
SettingEditor makeWeightListEditor(const Setting& setting, const EditorSink& sink);

} // namespace tessera::ui
