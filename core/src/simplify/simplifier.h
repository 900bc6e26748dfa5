#pragma once

#include <tessera/simplify.h>

namespace tessera::inline simplifying {

/// simplify() for a model that is valid. `copies` says for each shape how often its triangles count against a budget.
/// Vertices at the `pinned` positions stay.
/// The first attempt at an error aims at `firstShare` of it.
Simplification simplifyValid(const Model& model, const SimplifyOptions& options, std::span<const std::uint64_t> copies,
                             const JobControl& job, std::span<const glm::vec3> pinned = {}, double firstShare = 0.92);

} // namespace tessera::inline simplifying
