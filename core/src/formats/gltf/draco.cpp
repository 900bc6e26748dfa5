#include "base/parallel.h"
#include "formats/gltf/compression.h"

#include <draco/compression/decode.h>

namespace tessera::gltf {
namespace {

/// What an accessor is to hold.
struct Decoded {
    std::size_t accessor;
    /// Its members that change.
    Json description;
    std::string bytes;
};

std::unique_ptr<draco::Mesh> decodeMesh(const JsonCursor& extension, std::string_view compressed)
{
    draco::DecoderBuffer buffer;
    buffer.Init(compressed.data(), compressed.size());
    auto mesh = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!mesh.ok())
        extension.fail(fmt::format("Draco cannot decode it ({})", mesh.status().error_msg_string()));
    return std::move(mesh).value();
}

Decoded takeIndices(std::size_t accessor, const draco::Mesh& mesh)
{
    std::vector<std::uint32_t> corners;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face))
            corners.push_back(corner.value());
    }
    return {accessor, {{"componentType", UInt32}, {"count", corners.size()}}, std::string(ViewData::bytesOf(corners))};
}

/// Draco's own type counts, as some exporters name another in the accessor.
Decoded takeAttribute(std::size_t accessor, const draco::Mesh& mesh, const JsonCursor& id)
{
    constexpr std::pair<draco::DataType, ComponentType> types[] = {
        {draco::DT_INT8, Int8},     {draco::DT_UINT8, UInt8},   {draco::DT_INT16, Int16},
        {draco::DT_UINT16, UInt16}, {draco::DT_UINT32, UInt32}, {draco::DT_FLOAT32, Float}};
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(std::uint32_t(id.count()));
    if (!attribute)
        id.fail("the Draco data has no such attribute");
    const auto* type =
        std::ranges::find(types, attribute->data_type(), &std::pair<draco::DataType, ComponentType>::first);
    const int components = attribute->num_components();
    if (type == std::end(types) || components < 1 || components > 4)
        id.fail("the Draco data is of a type that glTF does not have");

    Decoded decoded{accessor,
                    {{"componentType", type->second},
                     {"count", mesh.num_points()},
                     {"type", components == 1 ? "SCALAR" : fmt::format("VEC{}", components)}}};
    const auto size = std::size_t(components) * draco::DataTypeLength(attribute->data_type());
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        if (attribute->mapped_index(point).value() >= attribute->size())
            id.fail("the Draco data is damaged");
        decoded.bytes.append(reinterpret_cast<const char*>(attribute->GetAddressOfMappedIndex(point)), size);
    }
    return decoded;
}

std::vector<Decoded> decodePrimitive(const JsonCursor& root, const JsonCursor& primitive, const Container& container)
{
    const JsonCursor extension = primitive["extensions"][dracoExtension];
    const JsonCursor accessors = root["accessors"];
    if (!extension || accessors.at(primitive["attributes"]["POSITION"].index(accessors))["bufferView"])
        return {};
    const auto mesh = decodeMesh(extension, container.views[extension["bufferView"].index(root["bufferViews"])]);
    std::vector<Decoded> all = {takeIndices(primitive["indices"].index(accessors), *mesh)};
    for (const std::string& name : extension["attributes"].keys())
        all.push_back(takeAttribute(primitive["attributes"][name.c_str()].index(accessors), *mesh,
                                    extension["attributes"][name.c_str()]));
    for (const Decoded& decoded : all) {
        if (accessors.at(decoded.accessor)["bufferView"])
            extension.fail(fmt::format("accessor {} has data of its own as well", decoded.accessor));
    }
    return all;
}

} // namespace

void decodeDraco(Input& input, Container& container, GltfSource& source)
{
    const JsonCursor root(input, &container.tree, "");
    for (std::size_t mesh = 0; mesh < root["meshes"].size(); ++mesh) {
        const JsonCursor primitives = root["meshes"].at(mesh)["primitives"];
        for (std::size_t index = 0; index < primitives.size(); ++index) {
            checkpoint(input.job, 0);
            std::vector<Decoded> all = decodePrimitive(root, primitives.at(index), container);
            // Draco gives separate triangles, also for a strip.
            if (!all.empty())
                container.tree["meshes"][mesh]["primitives"][index].erase("mode");
            for (Decoded& decoded : all) {
                Json& accessor = container.tree["accessors"][decoded.accessor];
                accessor.update(decoded.description);
                accessor.erase("byteOffset");
                accessor["bufferView"] = container.views.size();
                container.tree["bufferViews"].push_back(Json::object());
                container.bufferBytes += decoded.bytes.size();
                container.views.emplace_back(source.storage.emplace_back(std::move(decoded.bytes)));
            }
        }
    }
}

} // namespace tessera::gltf
