#pragma once

#include "widgets/setting_editor.h"

namespace tessera::ui {

SettingEditor makeNumberEditor(const Setting& setting, const EditorSink& sink);
SettingEditor makePairEditor(const Setting& setting, const EditorSink& sink);

} // namespace tessera::ui
