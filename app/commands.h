#pragma once

#include "command.h"

namespace tessera::app {

// Each is a Command.
bool runCompare(const Words& words, Report& report);
bool runInfo(const Words& words, Report& report);
bool runPlanet(const Words& words, Report& report);
bool runSimplify(const Words& words, Report& report);
bool runLod(const Words& words, Report& report);
bool runBake(const Words& words, Report& report);
bool runSphere(const Words& words, Report& report);
bool runSubdivide(const Words& words, Report& report);

/// The commands that need Qt.
struct QtCommands {
    Command window = nullptr;
    Command view = nullptr;
    Command render = nullptr;
};

/// Returns the command that the words ask for, and removes its name from them.
Command takeCommand(Words& words, const QtCommands& ofQt);

} // namespace tessera::app
