#pragma once

#include <tessera/lod_chain.h>

namespace tessera::app {

/// What has become of one model.
struct ModelOutcome {
    std::shared_ptr<const LodChain> made;
    /// For each level that was refined: how far it is from the input.
    std::vector<double> deviations;
    /// A report for each level, one for all, or none.
    std::vector<WriteReport> written;

    /// Of a level's own files, or else of its model.
    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> trianglesAndVertices(std::size_t level) const;
    /// The length that says how far a level has moved.
    [[nodiscard]] double distanceOf(std::size_t level) const;
};

} // namespace tessera::app
