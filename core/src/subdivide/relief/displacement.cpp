#include "subdivide/relief/displacement.h"

#include "mesh/mesh_faults.h"
#include "model/bounds.h"
#include "model/validation.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {

void subdivision::validate(const Displacement& displacement)
{
    if (displacement.map.size.x < 1 || displacement.map.size.y < 1 || !displacement.map.pixels)
        throw OptionError("The height map has no values.");
    if (!std::isfinite(displacement.height.value_or(0)) || !std::isfinite(displacement.mid))
        throw OptionError("The height and the middle of a displacement must be finite.");
    if (displacement.tile && !(*displacement.tile > 0 && std::isfinite(*displacement.tile)))
        throw OptionError("The tile of a displacement must be more than 0.");
}

double subdivision::heightOf(const Displacement& displacement, const Model& model)
{
    return displacement.height ? *displacement.height : 0.02 * roughBounds(model).longestSide();
}

glm::dvec2 subdivision::rangeOf(const HeightMap& map)
{
    const std::span values = map.all();
    if (!areFinite(values))
        throw OptionError("The height map has values that are not finite.");
    const auto [least, greatest] = std::ranges::minmax(values);
    return {least, greatest};
}

double suitableError(const Model& model, const Displacement& displacement)
{
    validate(displacement);
    validate(model, Validation::Structure);
    const glm::dvec2 range = rangeOf(displacement.map);
    // Any finer, and triangles would be spent on the steps of a faint 8-bit image.
    const double share = std::max(0.02 * (range.y > range.x ? range.y - range.x : 1), 1.0 / 255);
    // A relief too low to see must not ask the same of the scheme's surface, nor more than floats can give.
    const Box box = roughBounds(model);
    const double least =
        box.isEmpty() ? 0 : 1e-5 * box.longestSide() + 1e-6 * glm::length(glm::max(-box.low, box.high));
    return std::max({std::abs(heightOf(displacement, model)) * share, least, double(FLT_MIN)});
}

} // namespace tessera
