#pragma once

#include "planet/patches/tile.h"
#include "planet/terrain/terrain.h"

#include <cassert>

namespace tessera::planet {

/// The terrain on an even grid over a tile, or over any other smooth piece of the globe.
class TileSamples {
public:
    struct Plan {
        /// Points to the side of a square.
        int density = 1;
        /// Further points around the tile, which slopes need.
        int border = 0;
        /// Take the middle of each square in place of its first corner.
        bool centred = false;
        /// Leave out detail that is too fine for the grid.
        bool smoothed = false;
    };

    TileSamples(const Terrain& terrain, const TerrainTile& tile, const Plan& plan);
    /// `points` across and down, `step` radians apart. Of the plan, only the border and the smoothing apply.
    TileSamples(const Terrain& terrain, const glm::ivec2& points, double step, const Plan& plan,
                const std::function<glm::dvec3(int x, int y)>& directionAt);

    // Points are counted from the tile's first corner.
    [[nodiscard]] const glm::dvec3& direction(int x, int y) const { return m_directions[index(x, y)]; }
    [[nodiscard]] const Ground& ground(int x, int y) const { return m_ground[index(x, y)]; }
    [[nodiscard]] glm::dvec3 position(int x, int y) const
    {
        return direction(x, y) * m_terrain.radiusOf(ground(x, y).height);
    }
    /// All of them, row by row.
    [[nodiscard]] Buffer<glm::dvec3> positions() const;
    /// The level vector that points uphill, as long as the rise over the run. The sea is flat.
    [[nodiscard]] glm::vec3 slope(int x, int y) const;

    /// Between neighbouring points, in radians.
    const double spacing;

private:
    void sample(const Plan& plan);
    [[nodiscard]] int index(int x, int y) const
    {
        assert(x + m_border >= 0 && x + m_border < m_size.x && y + m_border >= 0 && y + m_border < m_size.y);
        return (y + m_border) * m_size.x + x + m_border;
    }

    const Terrain& m_terrain;
    int m_border;
    glm::ivec2 m_size;
    Buffer<glm::dvec3> m_directions;
    Buffer<Ground> m_ground;
};

} // namespace tessera::planet
