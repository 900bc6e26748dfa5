#include "base/attribute_view.h"
#include "base/srgb.h"
#include "formats/fbx/imported_scene.h"
#include "mesh/faces.h"
#include "mesh/influences.h"
#include "mesh/mesh_faults.h"
#include "mesh/weld.h"

namespace tessera::fbx {
namespace {

void readAttributes(const aiMesh& imported, Mesh& mesh)
{
    const std::size_t count = imported.mNumVertices;
    if (imported.mNormals)
        std::ranges::transform(std::span(imported.mNormals, count),
                               addAttribute<glm::vec3>(mesh, attribute::normal).begin(),
                               [](const aiVector3D& normal) { return toGlm(normal); });
    for (unsigned set = 0; imported.HasTextureCoords(set); ++set)
        std::ranges::transform(std::span(imported.mTextureCoords[set], count),
                               addAttribute<glm::vec2>(mesh, fmt::format("TEXCOORD_{}", set)).begin(),
                               [](const aiVector3D& uv) { return glm::vec2(uv.x, 1 - uv.y); });
    for (unsigned set = 0; imported.HasVertexColors(set); ++set)
        std::ranges::transform(
            std::span(imported.mColors[set], count),
            addAttribute<glm::vec4>(mesh, fmt::format("COLOR_{}", set)).begin(),
            [](const aiColor4D& c) { return glm::vec4(toLinear(c.r), toLinear(c.g), toLinear(c.b), c.a); });
}

void readTriangles(Input& input, const aiMesh& imported, Mesh& mesh)
{
    for (const aiFace& face : std::span(imported.mFaces, imported.mNumFaces)) {
        const std::span<const std::uint32_t> corners(face.mIndices, face.mNumIndices);
        if (corners.size() < 3) {
            input.warn("its points and lines are left out.");
            continue;
        }
        if (std::ranges::max(corners) >= mesh.positions.size())
            input.fail("", "a face has a vertex that is not there. Export the file again.");
        input.countTriangles(corners.size() - 2);
        addFace(mesh, corners, input.job);
    }
}

/// Assimp gives where the vertices go, and a Mesh has how far.
void readMorphTargets(const aiMesh& imported, Mesh& mesh)
{
    for (const aiAnimMesh* morphed : std::span(imported.mAnimMeshes, imported.mNumAnimMeshes)) {
        Attribute offsets{std::string(attribute::position), 3, Buffer<float>(3 * mesh.positions.size(), 0.0F)};
        for (std::size_t vertex = 0;
             morphed->mVertices && vertex < std::min(morphed->mNumVertices, imported.mNumVertices); ++vertex)
            editAs<glm::vec3>(offsets)[vertex] = toGlm(morphed->mVertices[vertex]) - mesh.positions[vertex];
        // Assimp puts the name of the deformer first.
        const std::string_view name = textOf(morphed->mName);
        mesh.morphTargets.push_back({{std::move(offsets)}, std::string(name.substr(name.find('.') + 1))});
    }
}

/// One skin for all the meshes of a node.
class SkinBuilder {
public:
    SkinBuilder(const NodesByName& nodes, int ownNode) : m_nodes(nodes), m_ownNode(ownNode) {}

    void addInfluences(const aiMesh& imported, Mesh& mesh)
    {
        std::vector<std::vector<Influence>> lists(imported.mNumVertices);
        for (const aiBone* bone : std::span(imported.mBones, imported.mNumBones)) {
            const auto node = m_nodes.find(textOf(bone->mName));
            if (node == m_nodes.end())
                continue;
            const std::uint32_t number = boneFor(node->second, toGlm(bone->mOffsetMatrix));
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                if (weight.mVertexId < lists.size() && weight.mWeight > 0 && std::isfinite(weight.mWeight))
                    lists[weight.mVertexId].push_back({number, weight.mWeight});
            }
        }
        InfluenceCollector collector;
        for (const std::vector<Influence>& list : lists) {
            for (const Influence& influence : list)
                collector.add(influence.bone, influence.weight);
            // A vertex that no bone moves stays with the mesh's own node.
            collector.endVertex(list.empty() ? boneFor(m_ownNode, glm::dmat4(1)) : 0);
        }
        collector.moveInto(mesh);
    }

    Skin skin;

private:
    std::uint32_t boneFor(int node, const glm::dmat4& inverseBindMatrix)
    {
        const auto [entry, isNew] = m_bones.try_emplace(node, std::uint32_t(skin.joints.size()));
        if (isNew) {
            skin.joints.push_back(node);
            skin.inverseBindMatrices.push_back(inverseBindMatrix);
            glm::dmat4& matrix = skin.inverseBindMatrices.back();
            // Rounding leaves the last row a little off, which glTF does not allow.
            matrix[0].w = matrix[1].w = matrix[2].w = 0;
            matrix[3].w = 1;
        }
        return entry->second;
    }

    const NodesByName& m_nodes;
    int m_ownNode;
    std::map<int, std::uint32_t> m_bones;
};

} // namespace

void readShape(Input& input, const aiScene& scene, const aiNode& from, int node, const NodesByName& nodes)
{
    Model& model = input.result.model;
    const std::span<const unsigned> members(from.mMeshes, from.mNumMeshes);
    const bool isSkinned =
        std::ranges::any_of(members, [&](unsigned index) { return scene.mMeshes[index]->HasBones(); });
    SkinBuilder builder(nodes, node);
    Shape shape{std::string(textOf(scene.mMeshes[members[0]]->mName))};
    for (const unsigned index : members) {
        const aiMesh& imported = *scene.mMeshes[index];
        Mesh mesh;
        for (const aiVector3D& position : std::span(imported.mVertices, imported.mNumVertices))
            mesh.positions.push_back(toGlm(position));
        if (!areFinite({reinterpret_cast<const float*>(mesh.positions.data()), 3 * mesh.positions.size()}))
            input.fail(excerpt(shape.name), "a coordinate is not a finite number. Export the file again.");
        readTriangles(input, imported, mesh);
        if (mesh.triangles.empty())
            continue;
        readAttributes(imported, mesh);
        readMorphTargets(imported, mesh);
        if (isSkinned)
            builder.addInfluences(imported, mesh);
        model.nodes[node].morphWeights.clear();
        for (const aiAnimMesh* target : std::span(imported.mAnimMeshes, imported.mNumAnimMeshes))
            model.nodes[node].morphWeights.push_back(target->mWeight);
        shape.primitives.push_back(
            {mergeEqualVertices(extractTriangles(mesh, mesh.triangles), input.job), int(imported.mMaterialIndex)});
    }
    if (shape.primitives.empty())
        return;
    model.nodes[node].shape = int(model.shapes.size());
    model.shapes.push_back(std::move(shape));
    if (isSkinned) {
        model.nodes[node].skin = int(model.skins.size());
        model.skins.push_back(std::move(builder.skin));
    }
}

} // namespace tessera::fbx
