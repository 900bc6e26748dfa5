#include "base/attribute_view.h"
#include "sphere/corner_edits.h"
#include "sphere/mapping.h"

#include <algorithm>
#include <numbers>

namespace tessera::inline spheres {
namespace {

using std::numbers::pi;

/// Rotating a face leaves about 1e-16 where a coordinate should be 0; the nearest real vertex is beyond 1e-9.
constexpr double roundingNoise = 1e-12;

bool isPole(const glm::vec3& direction)
{
    return std::abs(direction.x) + std::abs(direction.z) < roundingNoise;
}

glm::vec2 coordinates(const glm::dvec3& direction)
{
    const bool onDateLine = std::abs(direction.x) < roundingNoise && direction.z < 0;
    return {onDateLine ? 0 : 0.5 + std::atan2(direction.x, direction.z) / (2 * pi),
            std::atan2(std::hypot(direction.x, direction.z), direction.y) / pi};
}

/// Puts a vertex at each pole, where an edge runs across it.
void splitPoleEdges(Mesh& mesh, bool hasSouth)
{
    const float radius = glm::length(mesh.positions[0]);
    std::uint32_t poles[2] = {};
    for (int south = 0; south < (hasSouth ? 2 : 1); ++south) {
        const glm::vec3 direction(0, south ? -1 : 1, 0);
        poles[south] = copyVertex(mesh, 0);
        mesh.positions[poles[south]] = direction * radius;
        editAs<glm::vec3>(*mesh.find(attribute::normal))[poles[south]] = direction;
    }

    const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
    const std::size_t count = mesh.triangles.size();
    for (std::size_t index = 0; index < count; ++index) {
        const glm::uvec3 triangle = mesh.triangles[index];
        for (int k = 0; k < 3; ++k) {
            const glm::vec3 middle = normals[triangle[k]] + normals[triangle[(k + 1) % 3]];
            if (std::abs(middle.x) + std::abs(middle.z) > 1e-6F || (middle.y < 0 && !hasSouth))
                continue;
            glm::uvec3 half = triangle;
            half[k] = mesh.triangles[index][(k + 1) % 3] = poles[middle.y < 0];
            mesh.triangles.push_back(half);
        }
    }
}

} // namespace

bool splitsPoles(const SphereOptions& options)
{
    return options.mapping == SphereMapping::Equirectangular && !options.dual &&
           (options.frequency % 2 == 1 || options.skew % 2 == 1) &&
           (options.base == SphereBase::Cube || options.base == SphereBase::Tetrahedron);
}

void mapEquirectangular(Mesh& mesh, const SphereOptions& options, const JobControl& job)
{
    if (splitsPoles(options))
        splitPoleEdges(mesh, options.dome == 1);

    const auto uvs = addAttribute<glm::vec2>(mesh, attribute::texCoord, spareVertices(options));
    const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
    parallelForEach(uvs.size(), subJob(job, 0, 0.5),
                    [&](std::size_t vertex) { uvs[vertex] = coordinates(normals[vertex]); });

    const auto inspect = [&](std::size_t index, std::vector<CornerEdit>& edits) {
        const glm::uvec3 triangle = mesh.triangles[index];
        int pole = -1;
        float eastmost = 0;
        for (int k = 0; k < 3; ++k) {
            if (isPole(normals[triangle[k]]))
                pole = k;
            else
                eastmost = std::max(eastmost, uvs[triangle[k]].x);
        }
        float sum = 0;
        for (int k = 0; k < 3; ++k) {
            glm::vec2 uv = uvs[triangle[k]];
            if (k == pole)
                continue;
            if (eastmost - uv.x > 0.5F) {
                uv.x += 1;
                edits.push_back({index, k, uv});
            }
            sum += uv.x;
        }
        // A pole has every longitude; each triangle takes the one halfway across it.
        if (pole >= 0)
            edits.push_back({index, pole, {sum / 2, std::round(uvs[triangle[pole]].y)}});
    };
    applyCornerEdits(mesh, findCornerEdits(mesh, subJob(job, 0.5, 0.8), inspect));

    if (!options.tangents)
        return;
    const auto tangents = addAttribute<glm::vec4>(mesh, attribute::tangent);
    const auto finalUvs = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
    parallelForEach(tangents.size(), subJob(job, 0.8, 1), [&](std::size_t vertex) {
        const double longitude = (finalUvs[vertex].x - 0.5) * 2 * pi;
        tangents[vertex] = {std::cos(longitude), 0, -std::sin(longitude), 1};
    });
}

} // namespace tessera::inline spheres
