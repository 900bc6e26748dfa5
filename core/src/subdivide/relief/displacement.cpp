#include "subdivide/relief/displacement.h"

#include "mesh/mesh_faults.h"
#include "model/bounds.h"
#include "model/validation.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {

void subdivision::validate(const Displacement& displacement)
{
    const auto isEmpty = [](const HeightMap& map) { return map.size.x < 1 || map.size.y < 1 || !map.pixels; };
    if (isEmpty(displacement.map) && (displacement.map.pixels || displacement.stamps.empty()))
        throw OptionError("The height map has no values.");
    if (displacement.negativeVolumes)
        tessera::validate(*displacement.negativeVolumes);
    if (displacement.stamps.size() > mostStamps)
        throw LimitError("A relief has at most " + std::to_string(mostStamps) + " stamps. Put several in one image.");
    for (const Stamp& stamp : displacement.stamps) {
        if (isEmpty(stamp.map))
            throw OptionError("A stamp's image has no values.");
        if (!(glm::length(stamp.at.value_or(glm::dvec3(0))) < 1e30) || !std::isfinite(stamp.degrees) ||
            !(stamp.size.value_or(1) > 1e-30 && stamp.size.value_or(1) < 1e30))
            throw OptionError("A stamp must have a finite place and angle, and a size above 0.");
    }
    for (const std::optional<double>& length : {displacement.margin, displacement.finestDetail}) {
        if (length && !(*length >= 0 && std::isfinite(*length)))
            throw OptionError("The margin and the finest detail of a displacement must be 0 or more.");
    }
    if (!std::isfinite(displacement.height.value_or(0)) || !std::isfinite(displacement.mid))
        throw OptionError("The height and the middle of a displacement must be finite.");
    if (displacement.tile && !(*displacement.tile > 0 && std::isfinite(*displacement.tile)))
        throw OptionError("The tile of a displacement must be more than 0.");
}

double subdivision::heightOf(const Displacement& displacement, const Model& model)
{
    return displacement.height ? *displacement.height : usualReliefHeight * roughBounds(model).longestSide();
}

glm::dvec2 subdivision::rangeOf(const HeightMap& map)
{
    const std::span values = map.all();
    if (!areFinite(values))
        throw OptionError("The height map has values that are not finite.");
    const auto [least, greatest] = std::ranges::minmax(values);
    return {least, greatest};
}

/// Of heights, in units of Displacement::height.
static glm::dvec2 rangeOfValues(const Displacement& displacement)
{
    glm::dvec2 range = displacement.map.pixels ? rangeOf(displacement.map) - displacement.mid : glm::dvec2(0);
    for (const Stamp& stamp : displacement.stamps) {
        const glm::dvec2 own = rangeOf(stamp.map);
        range = {std::min({range.x, own.x, 0.0}), std::max({range.y, own.y, 0.0})};
    }
    return range;
}

double subdivision::spanOfValues(const Displacement& displacement)
{
    const glm::dvec2 range = rangeOfValues(displacement);
    return range.y - range.x;
}

double subdivision::furthestValueOf(const Displacement& displacement)
{
    const glm::dvec2 range = glm::abs(rangeOfValues(displacement));
    return std::max(range.x, range.y);
}

HeightMap subdivision::shrunk(const HeightMap& map, const glm::ivec2& size)
{
    if (size == map.size)
        return map;
    const glm::dvec2 cell = glm::dvec2(map.size) / glm::dvec2(size);
    return generateImage<float>(size, [&](const glm::dvec2& texel) {
        const glm::dvec2 low = texel * cell;
        const glm::dvec2 high = glm::min(low + cell, glm::dvec2(map.size));
        double sum = 0;
        for (int y = int(low.y); y < high.y; ++y) {
            for (int x = int(low.x); x < high.x; ++x) {
                const glm::dvec2 covered = glm::min(high, glm::dvec2(x, y) + 1.0) - glm::max(low, glm::dvec2(x, y));
                sum += map.at({x, y}) * covered.x * covered.y;
            }
        }
        return sum / (cell.x * cell.y);
    });
}

double suitableError(const Model& model, const Displacement& displacement)
{
    validate(displacement);
    validate(model, Validation::Structure);
    const double span = spanOfValues(displacement);
    // Any finer, and triangles would be spent on the steps of a faint 8-bit image.
    const double share = std::max(0.02 * (span > 0 ? span : 1), 1.0 / 255);
    // A relief too low to see must not ask the same of the scheme's surface, nor more than floats can give.
    const Box box = roughBounds(model);
    const double least =
        box.isEmpty() ? 0 : 1e-5 * box.longestSide() + 1e-6 * glm::length(glm::max(-box.low, box.high));
    return std::max({std::abs(heightOf(displacement, model)) * share, least, double(FLT_MIN)});
}

} // namespace tessera
