#pragma once

#include <tessera/job.h>
#include <tessera/mesh.h>

#include <optional>

namespace tessera::inline subdivision {

/// Flips edges inside facets until they are Delaunay, since a sliver beside a hole folds over when that becomes round.
/// `facets` has a number for each triangle, or UINT32_MAX to leave it alone. An edge stays if flipping it would move
/// a texture or change how the mesh bends. Returns nothing if no edge was flipped.
std::optional<Mesh> withDelaunayFacets(const Mesh& mesh, std::span<const std::uint32_t> facets, const JobControl& job);

} // namespace tessera::inline subdivision
