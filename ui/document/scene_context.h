#pragma once

#include "document/image_file.h"
#include "document/painting/chart.h"
#include "scene/scene.h"

namespace tessera::ui {

/// Hands scenes the few things that they need Qt for.
inline SceneContext makeSceneContext(const JobContext& jobContext)
{
    return {jobContext, builtInChart, [](Image image) { return encodePng(wrapOpaque(image)); }};
}

} // namespace tessera::ui
