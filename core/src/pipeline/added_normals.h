#pragma once

#include "pipeline/stage.h"

namespace tessera::inline pipeline {

/// A stage that gives normals to the meshes without any, if the destination or a bake needs them.
void addNeededNormals(const Plan& plan, Work& work, const JobControl& job);

/// A stage that takes out what only the earlier ones needed: normals for the bake, and the polygons and creases that
/// the scheme does not keep.
void removeWorkingData(const Plan& plan, Work& work, const JobControl& job);

} // namespace tessera::inline pipeline
