#pragma once

#include "widgets/editors/editor.h"

class QSlider;

namespace tessera::ui {

SettingEditor makeNumberEditor(const Setting& setting, const EditorSink& sink);
/// For a pair or a triple.
SettingEditor makeVectorEditor(const Setting& setting, const EditorSink& sink);

/// Makes a click on the groove go straight there.
void jumpOnClick(QSlider& slider);

} // namespace tessera::ui
