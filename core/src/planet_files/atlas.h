#pragma once

#include "planet_files/sheet_layout.h"

namespace tessera::planet {

/// Where sheets lie in the maps of one file: a tile fills them, and the cube's faces are three by two with gutters.
struct Atlas {
    /// `texels` run from one edge of a sheet to the other.
    Atlas(bool isGlobe, int texels)
        : side(texels), gutter(isGlobe ? std::max(texels / 32, 2) : 0),
          cells(isGlobe ? glm::ivec2(3, 2) : glm::ivec2(1))
    {
    }

    [[nodiscard]] glm::ivec2 size() const { return cells * (side + 2 * gutter); }
    /// The first texel of a sheet's gutter.
    [[nodiscard]] glm::ivec2 cornerOf(int sheet) const
    {
        return glm::ivec2(sheet % cells.x, sheet / cells.x % cells.y) * (side + 2 * gutter);
    }
    [[nodiscard]] glm::vec2 texCoordOf(int sheet, const glm::dvec2& point) const
    {
        const glm::dvec2 within = (glm::dvec2(point.x, -point.y) + 1.0) / 2.0 * double(side - 1);
        return (glm::dvec2(cornerOf(sheet) + gutter) + 0.5 + within) / glm::dvec2(size());
    }

    int side;
    int gutter;
    glm::ivec2 cells;
};

/// A model with no shape yet, whose materials are the land and the sea of one piece, with the same maps.
/// `toCoast` is either empty, or is filled with Look::toCoast for each texel.
Model bakeMaterials(const SheetLayout& layout, int piece, const Atlas& atlas, const JobControl& job,
                    std::span<float> toCoast = {});

} // namespace tessera::planet
