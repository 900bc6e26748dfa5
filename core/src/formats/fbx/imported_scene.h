#pragma once

#include "formats/io/input.h"

#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

namespace tessera::fbx {

using ImportedScene = std::unique_ptr<const aiScene, void (*)(const aiScene*)>;

/// As the file has it: with polygons, and a vertex for each corner. Throws FileError.
ImportedScene importScene(Input& input);

/// The nodes that bones and channels name. Assimp makes the names distinct.
using NodesByName = std::map<std::string, int, std::less<>>;

inline std::string_view textOf(const aiString& text)
{
    return {text.data, text.length};
}

inline glm::vec3 toGlm(const aiVector3D& vector)
{
    return {vector.x, vector.y, vector.z};
}

inline glm::dmat4 toGlm(const aiMatrix4x4& m)
{
    return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

void readMaterials(Input& input, const aiScene& scene);

/// Gives a node of the model a shape of these meshes, and a skin if they have bones.
void readShape(Input& input, const aiScene& scene, const aiNode& from, int node, const NodesByName& nodes);

/// Shapes come first.
void readClips(Input& input, const aiScene& scene, const NodesByName& nodes);

} // namespace tessera::fbx
