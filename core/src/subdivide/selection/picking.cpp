#include <tessera/picking.h>

#include "model/validation.h"
#include "subdivide/relief/placed_stamp.h"
#include "subdivide/selection/selected_surface.h"

namespace tessera {

std::vector<bool> shareRegion(const Model& model, const SubdivideOptions& options, const glm::dvec3& place,
                              std::span<const glm::dvec3> others)
{
    if (others.empty())
        return {};
    validate(model, Validation::Geometry);
    const SubdivideOptions flat = flatOptions(options);
    const SelectedSurface selected(model, flat, {});
    const auto regionAt = [&](const glm::dvec3& point) {
        const std::optional<FaceSample> nearest = selected.regions.nearestTo(point);
        return nearest ? std::optional(selected.regions.regionOf(nearest->face)) : std::nullopt;
    };
    const std::optional<std::uint32_t> region = regionAt(place);
    std::vector<bool> isShared;
    for (const glm::dvec3& other : others)
        isShared.push_back(region && regionAt(other) == region);
    return isShared;
}

double stampAngle(const glm::dvec3& normal, const glm::dvec3& direction)
{
    return glm::degrees(std::atan2(glm::dot(direction, rightOn(normal, 90)), glm::dot(direction, rightOn(normal, 0))));
}

} // namespace tessera
