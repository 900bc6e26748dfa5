#include "base/parallel.h"
#include "formats/gltf/format.h"
#include "formats/gltf/read_context.h"

void tessera::readGltf(Input& input)
{
    const auto source = std::make_shared<gltf::GltfSource>();
    const gltf::Container container = openContainer(input, *source);
    const gltf::JsonCursor root(input, &container.tree, "");
    gltf::ReadContext context{input, root, container, {root, container}, *source, input.result.model};
    readMaterials(context);
    for (const gltf::JsonCursor& mesh : root["meshes"].items()) {
        checkpoint(input.job, double(context.model.shapes.size()) / double(root["meshes"].size()));
        Shape& shape = context.model.shapes.emplace_back(Shape{mesh["name"].text()});
        for (const gltf::JsonCursor& primitive : mesh["primitives"].items())
            shape.primitives.push_back(
                {readGeometry(context, primitive), primitive["material"].indexOrNone(root["materials"])});
    }
    readRig(context);
    keepSource(context);
    input.source = source;
}
