#include "base/parallel.h"
#include "formats/gltf/format.h"
#include "formats/gltf/read_context.h"

namespace {

/// glTF has no place for them, and this is where every exporter puts them. Extras may hold anything.
void nameMorphTargets(const tessera::gltf::Json& mesh, tessera::Shape& shape)
{
    const tessera::gltf::Json::json_pointer place("/extras/targetNames");
    if (!mesh.contains(place) || !mesh[place].is_array())
        return;
    const tessera::gltf::Json& names = mesh[place];
    for (tessera::Primitive& primitive : shape.primitives) {
        for (std::size_t target = 0; target < std::min(names.size(), primitive.mesh.morphTargets.size()); ++target)
            primitive.mesh.morphTargets[target].name =
                names[target].is_string() ? names[target].get<std::string>() : "";
    }
}

} // namespace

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
        nameMorphTargets(container.tree["meshes"][context.model.shapes.size() - 1], shape);
    }
    readRig(context);
    keepSource(context);
    input.source = source;
}
