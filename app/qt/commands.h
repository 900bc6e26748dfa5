#pragma once

#include "document/model_file.h"
#include "document/opening.h"
#include "scene_flags.h"

namespace tessera::app {

// Each is a Command.
bool runWindow(const Words& words, Report& report);
bool runView(const Words& words, Report& report);
bool runRender(const Words& words, Report& report);
bool runSphere(const Words& words, Report& report);
bool runPlanet(const Words& words, Report& report);

inline const Loaders withPictures = {ui::loadModel, ui::loadImageFor};

} // namespace tessera::app
