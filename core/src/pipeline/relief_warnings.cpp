#include "pipeline/relief_warnings.h"

#include "model/solid.h"
#include "subdivide/relief/displacement.h"

#include <fmt/format.h>

namespace tessera {

void warnOfRelief(const Model& input, const SubdivideOptions& options, RefineReport& report, const JobControl& job)
{
    const Displacement& displacement = *options.displacement;
    const Solid solid = sumSolid(input, glm::dmat4(1), job).solid();
    if (solid.isClosed && solid.volume < 0) {
        report.warnings.push_back(
            Diagnostic(DiagnosticCode::Relief,
                       "The model is inside out, so the relief may go inwards. Convert it first, at level 0.")
                .withAdvice("{} turns it.", {OptionId::FlipWinding}));
    } else if (displacement.keepsBase && !report.keptBase) {
        const bool isRounded = options.scheme != Scheme::Linear && !options.creaseAngle;
        const Diagnostic noBase(
            DiagnosticCode::Relief,
            "The surface has no flat base at its lowest point, so the relief is only kept from going below that.");
        report.warnings.push_back(isRounded ? noBase.withAdvice("If the scheme has rounded one, give {}, such as 30.",
                                                                {OptionId::CreaseAngle})
                                            : noBase);
    }
    const glm::dvec2 range = rangeOf(displacement.map);
    const double furthest = std::max(std::abs(range.x - displacement.mid), std::abs(range.y - displacement.mid));
    if (furthest == 0)
        report.warnings.emplace_back(DiagnosticCode::Relief,
                                     fmt::format("The height map is {:.4g} all over, so nothing moves.", range.x));
    else if (const double height = heightOf(displacement, input);
             (!displacement.height && furthest > 2) ||
             (furthest < 0.01 && std::abs(height) * furthest < 1e-4 * glm::length(solid.size)))
        report.warnings.push_back(
            Diagnostic(
                DiagnosticCode::Relief,
                fmt::format("The height map goes from {:.4g} to {:.4g}, and each 1 of it moves the surface by {:.3g}.",
                            range.x, range.y, height))
                .withAdvice("Give {} to suit.", {OptionId::DisplacementHeight}));
}

} // namespace tessera
