#include "python/arrays.h"

#include <tessera/formats.h>
#include <tessera/pose.h>

#include <pybind11/stl.h>

namespace tessera::python {
namespace {

template <class Item>
Buffer<Item> copyOf(const pybind11::buffer& array)
{
    const pybind11::buffer_info view = array.request();
    Buffer<Item> items(std::size_t(view.size * view.itemsize) / sizeof(Item));
    std::copy_n(static_cast<const Item*>(view.ptr), items.size(), items.data());
    return items;
}

std::size_t columnsOf(const pybind11::buffer& array)
{
    return std::size_t(array.request().shape.at(1));
}

void setFaces(Mesh& mesh, const pybind11::buffer& faces)
{
    const std::size_t corners = columnsOf(faces);
    if (corners == 3) {
        mesh.triangles = copyOf<glm::uvec3>(faces);
        return;
    }
    Polygons polygons{copyOf<std::uint32_t>(faces)};
    for (std::size_t end = corners; end <= polygons.corners.size(); end += corners)
        polygons.starts.push_back(std::uint32_t(end));
    setPolygons(mesh, polygons);
}

} // namespace

pybind11::buffer_info ArrayView::buffer() const
{
    constexpr std::size_t size = 4;
    return {const_cast<void*>(data), size, format, 2, {rows, columns}, {columns * size, size}, true};
}

ModelHandle modelFromArrays(const std::vector<MeshArrays>& meshes, bool hasZUp)
{
    const auto model = std::make_shared<Model>();
    for (const auto& [name, positions, faces, attributes] : meshes) {
        Mesh& mesh = model->shapes.emplace_back(Shape{name, {Primitive()}}).primitives[0].mesh;
        mesh.positions = copyOf<glm::vec3>(positions);
        setFaces(mesh, faces);
        for (const auto& [attribute, values] : attributes)
            mesh.attributes.push_back({attribute, columnsOf(values), copyOf<float>(values)});
    }
    validate(*model);
    adoptBareMeshes(*model, hasZUp ? UpAxis::Z : UpAxis::Y);
    return {model};
}

pybind11::list arraysOf(const ModelHandle& handle)
{
    const auto atRest = [&] {
        const pybind11::gil_scoped_release unlocked;
        return std::make_shared<const Model>(posed(*handle.model, poseAt(*handle.model)));
    }();
    pybind11::list meshes;
    for (const Shape& shape : atRest->shapes) {
        for (const Primitive& primitive : shape.primitives) {
            const Mesh& mesh = primitive.mesh;
            const std::size_t vertices = mesh.positions.size();
            std::map<std::string, ArrayView> attributes;
            for (const Attribute& each : mesh.attributes)
                attributes[each.name] = {atRest, each.values.data(), "f", vertices, each.components};
            if (!mesh.triangles.empty())
                meshes.append(pybind11::make_tuple(
                    pybind11::bytes(shape.name), ArrayView{atRest, mesh.positions.data(), "f", vertices, 3},
                    ArrayView{atRest, mesh.triangles.data(), "I", mesh.triangles.size(), 3}, attributes));
        }
    }
    return meshes;
}

} // namespace tessera::python
