#include "formats/fbx/shapes.h"

#include "base/parallel.h"
#include "formats/fbx/materials.h"

namespace tessera::fbx {
namespace {

class ShapeReader {
public:
    ShapeReader(Document& document, const Hierarchy& hierarchy)
        : m_document(document), m_hierarchy(hierarchy), m_model(document.input.result.model), m_materials(document)
    {
    }

    /// Nothing if it has no faces.
    std::optional<MeshNode> place(const Object& object, const SceneNode& node)
    {
        const auto [entry, isNew] = m_geometries.try_emplace(&object);
        Known& known = entry->second;
        if (isNew) {
            known.geometry = readGeometry(m_document, object);
            if (std::optional<Skinning> skinning = readSkin(m_document, m_hierarchy, object, node.node, known.geometry))
                known.skinning = std::make_shared<const Skinning>(std::move(*skinning));
            known.channels = readBlendShapes(m_document, object, known.geometry);
        }
        if (known.geometry.parts.empty())
            return std::nullopt;
        const int shape = shapeFor(object, node, known);
        const Transform geometric = geometricTransformOf(*node.object);
        const int skin = known.skinning ? addSkin(known.skinning->skin, node.node, geometric.matrix()) : -1;
        const MeshNode placed{holderOfMesh(node, skin < 0 ? geometric : Transform()), &node, known.channels,
                              known.skinning};
        Node& holder = m_model.nodes[placed.node];
        holder.shape = shape;
        holder.skin = skin;
        holder.visible = node.isShown;
        for (const BlendChannel& channel : known.channels)
            channel.addWeights(channel.restPercent, holder.morphWeights);
        return placed;
    }

    void finish() { m_materials.finish(); }

private:
    struct Known {
        /// Its meshes have been moved to the first of the shapes.
        Geometry geometry;
        std::shared_ptr<const Skinning> skinning;
        std::vector<BlendChannel> channels;
        /// Instances share a shape if they have the same material for each part.
        std::map<std::vector<int>, int> shapes;
    };

    int shapeFor(const Object& object, const SceneNode& node, Known& known)
    {
        const std::vector<const Object*> slots = node.object->sourcesOf("Material");
        std::vector<int> materials;
        // A slot that the node lacks gets its first material, as in Maya.
        for (const Geometry::Part& part : known.geometry.parts)
            materials.push_back(slots.empty()
                                    ? -1
                                    : m_materials.read(*slots[std::size_t(part.slot) < slots.size() ? part.slot : 0],
                                                       known.geometry.uvSetNames));
        const int earlier = known.shapes.empty() ? -1 : known.shapes.begin()->second;
        const auto [entry, isNew] = known.shapes.try_emplace(materials, int(m_model.shapes.size()));
        if (!isNew)
            return entry->second;
        Shape shape{object.name.empty() ? node.object->name : object.name};
        for (std::size_t part = 0; part < materials.size(); ++part) {
            if (earlier >= 0)
                countCopyOf(m_model.shapes[earlier].primitives[part].mesh);
            shape.primitives.push_back({earlier < 0 ? std::move(known.geometry.parts[part].mesh)
                                                    : Mesh(m_model.shapes[earlier].primitives[part].mesh),
                                        materials[part]});
        }
        m_model.shapes.push_back(std::move(shape));
        return entry->second;
    }

    void countCopyOf(const Mesh& mesh)
    {
        m_document.input.countTriangles(mesh.triangles.size());
        m_document.countBytes(
            double(mesh.positions.size() * sizeof(glm::vec3) *
                   (1 + mesh.attributes.size() + mesh.morphTargets.size() + mesh.influencesPerVertex)));
    }

    int addSkin(Skin skin, int node, const glm::dmat4& geometric)
    {
        // The node may be one of its own bones already, and glTF lists a joint only once.
        if (const auto own = std::ranges::find(skin.joints, -1); own != skin.joints.end())
            *own = std::ranges::count(skin.joints, node) == 0 ? node : addChild(node, {});
        for (glm::dmat4& matrix : skin.inverseBindMatrices)
            matrix *= geometric;
        m_model.skins.push_back(std::move(skin));
        return int(m_model.skins.size()) - 1;
    }

    int addChild(int parent, const Transform& transform)
    {
        m_model.nodes.push_back({m_model.nodes[parent].name + "_geometry", parent, transform.translation,
                                 transform.rotation, transform.scale});
        return int(m_model.nodes.size()) - 1;
    }

    /// The mesh gets a node of its own where its transform or its being hidden must not reach the children, or a skin.
    int holderOfMesh(const SceneNode& node, const Transform& transform)
    {
        const auto isCluster = [](const Object::Connection& target) {
            return target.object->is("Deformer", "Cluster");
        };
        const bool isNeeded =
            node.hasChildren || std::ranges::any_of(node.object->targets, isCluster) || !m_model.skins.empty();
        const bool isPlain =
            transform == Transform() && (node.isShown || !isNeeded) && m_model.nodes[node.node].shape < 0;
        return isPlain ? node.node : addChild(node.node, transform);
    }

    Document& m_document;
    const Hierarchy& m_hierarchy;
    Model& m_model;
    MaterialReader m_materials;
    std::map<const Object*, Known> m_geometries;
};

} // namespace

std::vector<MeshNode> readShapes(Document& document, const Hierarchy& hierarchy)
{
    ShapeReader reader(document, hierarchy);
    std::vector<MeshNode> placed;
    for (std::size_t index = 0; index < hierarchy.nodes.size(); ++index) {
        checkpoint(document.input.job, 0.3 + 0.5 * double(index) / double(hierarchy.nodes.size()));
        const SceneNode& node = hierarchy.nodes[index];
        for (const Object* geometry : node.object->sourcesOf("Geometry", "Mesh")) {
            if (node.isCoarserLevel)
                document.input.warn("of each LOD group, only the finest level is read.");
            else if (std::optional<MeshNode> mesh = reader.place(*geometry, node))
                placed.push_back(std::move(*mesh));
        }
    }
    reader.finish();
    return placed;
}

} // namespace tessera::fbx
