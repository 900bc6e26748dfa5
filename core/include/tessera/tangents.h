#pragma once

#include <tessera/mesh.h>

namespace tessera {

/// Gives a mesh the MikkTSpace tangents that glTF's normal maps assume, in place of any that it has. A vertex that
/// needs several, as where the texture is mirrored, is copied to the end. Throws OptionError if the mesh is not valid,
/// or lacks normals or that set of texture coordinates.
void addTangents(Mesh& mesh, int texCoordSet = 0);

} // namespace tessera
