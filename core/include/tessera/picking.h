#pragma once

#include <tessera/subdivide.h>

// For a program in which a Selection or a Stamp is made with the mouse. Places are in the model's world, at rest.

namespace tessera {

/// Returns, for each of `others`, whether picking it gives the same smooth region as picking `place` does. Throws
/// OptionError or LimitError.
[[nodiscard]] std::vector<bool> shareRegion(const Model& model, const SubdivideOptions& options,
                                            const glm::dvec3& place, std::span<const glm::dvec3> others);

/// Returns the Stamp::degrees at which a stamp on a surface with that unit normal reads in that direction.
[[nodiscard]] double stampAngle(const glm::dvec3& normal, const glm::dvec3& direction);

} // namespace tessera
