#include "render/spheres_drawer.h"
#include "render/surface_program.h"

namespace tessera::ui {

void SpheresDrawer::draw(const PassContext& context, const SpheresItem& item)
{
    const GpuMesh& mesh = m_levels.get(item.lod, [&] {
        GpuMesh made(item.lod->mesh);
        made.addFloats(1, 4, item.lod->coarsePositions);
        return made;
    });
    glBindVertexArray(mesh.vertexArray.name());
    upload(m_instances, GL_ARRAY_BUFFER, item.instances, GL_STREAM_DRAW);
    useFloats(2, 4, 1);

    // The texture is mapped at each pixel, because coordinates at the vertices would jump when the level changes.
    const Program& program = useStyle(context, {.vertex = "spheres.vert", .defines = {"MORPHING"}}, item.style);
    program.set("view", glm::mat4(context.toView * item.model));
    program.set("newEdges", item.newEdges);
    program.set("unsplitGrowth", item.isAlone ? 1 - std::max(item.newEdges, item.instances[0].morph) : 0.0F);
    program.set("radius", item.radius);
    program.set("decalFrame", item.decalFrame);
    program.set("decalSpan", item.decalSpan);
    mesh.draw(context, item.instances.size());
}

} // namespace tessera::ui
