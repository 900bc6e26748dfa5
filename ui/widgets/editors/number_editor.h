#pragma once

#include "widgets/editors/editor.h"

namespace tessera::ui {

SettingEditor makeNumberEditor(const Setting& setting, const EditorSink& sink);
/// For a pair or a triple.
SettingEditor makeVectorEditor(const Setting& setting, const EditorSink& sink);

} // namespace tessera::ui
