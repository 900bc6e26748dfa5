#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

namespace tessera::inline subdivision {

/// A mesh's influences, limited.
struct LimitedInfluences {
    Buffer<Influence> influences;
    std::size_t width = 0;
    Buffer<std::uint32_t> changed;
};

/// The furthest that limiting moves any vertex, at rest or at any key. `limited` is by shape and primitive.
double poseError(const Model& model, const std::vector<std::vector<LimitedInfluences>>& limited, const JobControl& job);

} // namespace tessera::inline subdivision
