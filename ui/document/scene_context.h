#pragma once

#include "document/painting/chart.h"
#include "scene/scene.h"

namespace tessera::ui {

/// Hands scenes the chart, which needs Qt for its lettering.
inline SceneContext makeSceneContext(const JobContext& jobContext)
{
    return {jobContext, builtInChart};
}

} // namespace tessera::ui
