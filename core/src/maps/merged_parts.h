#pragma once

#include "bake/placed_parts.h"
#include "maps/baked_material.h"

namespace tessera::inline maps {

/// Parts that agree in it are baked from the same fine ones. A cut-out is apart, or it could put holes in another.
struct PartKind {
    PartKind(const Model& model, const PartPlace& part);

    std::size_t shape;
    MaterialKind material;
    bool isCutOut;

    auto operator<=>(const PartKind&) const = default;
};

/// Takes from the parts what maps will hold: colours and tangents, and with `unwraps` the first texture coordinates.
void stripParts(Model& model, std::span<const PartPlace> parts, bool unwraps);

/// Moves parts of one kind into the first, and leaves the others' primitives empty. Returns those that remain.
std::vector<PartPlace> mergeParts(Model& model, std::span<const PartPlace> parts);

/// Of these, and of those of the primitives that were merged away: the ones that no primitive uses any more.
void removeUnusedMaterials(Model& model, std::vector<bool> mayGo);

} // namespace tessera::inline maps
