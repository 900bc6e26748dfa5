#include "planet/tectonic/neighbourhood.h"

#include "base/parallel.h"

namespace tessera::planet {
namespace {

void gatherReaches(const RiverNetwork& network, Neighbourhood& around)
{
    const int blocks = network.blocksAcross(around.level);
    const float cell = cellMetres(around.level);
    const GridCell& corner = around.corner;
    around.origin = directionAt(pointIn(corner, blocks, glm::dvec2(0)));
    around.north = glm::normalize(glm::cross(around.origin, onCube(corner.face, 1.0, 0.0, 0.0))) *
                   network.geography.metresPerRadian();
    around.east = glm::cross(around.north, around.origin);

    using Row = std::array<float, Neighbourhood::ColumnCount>;
    thread_local std::vector<Row> storage;
    std::vector<Row>& rows = storage;
    rows.clear();
    forEachCellFrom({corner.face, corner.x - 2, corner.y - 2}, 4, blocks, [&](const GridCell& block) {
        for (const Reach& reach : network.reachesOf(around.level, block)) {
            const glm::vec2 end = around.flatten(reach.to);
            if (glm::dot(end, end) > 12 * cell * cell)
                continue;
            if (rows.empty())
                around.datum = reach.bottom;
            const glm::vec2 chord = around.flatten(reach.from) - end;
            const float length = glm::length(chord);
            const glm::vec2 along = length > 0 ? chord / length : glm::vec2(1, 0);
            const float water = std::max({reach.channel(), std::min(reach.lake, 0.95F * cell), 0.0F});
            rows.push_back({end.x, end.y, along.x, along.y, length, reach.bottom - around.datum,
                            (reach.top - reach.bottom) / std::max(length, 1.0F), water,
                            std::max(water, std::min(reach.floor, 0.9F * cell)), float(reach.lake > 0)});
        }
    });
    around.rows = chunkCount(rows.size(), Neighbourhood::padding) * Neighbourhood::padding;
    rows.resize(around.rows, {100 * cell, 0, 1, 0, 0, 1e6F});
    around.values.resize(around.rows * Neighbourhood::ColumnCount);
    for (std::size_t column = 0; column < Neighbourhood::ColumnCount; ++column) {
        for (std::size_t row = 0; row < rows.size(); ++row)
            around.values[column * rows.size() + row] = rows[row][column];
    }
}

} // namespace

const Neighbourhood& neighbourhoodOf(const RiverNetwork& network, int level, const GridCell& corner)
{
    constexpr int size = 256;
    thread_local std::vector<Neighbourhood> cache(size);
    Neighbourhood& around = cache[std::size_t((corner.x + 101 * corner.y + 37 * level) % size)];
    if (around.network != network.identity || around.level != level || around.corner != corner) {
        around.network = 0;
        around.level = level;
        around.corner = corner;
        gatherReaches(network, around);
        around.network = network.identity;
    }
    return around;
}

} // namespace tessera::planet
