// A vertex is projected along the input's interpolated normals, which unlike the nearest point leaves out no strip of
// the texture at a fold (Kobbelt, Vorsatz and Seidel, "Multiresolution Hierarchies on Unstructured Triangle Meshes",
// 1999). The search walks from the vertex's own face, and crosses no seam.

#include "subdivide/smoothing/project_tex_coords.h"

#include "base/parallel.h"
#include "mesh/closest_point.h"
#include "mesh/normals.h"
#include "subdivide/kept_shading.h"

#include <utility>

namespace tessera::inline subdivision {
namespace {

std::vector<const Attribute*> projectedAttributesOf(const Mesh& mesh)
{
    std::vector<const Attribute*> found;
    for (const Attribute& attribute : mesh.attributes) {
        if (attribute.name.starts_with("TEXCOORD_") && attribute.components == 2 && !attribute.isDiscrete)
            found.push_back(&attribute);
    }
    for (const std::string_view name : {keptNormal, keptTangent}) {
        if (const Attribute* kept = mesh.find(name); kept && !found.empty())
            found.push_back(kept);
    }
    return found;
}

/// One mesh, cut open where any of some attributes has a seam.
class Charts {
public:
    struct Foot {
        std::uint32_t face;
        glm::dvec3 weights;
        /// The point lies beyond the chart, and this is on its border.
        bool isClamped;
    };

    /// `normals` has one for each corner.
    Charts(const Mesh& mesh, std::span<const Attribute* const> attributes, std::span<const glm::vec3> normals)
        : m_mesh(mesh), m_normals(normals), m_neighbours(normals.size(), none)
    {
        const auto valuesOf = [](const Attribute* attribute, std::size_t vertex) {
            return std::span(attribute->values).subspan(vertex * attribute->components, attribute->components);
        };
        const Groups alike = groupEqual(
            mesh.positions.size(),
            [&](std::size_t vertex) {
                return mixFloat(hashOf(mesh.positions[vertex]), valuesOf(attributes[0], vertex)[0]);
            },
            [&](std::size_t a, std::size_t b) {
                return mesh.positions[a] == mesh.positions[b] &&
                       std::ranges::all_of(attributes, [&](const Attribute* one) {
                           return std::ranges::equal(valuesOf(one, a), valuesOf(one, b));
                       });
            });
        Buffer<glm::uvec3> triangles = mesh.triangles;
        for (glm::uvec3& corners : triangles)
            corners = {alike.groupOf[corners.x], alike.groupOf[corners.y], alike.groupOf[corners.z]};
        // A two-sided face has four half-edges on an edge. Its neighbour runs the other way, and is not its own back.
        const Groups edges = findEdges(triangles);
        Buffer<std::uint32_t> earlier(normals.size());
        Buffer<std::uint32_t> latest(edges.first.size(), none);
        for (std::uint32_t halfEdge = 0; halfEdge < normals.size(); ++halfEdge) {
            std::uint32_t other = earlier[halfEdge] = std::exchange(latest[edges.groupOf[halfEdge]], halfEdge);
            for (int tried = 0; other != none && tried < 3; other = earlier[other], ++tried) {
                if (startOf(triangles, other) != startOf(triangles, halfEdge) &&
                    startOf(triangles, previousHalfEdge(other)) != startOf(triangles, previousHalfEdge(halfEdge))) {
                    m_neighbours[halfEdge] = other / 3;
                    m_neighbours[other] = halfEdge / 3;
                }
            }
        }
    }

    /// Nothing if the walk finds no end.
    [[nodiscard]] std::optional<Foot> project(const glm::dvec3& point, std::uint32_t face) const
    {
        constexpr int longestWalk = 32;
        std::uint32_t previous = none;
        for (int step = 0; step < longestWalk; ++step) {
            const glm::uvec3 vertices = m_mesh.triangles[face];
            const glm::dmat3 corners(m_mesh.positions[vertices.x], m_mesh.positions[vertices.y],
                                     m_mesh.positions[vertices.z]);
            const glm::vec3* normals = &m_normals[3 * std::size_t(face)];
            const glm::dvec3 weights = weightsUnder(point, corners, {normals[0], normals[1], normals[2]});
            if (!std::isfinite(weights.x))
                return std::nullopt;
            std::uint32_t next = none;
            bool isBeyondChart = false;
            double lowest = -1e-6;
            for (int k = 0; k < 3; ++k) {
                const std::uint32_t neighbour = m_neighbours[3 * std::size_t(face) + (k + 1) % 3];
                isBeyondChart |= weights[k] < -1e-6 && neighbour == none;
                if (weights[k] < lowest && neighbour != none && neighbour != previous) {
                    lowest = weights[k];
                    next = neighbour;
                }
            }
            if (next == none)
                return Foot{face, closestOnTriangle(corners * weights, corners).weights, isBeyondChart};
            previous = std::exchange(face, next);
        }
        return std::nullopt;
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// By Newton's method, from the middle. It is only rough for a point that lies well outside.
    static glm::dvec3 weightsUnder(const glm::dvec3& point, const glm::dmat3& corners, const glm::dmat3& normals)
    {
        glm::dvec3 weights(1.0 / 3);
        double height = 0;
        for (int step = 0; step < 6 && std::min({weights.x, weights.y, weights.z}) > -0.5; ++step) {
            const glm::dmat3 lifted = corners + normals * height;
            const glm::dmat3 slopes(lifted[1] - lifted[0], lifted[2] - lifted[0], normals * weights);
            if (step > 0 && !(glm::determinant(slopes) > 0))
                break;
            const glm::dvec3 change = glm::inverse(slopes) * (point - lifted * weights);
            weights += glm::dvec3(-change.x - change.y, change.x, change.y);
            height += change.z;
            if (step > 0 && std::abs(change.x) + std::abs(change.y) < 1e-4)
                break;
        }
        return weights;
    }

    const Mesh& m_mesh;
    std::span<const glm::vec3> m_normals;
    /// For each half-edge, the face beyond it.
    Buffer<std::uint32_t> m_neighbours;
};

void projectMesh(const Mesh& coarse, std::span<const glm::vec3> normals, FineMesh& fine, const JobControl& job)
{
    // Vertices beyond a chart keep this much of their own coordinates, so that their triangles have an area there.
    constexpr double keptWhenClamped = 1.0 / 16;
    const std::vector<const Attribute*> attributes = projectedAttributesOf(coarse);
    if (attributes.empty())
        return;
    const Charts charts(coarse, attributes, normals);
    Buffer<std::uint32_t> faces(fine.mesh.positions.size(), UINT32_MAX);
    for (std::uint32_t face = 0; face + 1 < fine.faceStarts.size(); ++face) {
        for (std::size_t corner = 3 * std::size_t(fine.faceStarts[face]);
             corner < 3 * std::size_t(fine.faceStarts[face + 1]); ++corner)
            faces[startOf(fine.mesh.triangles, corner)] = face;
    }
    std::vector<float*> outputs;
    outputs.reserve(attributes.size());
    for (const Attribute* attribute : attributes)
        outputs.push_back(fine.mesh.find(attribute->name)->values.data());
    const auto projectVertex = [&](std::size_t vertex) {
        const auto foot =
            faces[vertex] == UINT32_MAX ? std::nullopt : charts.project(fine.mesh.positions[vertex], faces[vertex]);
        for (std::size_t index = 0; foot && index < attributes.size(); ++index) {
            const std::size_t width = attributes[index]->components;
            const glm::uvec3 corners = coarse.triangles[foot->face];
            for (std::size_t k = 0; k < width; ++k) {
                const float* values = &attributes[index]->values[k];
                const double projected =
                    glm::dot(foot->weights, glm::dvec3(values[corners.x * width], values[corners.y * width],
                                                       values[corners.z * width]));
                float& value = outputs[index][vertex * width + k];
                value = float(foot->isClamped ? glm::mix(projected, double(value), keptWhenClamped) : projected);
            }
        }
    };
    parallelForEach(faces.size(), job, projectVertex, 4096);
}

} // namespace

void projectTexCoords(const MeshGroup& group, std::span<FineMesh> fine, const JobControl& job)
{
    if (std::ranges::all_of(group.meshes, [](const Mesh* mesh) { return projectedAttributesOf(*mesh).empty(); }))
        return;
    const WeldedSurface surface(group.meshes);
    const Buffer<glm::vec3> normals = guessCornerNormals(surface, 180, {}, job);
    for (std::size_t member = 0; member < fine.size(); ++member) {
        const Mesh& coarse = *group.meshes[member];
        projectMesh(coarse, std::span(normals).subspan(3 * surface.firstFace[member], 3 * coarse.triangles.size()),
                    fine[member], job);
    }
}

} // namespace tessera::inline subdivision
