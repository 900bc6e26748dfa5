#include "model/missing_normals.h"

#include "mesh/normals.h"
#include "model/mesh_groups.h"
#include "model/validation.h"

#include <algorithm>

namespace tessera {

void addMissingNormals(Model& model)
{
    validate(model, Validation::Geometry);
    addMissingNormals(model, usualCreaseAngle);
}

void models::addMissingNormals(Model& model, double creaseAngle)
{
    for (const MeshGroup& group : findMeshGroups(model)) {
        if (std::ranges::all_of(group.meshes, hasNormals))
            continue;
        const WeldedSurface surface(group.meshes);
        const Buffer<glm::vec3> normals = guessCornerNormals(surface, creaseAngle);
        for (std::size_t member = 0; member < group.members.size(); ++member) {
            Mesh& mesh = model.shapes[group.members[member].shape].primitives[group.members[member].primitive].mesh;
            if (!hasNormals(&mesh))
                mesh = withCornerNormals(mesh, {&normals[3 * surface.firstFace[member]], 3 * mesh.triangles.size()});
        }
    }
}

} // namespace tessera
