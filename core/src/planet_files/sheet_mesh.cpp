#include "planet_files/sheet_mesh.h"

#include "base/parallel.h"
#include "planet_files/height_error.h"
#include "subdivide/adaptive/refiner.h"

#include <bit>
#include <map>

namespace tessera::planet {
namespace {

/// Where the terrain is rough a triangle is far smaller than the mean, and must still cover several points.
int stepsFor(std::uint64_t triangles, int sheets)
{
    const double points = std::clamp(40.0 * double(triangles), 1e6, std::max(2.5e7, double(triangles)));
    return int(std::bit_ceil(unsigned(std::sqrt(points / sheets))));
}

/// Two flat triangles for each sheet, as HeightError numbers them.
Model coarseModelOf(const SheetLayout& layout)
{
    Mesh mesh;
    for (std::uint32_t face = 0; face < 2U * layout.sheets(); ++face) {
        for (const FacePoint& corner : faceCorners)
            mesh.positions.push_back(
                layout.position(int(face / 2), pointOnSheet(face, corner), layout.terrain.options.radius));
        mesh.triangles.push_back(3 * face + glm::uvec3(0, 1, 2));
    }
    return {.shapes = {{"", {{std::move(mesh)}}}}};
}

SheetMeshes sheetsOf(const Triangulation& triangulation, int sheets, const JobControl& job)
{
    std::vector<SheetMesh> meshes(std::size_t(sheets), SheetMesh{});
    std::vector<std::map<std::pair<double, double>, std::uint32_t>> numbers(meshes.size());
    for (Triangulation::Index triangle = 0; triangle < triangulation.size(); ++triangle) {
        if (triangle % 65536 == 0)
            checkpoint(withoutProgress(job), 0);
        const SubTriangle subTriangle = triangulation.subTriangleOf(triangle);
        SheetMesh& mesh = meshes[subTriangle.face / 2];
        glm::uvec3 corners;
        for (int k = 0; k < 3; ++k) {
            const glm::dvec2 point = pointOnSheet(subTriangle.face, subTriangle.corners[k]);
            const auto [entry, isNew] =
                numbers[subTriangle.face / 2].try_emplace({point.x, point.y}, std::uint32_t(mesh.points.size()));
            if (isNew)
                mesh.points.push_back(point);
            corners[k] = entry->second;
        }
        mesh.triangles.push_back(corners);
    }
    SheetMeshes level;
    for (SheetMesh& mesh : meshes)
        level.sheets.push_back(std::make_shared<const SheetMesh>(std::move(mesh)));
    return level;
}

std::uint64_t countBorderEdges(const Triangulation& triangulation)
{
    std::uint64_t count = 0;
    for (Triangulation::Index triangle = 0; triangle < triangulation.size(); ++triangle) {
        const SubTriangle subTriangle = triangulation.subTriangleOf(triangle);
        for (int side = 0; side < 3; ++side) {
            const glm::dvec2 middle = glm::abs(pointOnSheet(subTriangle.face, subTriangle.corners[side]) +
                                               pointOnSheet(subTriangle.face, subTriangle.corners[(side + 1) % 3])) /
                                      2.0;
            count += std::max(middle.x, middle.y) == 1 ? 1 : 0;
        }
    }
    return count;
}

/// A refiner that starts from the coarse model of a layout.
struct SheetRefiner {
    SheetRefiner(const SheetLayout& layout, const Measure& measure, const JobControl& job)
        : coarse(coarseModelOf(layout)), groups(findMeshGroups(coarse)),
          faces(coarse, groups, {.scheme = Scheme::Linear}, job), refiner(faces, measure, {1}, 0, job)
    {
    }

    [[nodiscard]] SheetMeshes result(int sheets, int steps, const JobControl& job) const
    {
        SheetMeshes level = sheetsOf(refiner.triangulation(), sheets, job);
        level.steps = steps;
        level.maxError = std::ranges::max(refiner.errors(withoutProgress(job)));
        return level;
    }

    const Model coarse;
    const std::vector<MeshGroup> groups;
    const BaseFaces faces;
    Refiner refiner;
};

} // namespace

SheetMeshes uniformSheets(const SheetLayout& layout, int resolution)
{
    SheetMesh mesh;
    const auto side = std::uint32_t(resolution + 1);
    for (int y = 0; y <= resolution; ++y) {
        for (int x = 0; x <= resolution; ++x) {
            const auto first = std::uint32_t(mesh.points.size());
            mesh.points.push_back({stepAcross(x, resolution), stepAcross(y, resolution)});
            if (x == resolution || y == resolution)
                continue;
            // Diagonals alternate, so that the ground has no grain.
            const std::array ring = {first, first + 1, first + side + 1, first + side};
            const int turn = (x + y) % 2;
            mesh.triangles.push_back({ring[turn], ring[turn + 1], ring[turn + 2]});
            mesh.triangles.push_back({ring[turn], ring[turn + 2], ring[(turn + 3) % 4]});
        }
    }
    return {std::vector(std::size_t(layout.sheets()), std::make_shared<const SheetMesh>(std::move(mesh))), std::nullopt,
            resolution};
}

std::vector<SheetMeshes> adaptiveSheets(const SheetLayout& layout, std::span<const std::uint64_t> budgets,
                                        std::uint64_t perBorderEdge, const JobControl& job)
{
    const int steps = stepsFor(budgets[0], layout.sheets());
    const HeightError measure(layout, steps, subJob(job, 0, 0.6));
    SheetRefiner made(layout, measure, withoutProgress(job));
    Refiner& refiner = made.refiner;
    std::vector<SheetMeshes> levels(budgets.size());
    for (std::size_t level = budgets.size(); level-- > 0;) {
        // Border edges are known only afterwards, so the budget is neared in steps that are safe if all are such.
        for (std::uint64_t before = 0; before != refiner.count();) {
            before = refiner.count();
            const std::uint64_t used =
                before + (perBorderEdge > 0 ? perBorderEdge * countBorderEdges(refiner.triangulation()) : 0);
            const std::uint64_t next = before + (budgets[level] - used) / (1 + perBorderEdge);
            refiner.refine({.budget = next, .maxTriangles = layout.terrain.options.maxTriangles},
                           level == 0 ? subJob(job, 0.6 + 0.4 * double(before) / double(budgets[0]),
                                               0.6 + 0.4 * double(next) / double(budgets[0]))
                                      : withoutProgress(job));
        }
        levels[level] = made.result(layout.sheets(), steps, job);
    }
    return levels;
}

SheetMeshes sheetsWithin(double maxError, const SheetLayout& layout, const Measure& measure, int steps,
                         const JobControl& job)
{
    SheetRefiner made(layout, measure, job);
    made.refiner.refine({.maxError = maxError, .maxTriangles = layout.terrain.options.maxTriangles}, job);
    return made.result(layout.sheets(), steps, job);
}

} // namespace tessera::planet
