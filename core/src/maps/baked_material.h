#pragma once

#include "maps/atlas_baker.h"

namespace tessera::inline maps {

/// What a map cannot hold of a material. Those that agree in it can become one.
struct MaterialKind {
    explicit MaterialKind(const Material& material);

    bool blends;
    bool isDoubleSided;
    bool isUnlit;
    float transmission;

    auto operator<=>(const MaterialKind&) const = default;
};

/// A material with the maps that carry something, whose images' names start with `name`, and with factors for the rest.
/// Without `hasLook`, only its normal map counts.
Material materialFrom(const BakedAtlas& atlas, bool hasLook, const std::string& name, const JobControl& job);

/// Gives a material the maps and factors of one from materialFrom().
void takeLook(Material& material, const Material& baked);

} // namespace tessera::inline maps
