#include "formats/gltf/reading.h"

#include "base/parallel.h"

void tessera::readGltf(Input& input)
{
    const auto source = std::make_shared<gltf::GltfSource>();
    const gltf::Container container = openContainer(input, *source);
    const gltf::Entry root(input, &container.tree, "");
    gltf::Reading reading{input, root, container, {root, container}, *source, input.result.model};
    readMaterials(reading);
    for (const gltf::Entry& mesh : root["meshes"].items()) {
        checkpoint(input.job, double(reading.model.shapes.size()) / double(root["meshes"].size()));
        Shape& shape = reading.model.shapes.emplace_back(Shape{mesh["name"].text()});
        for (const gltf::Entry& primitive : mesh["primitives"].items())
            shape.primitives.push_back(
                {readGeometry(reading, primitive), primitive["material"].indexOrNone(root["materials"])});
    }
    readRig(reading);
    keepSource(reading);
    reading.model.source = source;
}
