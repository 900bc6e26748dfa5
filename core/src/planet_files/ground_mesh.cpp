#include "planet_files/ground_mesh.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/normals.h"
#include "planet/terrain/paint.h"
#include "planet_files/pictures.h"

#include <map>

namespace tessera::planet {
namespace {

/// The sheets of one piece as one mesh.
struct PieceMesh {
    struct Place {
        int sheet;
        glm::dvec2 point;
    };

    /// Unless it `joins` them, each sheet has its own vertices along its edges.
    PieceMesh(const SheetLayout& layout, int piece, const SheetMeshes& level, bool joins, const JobControl& job)
    {
        std::map<std::array<double, 3>, std::uint32_t> onEdges;
        for (int sheet = piece; sheet < piece + layout.sheets() / layout.pieces(); ++sheet) {
            Buffer<std::uint32_t> numbers;
            for (const glm::dvec2& point : level.sheets[sheet]->points) {
                const glm::dvec3 direction = layout.direction(sheet, point);
                auto number = std::uint32_t(places.size());
                if (joins && std::max(std::abs(point.x), std::abs(point.y)) == 1)
                    number = onEdges.try_emplace({direction.x, direction.y, direction.z}, number).first->second;
                if (number == places.size()) {
                    places.push_back({sheet, point});
                    directions.push_back(direction);
                }
                numbers.push_back(number);
            }
            for (const glm::uvec3& triangle : level.sheets[sheet]->triangles)
                mesh.triangles.push_back({numbers[triangle.x], numbers[triangle.y], numbers[triangle.z]});
            checkpoint(job, 0);
        }
        ground = groundAlong(layout.terrain, directions, job,
                             layout.terrain.finestFor(gridOfSheet(layout, piece, glm::ivec2(level.steps + 1)).spacing));
        mesh.positions.resize(places.size());
        parallelForEach(places.size(), withoutProgress(job), [&](std::size_t vertex) {
            mesh.positions[vertex] = layout.position(places[vertex].sheet, places[vertex].point,
                                                     layout.terrain.radiusOf(ground[vertex].height));
        });
    }

    Mesh mesh;
    // For each vertex.
    std::vector<Place> places;
    Buffer<glm::dvec3> directions;
    Buffer<Ground> ground;
};

void addTextureFrames(PieceMesh& made, const SheetLayout& layout, const Atlas& atlas, const JobControl& job)
{
    const std::span<glm::vec3> normals = addAttribute<glm::vec3>(made.mesh, attribute::normal);
    const std::span<glm::vec4> tangents = addAttribute<glm::vec4>(made.mesh, attribute::tangent);
    const std::span<glm::vec2> texCoords = addAttribute<glm::vec2>(made.mesh, attribute::texCoord);
    parallelForEach(made.places.size(), withoutProgress(job), [&](std::size_t vertex) {
        const auto& [sheet, point] = made.places[vertex];
        const glm::dmat3 frame = layout.frameInMesh(sheet, point);
        normals[vertex] = frame[2];
        tangents[vertex] = {frame[0], 1};
        texCoords[vertex] = atlas.texCoordOf(sheet, point);
    });
}

} // namespace

Buffer<Ground> groundAlong(const Terrain& terrain, std::span<const glm::dvec3> directions, const JobControl& job,
                           double finest)
{
    Buffer<Ground> ground(directions.size());
    parallelFor(directions.size(), 32 * blockSize, job, [&](std::size_t begin, std::size_t end) {
        terrain.sample(directions.subspan(begin, end - begin), std::span(ground).subspan(begin, end - begin), finest);
    });
    return ground;
}

Mesh paintedGround(const SheetLayout& layout, int piece, const SheetMeshes& level, const JobControl& job)
{
    PieceMesh made(layout, piece, level, true, job);
    Mesh& mesh = made.mesh;
    std::vector<glm::dvec3> sums(mesh.positions.size(), glm::dvec3(0));
    for (const glm::uvec3& triangle : mesh.triangles) {
        const glm::dvec3 normal = areaNormal(mesh.positions, triangle);
        for (int k = 0; k < 3; ++k)
            sums[triangle[k]] += normal;
    }
    const std::span<glm::vec3> normals = addAttribute<glm::vec3>(mesh, attribute::normal);
    const std::span<glm::vec3> colors = addAttribute<glm::vec3>(mesh, attribute::color);
    const double spacing = layout.span().x / std::sqrt(double(level.sheets[piece]->points.size()));
    parallelForEach(sums.size(), withoutProgress(job), [&](std::size_t vertex) {
        const glm::dvec3 up = layout.region ? glm::dvec3(0, 1, 0) : made.directions[vertex];
        const glm::dvec3 normal = glm::dot(sums[vertex], up) > 0 ? glm::normalize(sums[vertex]) : up;
        const auto steepness = float(glm::length(glm::cross(normal, up)) / glm::dot(normal, up));
        normals[vertex] = normal;
        colors[vertex] = linearColor(
            layout.terrain, paint(layout.terrain, made.directions[vertex], made.ground[vertex], steepness, spacing));
    });
    return std::move(mesh);
}

Mesh texturedGround(const SheetLayout& layout, int piece, const SheetMeshes& level, const Atlas& atlas,
                    const JobControl& job)
{
    PieceMesh made(layout, piece, level, false, job);
    addTextureFrames(made, layout, atlas, job);
    return std::move(made.mesh);
}

void addTexturedGround(Model& model, const SheetLayout& layout, int piece, const SheetMeshes& level, const Atlas& atlas,
                       const JobControl& job)
{
    PieceMesh made(layout, piece, level, false, job);
    addTextureFrames(made, layout, atlas, job);

    const double sea = layout.terrain.options.seaLevel;
    const auto isWet = [&](std::uint32_t vertex) { return sea > -1 && made.ground[vertex].height < sea; };
    std::array<Buffer<glm::uvec3>, 2> parts;
    for (const glm::uvec3& triangle : made.mesh.triangles)
        parts[isWet(triangle.x) && isWet(triangle.y) && isWet(triangle.z) ? 1 : 0].push_back(triangle);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (!parts[part].empty())
            model.shapes.push_back(
                {model.materials[part].name, {{extractTriangles(made.mesh, parts[part]), int(part)}}});
    }
    if (parts[1].empty())
        model.materials.pop_back();
}

} // namespace tessera::planet
