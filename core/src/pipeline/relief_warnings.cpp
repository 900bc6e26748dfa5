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
        report.warnings.emplace_back(
            "The model is inside out, so the relief may go inwards. Convert it first, at level 0. "
            "The option flipWinding turns it.");
    } else if (displacement.keepsBase && !report.keptBase) {
        const bool isRounded = options.scheme != Scheme::Linear && !options.creaseAngle;
        report.warnings.push_back(fmt::format(
            "The surface has no flat base at its lowest point, so the relief is only kept from going below that.{}",

            isRounded ? " If the scheme has rounded one, give the option creaseAngle, such as 30." : ""));
    }
    const glm::dvec2 range = rangeOf(displacement.map);
    const double furthest = std::max(std::abs(range.x - displacement.mid), std::abs(range.y - displacement.mid));
    if (furthest == 0)
        report.warnings.push_back(fmt::format("The height map is {:.4g} all over, so nothing moves.", range.x));
    else if (const double height = heightOf(displacement, input);
             (!displacement.height && furthest > 2) ||
             (furthest < 0.01 && std::abs(height) * furthest < 1e-4 * glm::length(solid.size)))
        report.warnings.push_back(fmt::format("The height map goes from {:.4g} to {:.4g}, and each 1 of it moves the "
                                              "surface by {:.3g}. Give the displacement option height to suit.",
                                              range.x, range.y, height));
}

} // namespace tessera
