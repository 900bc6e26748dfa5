#pragma once

#include <tessera/model.h>

namespace tessera::test {

/// A coarse, rigged figure in one closed skin, with two clips, a morph target and a UV seam.
Model blockFigure();

} // namespace tessera::test
