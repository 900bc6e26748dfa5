#pragma once

#include <tessera/compare.h>
#include <tessera/subdivide.h>

namespace tessera {

struct SimplifyOptions {
    /// The most triangles in all. Without it, `share` or `maxError`, half of those that can go do so.
    std::optional<std::uint64_t> budget;
    /// In place of a budget: this share of the input's triangles.
    std::optional<double> share;
    /// Remove as many triangles as keep the result this near the input, at rest, through the clips and at each morph
    /// target. With a budget too, whichever comes first ends it.
    std::optional<double> maxError;
    /// Go by error quadrics alone, which is several times quicker and leaves a larger error.
    bool isFast = false;
    /// Leave the vertices of open borders where they are.
    bool locksBorders = false;
    /// The parts to simplify, as chooseParts() takes them. A vertex that one shares with another part stays.
    std::vector<std::string> only;
    std::vector<std::string> except;
    /// With false, and without `maxError`, no error is reported. Through many clips, that takes longer than the rest.
    bool measuresError = true;

    bool operator==(const SimplifyOptions&) const = default;
};

struct SimplifyReport {
    /// From the input, as Comparison::posed.
    std::optional<Distance> error;
    /// Budget, MaxError, or Blocked if no more triangles can go. From refine() it may be EngineLimits too.
    ErrorReport::Stop stop = ErrorReport::Stop::Budget;
};

struct Simplification {
    Model model;
    SimplifyReport report;
};

/// Removes triangles, and keeps skins, morph targets, clips, materials and every attribute. Seams and the borders
/// between parts stay closed. Every part keeps a triangle, and polygons and creases are lost. Throws OptionError if the
/// model or the options are not valid, or if the triangles that must stay use up the budget.
[[nodiscard]] Simplification simplify(const Model& model, const SimplifyOptions& options = {},
                                      const JobControl& job = {});

} // namespace tessera
