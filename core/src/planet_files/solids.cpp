#include "planet_files/solids.h"

#include "base/parallel.h"
#include "planet_files/ground_mesh.h"

namespace tessera::planet {
namespace {

constexpr double usualBase = 3;

/// Walls from the border of a tile down to Y = 0, and a floor. Its vertices are still those of the sheet.
void closeBelow(Mesh& mesh, const SheetMesh& sheet)
{
    std::vector<std::uint32_t> border;
    for (std::uint32_t vertex = 0; vertex < sheet.points.size(); ++vertex) {
        if (std::max(std::abs(sheet.points[vertex].x), std::abs(sheet.points[vertex].y)) == 1)
            border.push_back(vertex);
    }
    std::ranges::sort(border, {},
                      [&](std::uint32_t vertex) { return std::atan2(sheet.points[vertex].y, sheet.points[vertex].x); });
    const auto [low, high] = boundsOf(mesh.positions);
    const auto centre = std::uint32_t(mesh.positions.size());
    const auto count = std::uint32_t(border.size());
    mesh.positions.push_back((low + high) * glm::dvec3(0.5, 0, 0.5));
    for (std::uint32_t step = 0; step < count; ++step) {
        const std::uint32_t next = (step + 1) % count;
        mesh.positions.push_back(mesh.positions[border[step]] * glm::vec3(1, 0, 1));
        mesh.triangles.push_back({border[next], border[step], centre + 1 + step});
        mesh.triangles.push_back({border[next], centre + 1 + step, centre + 1 + next});
        mesh.triangles.push_back({centre, centre + 1 + next, centre + 1 + step});
    }
}

} // namespace

Box boundsOf(std::span<const glm::vec3> positions)
{
    Box box;
    for (const glm::vec3& position : positions)
        box.add(position);
    return box;
}

std::vector<Mesh> solidGround(const SheetLayout& layout, const SheetMeshes& level, const PlanetPrint& print,
                              const JobControl& job)
{
    std::vector<Mesh> pieces;
    const double count = layout.pieces();
    double lowest = HUGE_VAL;
    for (int piece = 0; piece < layout.pieces(); ++piece) {
        pieces.push_back(paintedGround(layout, piece, level, subJob(job, piece / count, (piece + 1) / count)));
        pieces.back().attributes.clear();
        lowest = std::min(lowest, boundsOf(pieces.back().positions).low.y);
    }
    const double scale = print.diameter / (layout.region ? std::max(layout.region->sides().x, layout.region->sides().y)
                                                         : boundsOf(pieces[0].positions).longestSide());
    const glm::dvec3 lift(0, layout.region ? (print.wall > 0 ? print.wall : usualBase) - lowest * scale : 0, 0);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        for (glm::vec3& position : pieces[piece].positions)
            position = glm::dvec3(position) * scale + lift;
        if (layout.region)
            closeBelow(pieces[piece], *level.sheets[piece]);
    }
    return pieces;
}

} // namespace tessera::planet
