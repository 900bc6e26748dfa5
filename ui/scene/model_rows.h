#pragma once

#include "scene/settings.h"

// The rows of the scenes that take a model.

namespace tessera::ui {

/// Its file, of which `file` has the label, the help and the rules, and its animations. Those have the same rules, and
/// then `onNewAnimation`.
void addModelSettings(SettingTable& table, Setting file, const Rule& onNewAnimation = {});

/// How it is read.
void addReadingSettings(SettingTable& table);

} // namespace tessera::ui
