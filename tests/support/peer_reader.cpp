#include "support/peer_reader.h"

#include "base/attribute_view.h"

#include <QDir>
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

namespace tessera::test {
namespace {

void readMaterial(const aiScene& scene, const aiMaterial& material, const QString& path, PeerMesh& result)
{
    aiColor3D color(1, 1, 1);
    material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    result.color = {color.r, color.g, color.b};
    aiString name;
    aiTextureMapMode modes[3] = {};
    if (material.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr, nullptr, nullptr, nullptr, modes) != AI_SUCCESS)
        return;
    result.clamped = modes[0] == aiTextureMapMode_Clamp;
    if (const aiTexture* embedded = scene.GetEmbeddedTexture(name.C_Str()))
        result.texture = QImage::fromData(reinterpret_cast<const uchar*>(embedded->pcData), int(embedded->mWidth));
    else
        result.texture = QImage(QFileInfo(path).dir().filePath(name.C_Str()));
}

} // namespace

std::vector<PeerMesh> readWithPeer(const QString& path)
{
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(path.toStdString(), aiProcess_FlipUVs);
    std::vector<PeerMesh> meshes;
    for (const aiMesh* source : scene ? std::span(scene->mMeshes, scene->mNumMeshes) : std::span<aiMesh*>()) {
        PeerMesh& result = meshes.emplace_back();
        Mesh& mesh = result.mesh;
        for (const aiVector3D& position : std::span(source->mVertices, source->mNumVertices))
            mesh.positions.push_back({position.x, position.y, position.z});
        for (const aiFace& face : std::span(source->mFaces, source->mNumFaces))
            mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
        if (const aiVector3D* from = source->mNormals) {
            std::ranges::transform(from, from + source->mNumVertices,
                                   addAttribute<glm::vec3>(mesh, attribute::normal).begin(),
                                   [](const aiVector3D& v) { return glm::vec3(v.x, v.y, v.z); });
        }
        if (const aiVector3D* from = source->mTextureCoords[0]) {
            std::ranges::transform(from, from + source->mNumVertices,
                                   addAttribute<glm::vec2>(mesh, attribute::texCoord).begin(),
                                   [](const aiVector3D& v) { return glm::vec2(v.x, v.y); });
        }
        readMaterial(*scene, *scene->mMaterials[source->mMaterialIndex], path, result);
    }
    return meshes;
}

Mesh joined(const std::vector<PeerMesh>& meshes)
{
    Mesh all;
    for (const PeerMesh& part : meshes) {
        for (const glm::uvec3& triangle : part.mesh.triangles)
            all.triangles.push_back(triangle + unsigned(all.positions.size()));
        for (const glm::vec3& position : part.mesh.positions)
            all.positions.push_back(position);
    }
    return all;
}

} // namespace tessera::test
