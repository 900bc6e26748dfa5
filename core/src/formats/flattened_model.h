#pragma once

#include "mesh/faces.h"
#include "model/counts.h"
#include "model/deformation.h"

#include <tessera/formats.h>
#include <tessera/pose.h>

#include <list>

namespace tessera::inline formats {

class Output;

/// The meshes that a model shows, in the world, at rest, for formats that have no nodes. It refers to the model.
class FlattenedModel {
public:
    struct PlacedMesh {
        const Mesh* mesh;
        int material;
        /// Pieces of one placement are adjacent and share this.
        std::size_t placement;
        int node;
        int instance;
        /// Where the mesh is in the model.
        std::size_t shape;
        std::size_t primitive;
        std::string name;
    };

    struct Options {
        /// Stands in for the rest pose.
        const Pose* pose = nullptr;
        UpAxis up = UpAxis::Y;
        /// For each material, whether the file holds how its texture is laid on. For any other, the first set of
        /// coordinates becomes the one that its texture uses, with its transform applied.
        std::vector<bool> keepsMapping;
        /// What a mesh that has to be moved keeps.
        Placing keeps = Placing::Attributes;
        bool keepsInfluences = false;
    };

    FlattenedModel(const Model& model, const Options& options, const JobControl& job);

    std::vector<PlacedMesh> pieces;
    MeshCounts counts;

private:
    std::list<Mesh> m_moved;
};

/// The set that a primitive's texture uses, if the mesh has that, and otherwise 0.
int mappedTexCoordSet(const Model& model, const Primitive& primitive);

/// Warns of what a slicer would stumble over.
void warnIfUnprintable(const FlattenedModel& flattened, Output& output);

/// Whether any piece has the attribute.
bool anyHas(const FlattenedModel& flattened, std::string_view name);

/// The corners of each polygon of a mesh, which it refers to.
class FaceList {
public:
    explicit FaceList(const Mesh& mesh)
        : m_triangles(mesh.triangles), m_polygons(hasPolygons(mesh) ? std::optional(outlinesOf(mesh)) : std::nullopt)
    {
    }

    [[nodiscard]] std::size_t size() const { return m_polygons ? m_polygons->size() : m_triangles.size(); }
    [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t face) const
    {
        return m_polygons ? (*m_polygons)[face] : std::span(&m_triangles[face].x, 3);
    }
    [[nodiscard]] std::size_t cornersBetween(std::size_t begin, std::size_t end) const
    {
        return m_polygons ? m_polygons->starts[end] - m_polygons->starts[begin] : 3 * (end - begin);
    }

private:
    std::span<const glm::uvec3> m_triangles;
    std::optional<Polygons> m_polygons;
};

/// The vertex's value, or `otherwise` for a missing attribute or component.
inline glm::vec4 valueOr(const Attribute* attribute, std::size_t vertex, glm::vec4 otherwise)
{
    for (std::size_t k = 0; attribute && k < std::min<std::size_t>(attribute->components, 4); ++k)
        otherwise[int(k)] = attribute->values[vertex * attribute->components + k];
    return otherwise;
}

} // namespace tessera::inline formats
