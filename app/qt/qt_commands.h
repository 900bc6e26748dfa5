#pragma once

#include "command.h"

namespace tessera::app {

// Each is a Command.
bool runWindow(const Words& words, Report& report);
bool runView(const Words& words, Report& report);
bool runRender(const Words& words, Report& report);

} // namespace tessera::app
