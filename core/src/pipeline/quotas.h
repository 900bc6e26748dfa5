#pragma once

#include "subdivide/adaptive/refiner.h"

#include <functional>
#include <optional>

namespace tessera::inline pipeline {

/// Limits on parts of a model, of a kind that only the finished meshes tell, such as a compiler's count of normals.
struct Quotas {
    /// The faces that use up one quota.
    struct Scope {
        /// Rising.
        std::vector<std::size_t> shapes;
        /// Only those of their faces that a morph target moves.
        bool isOfMorphs = false;
    };
    std::vector<Scope> scopes;
    /// Unless an error is asked for, refining ends at this one, though there may be room left.
    double leastError = 0;
    /// For each scope, the share of its quota that a result uses. That has no clips and no images.
    std::function<std::vector<double>(const Model&)> sharesUsed;
};

using SharesUsedBy = std::function<std::vector<double>(const Refiner&)>;

/// Refiner::refine(), but the faces of each scope are held once its quota is full, and the others go on.
ErrorReport::Stop refineWithinQuotas(std::optional<Refiner>& refiner, const BaseFaces& faces, const Refiner::Goal& goal,
                                     std::span<const Quotas::Scope> scopes, const SharesUsedBy& sharesUsedBy,
                                     const JobControl& job);

} // namespace tessera::inline pipeline
