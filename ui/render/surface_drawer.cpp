#include "render/surface_drawer.h"
#include "render/surface_program.h"

namespace tessera::ui {

void SurfaceDrawer::draw(const PassContext& context, const SurfaceItem& item)
{
    const GpuMesh& mesh = m_meshes.get(item.mesh, [&] {
        GpuMesh made(*item.mesh);
        made.addFloats(1, 3, item.mesh->find(attribute::normal)->values);
        if (const Attribute* uvs = item.mesh->find(attribute::texCoord))
            made.addFloats(2, 2, uvs->values);
        return made;
    });
    const Program& program = useStyle(context, {.vertex = "surface.vert"}, item.style);
    program.set("modelView", glm::mat4(context.toView * item.model));
    mesh.draw(context);
}

} // namespace tessera::ui
