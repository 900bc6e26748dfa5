#pragma once

#include "formats/format_table.h"
#include "pipeline/engine_target.h"
#include "subdivide/options.h"

namespace tessera::inline pipeline {

/// What a job's options come to for its input and its destination. Every stage reads it, and none changes it.
struct Plan {
    /// Both must outlive it. Throws OptionError for whatever can be refused before the slow work.
    Plan(const Model& model, const RefineOptions& given);
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    /// Throws LimitError if the result could not be written to the destination.
    void requireRoomInDestination() const;
    /// The input's triangles, as a budget counts them.
    [[nodiscard]] std::uint64_t trianglesCounted() const;

    const Model& input;
    const RefineOptions& options;
    const FormatRow& format;
    const EngineTarget target;
    /// That of the options, but with no level if they follow an error.
    SubdivideOptions subdivision;
    /// The bake that the format can hold, if any, and why it differs from what was asked for.
    std::optional<OcclusionOptions> occlusion;
    Diagnostics occlusionWarnings;
    /// In place of that, if it goes into baked maps.
    std::optional<OcclusionOptions> occlusionOfMaps;
    /// For each shape: how often its triangles count against a budget, which is for what the file will hold.
    std::vector<std::uint64_t> copies;
};

/// Whether RefineOptions::choosesError applies.
bool choosesError(const RefineOptions& options);

const FormatRow& destinationRow(const Model& model, const RefineOptions& options);

} // namespace tessera::inline pipeline
