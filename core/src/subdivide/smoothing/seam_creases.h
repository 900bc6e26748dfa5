#pragma once

#include "subdivide/prepared_model.h"

namespace tessera::inline subdivision {

/// Smoothing pulls a seam towards its side with the larger faces, and the texture there with it. This gives such a seam
/// of a textured mesh just the sharpness that holds it in place, if it is a ring or runs from border to border. A
/// crease that ends or branches would leave a thorn.
void creaseSlidingSeams(PreparedModel& prepared, const SubdivideOptions& options, const JobControl& job);

} // namespace tessera::inline subdivision
