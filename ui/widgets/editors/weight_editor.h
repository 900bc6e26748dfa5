#pragma once

#include "widgets/editors/editor.h"

namespace tessera::ui {

/// A labelled number editor for each of Setting::weightRows, named "NAME-0" and so on.
SettingEditor makeWeightListEditor(const Setting& setting, const EditorSink& sink);

} // namespace tessera::ui
