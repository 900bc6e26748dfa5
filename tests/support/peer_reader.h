#pragma once

#include <tessera/mesh.h>

#include <QImage>
#include <glm/glm.hpp>

namespace tessera::test {

/// A mesh as Assimp reads it, which is an opinion on Tessera's files that shares no code with it.
struct PeerMesh {
    /// Positions, triangles, and normals and texture coordinates if there are any.
    Mesh mesh;
    glm::vec3 color{1};
    QImage texture;
    bool clamped = false;
};

/// Empty if Assimp rejects the file.
std::vector<PeerMesh> readWithPeer(const QString& path);

/// All the meshes' positions and triangles in one.
Mesh joined(const std::vector<PeerMesh>& meshes);

} // namespace tessera::test
