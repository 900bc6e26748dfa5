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
    const bool hasKinds = item.sideKinds && isForLines(context.pass);
    ProgramRecipe recipe{.vertex = "surface.vert"};
    recipe.defineIf(hasKinds, "SIDE_KINDS");
    recipe.defineIf(item.isOpen, "TWO_SIDED");
    const Program& program = useStyle(context, recipe, item.style);
    if (hasKinds) {
        const auto upload = [&] {
            DataTexture made(3);
            made.store({&(*item.sideKinds)[0].x, 3 * item.sideKinds->size()});
            return made;
        };
        m_sideKinds.get(item.sideKinds, upload).bind(InnerSidesUnit);
        program.set("sideKinds", InnerSidesUnit);
    }
    if (item.isOpen)
        glDisable(GL_CULL_FACE);
    program.set("modelView", glm::mat4(context.toView * item.model));
    mesh.draw(context);
}

} // namespace tessera::ui
