#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

namespace tessera::inline models {

struct Retargeted {
    /// For the other model, in the order of the source's clips. One that moves none of its nodes has no channels.
    std::vector<Clip> clips;
    /// The nodes that the clips move, and that the other model lacks.
    std::vector<std::string> unmatched;
};

/// The clips of one valid model, for the nodes of the same names in another. Where a name differs only in its
/// namespace, as "mixamorig1:Hips" does from "mixamorig:Hips", that is the same too. The two may have other units, and
/// other nodes above the skeleton. A morph target goes by its name and its node's. The target gains any
/// node that the source has between two bones to undo an uneven scale, since no key of the bones could do that.
Retargeted retargetClips(const Model& source, Model& target, const JobControl& job);

} // namespace tessera::inline models
