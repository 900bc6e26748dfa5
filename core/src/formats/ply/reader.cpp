#include "base/os.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/ply/format.h"
#include "formats/ply/table.h"
#include "mesh/faces.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tessera::ply {
namespace {

/// Puts the values of the columns side by side, as those of the attribute of that name.
void interleaveInto(const Input& input, std::string_view name, const std::vector<const Column*>& columns,
                    std::size_t rows, float* out)
{
    const std::size_t components = columns.size();
    parallelFor(rows, 4096, withoutProgress(input.job), [&](std::size_t begin, std::size_t end) {
        for (std::size_t k = 0; k < components; ++k) {
            const Column& column = *columns[k];
            const Type type = column.property->type;
            const double full = name != attribute::color || type >= Type::Float ? 1
                                : type == Type::UInt16                          ? 65535
                                                                                : 255;
            const bool runsUp = name == attribute::texCoord && k == 1;
            column.visitValues([=](auto at) {
                for (std::size_t row = begin; row < end; ++row) {
                    const double value = full == 1 ? at(row, 0) : at(row, 0) / full;
                    out[row * components + k] = float(runsUp ? 1 - value : value);
                }
            });
        }
    });
}

/// Nothing if a column is missing.
std::optional<Attribute> interleave(const Input& input, const Table& table, std::string_view name,
                                    const std::vector<const Column*>& columns)
{
    if (std::ranges::count(columns, nullptr) > 0)
        return std::nullopt;
    Attribute attribute{std::string(name), columns.size(), Buffer<float>(table.rows * columns.size())};
    interleaveInto(input, name, columns, table.rows, attribute.values.data());
    return attribute;
}

std::optional<Attribute> takeColors(const Input& input, Table& table)
{
    std::vector<const Column*> columns = {table.take({"red", "r", "diffuse_red"}),
                                          table.take({"green", "g", "diffuse_green"}),
                                          table.take({"blue", "b", "diffuse_blue"})};
    if (const Column* alpha = table.take({"alpha", "a", "diffuse_alpha"}))
        columns.push_back(alpha);
    return interleave(input, table, attribute::color, columns);
}

Mesh takeVertices(Input& input, Table& table)
{
    const std::vector positions = {table.take({"x"}), table.take({"y"}), table.take({"z"})};
    if (std::ranges::count(positions, nullptr) > 0)
        input.fail("header", "the vertices lack x, y or z. Export the file with positions.");
    Mesh mesh{.positions = Buffer<glm::vec3>(table.rows)};
    interleaveInto(input, attribute::position, positions, table.rows, reinterpret_cast<float*>(mesh.positions.data()));
    const auto add = [&](std::optional<Attribute> attribute) {
        if (attribute && !mesh.find(attribute->name))
            mesh.attributes.push_back(std::move(*attribute));
    };
    add(interleave(input, table, attribute::normal, {table.take({"nx"}), table.take({"ny"}), table.take({"nz"})}));
    add(interleave(
        input, table, attribute::texCoord,
        {table.take({"s", "u", "texture_u", "texture_s"}), table.take({"t", "v", "texture_v", "texture_t"})}));
    add(takeColors(input, table));
    for (Column& column : table.columns) {
        if (column.property->type == Type::Double)
            input.warn("its 64-bit numbers are rounded to 32 bits.");
        if (!column.used && !column.property->lengthType && !column.isNormal) {
            std::optional<Attribute> custom =
                interleave(input, table, fmt::format("_{}", column.property->name), {&column});
            custom->isDiscrete = column.property->type < Type::Float;
            add(std::move(custom));
            column.used = true;
        }
    }
    return mesh;
}

/// Texture coordinates and colours that faces carry need a vertex for each corner.
Mesh withFaceData(Input& input, const Mesh& shared, std::span<const std::uint32_t> sizes,
                  std::span<const std::uint32_t> corners, const Column* uvs, const std::optional<Attribute>& colors)
{
    Mesh mesh = gatherVertices(shared, corners);
    const auto replace = [&](Attribute attribute) {
        if (std::erase_if(mesh.attributes, [&](const Attribute& old) { return old.name == attribute.name; }) > 0)
            input.warn(fmt::format("its faces and vertices both have {}; that of the faces is kept.", attribute.name));
        mesh.attributes.push_back(std::move(attribute));
    };
    Attribute cornerUvs{std::string(attribute::texCoord), 2};
    Attribute cornerColors{std::string(attribute::color), colors ? colors->components : 0};
    for (std::size_t face = 0; face < sizes.size(); ++face) {
        for (std::size_t k = 0; k < sizes[face]; ++k) {
            const bool given = uvs && uvs->length(face) == 2 * std::size_t{sizes[face]};
            if (uvs && !given && uvs->length(face) > 0)
                input.fail(fmt::format("face {}", face),
                           "it has not two texture coordinates for each corner. Export the file again.");
            cornerUvs.values.push_back(given ? float(uvs->at(face, 2 * k)) : 0);
            cornerUvs.values.push_back(given ? float(1 - uvs->at(face, 2 * k + 1)) : 1);
            for (std::size_t channel = 0; channel < cornerColors.components; ++channel)
                cornerColors.values.push_back(colors->values[face * colors->components + channel]);
        }
    }
    if (uvs)
        replace(std::move(cornerUvs));
    if (colors)
        replace(std::move(cornerColors));
    return mesh;
}

[[noreturn]] void refuseVertex(const Input& input, const char* element, std::size_t row, double index,
                               std::size_t vertices)
{
    input.fail(fmt::format("{} {}", element, row),
               fmt::format("vertex index {} is out of range, as there are {} vertices. Export the file again.", index,
                           vertices));
}

template <class Number>
std::uint32_t requireVertex(const Input& input, const char* element, std::size_t row, Number index,
                            std::size_t vertices)
{
    if constexpr (std::is_integral_v<Number>) {
        if (std::cmp_greater_equal(index, 0) && std::cmp_less(index, vertices))
            return std::uint32_t(index);
    } else if (index >= 0 && double(index) < double(vertices) && index == std::floor(index)) {
        return std::uint32_t(index);
    }
    refuseVertex(input, element, row, double(index), vertices);
}

/// −1 ends a strip. Every other triangle is turned round, and those that only join two strips are left out.
void takeStrips(Input& input, Table& table, Mesh& mesh)
{
    const Column* lists = table.take({"vertex_indices", "vertex_index"}, true);
    for (std::size_t row = 0; lists && row < table.rows; ++row) {
        glm::uvec3 last(0);
        std::size_t length = 0;
        for (std::size_t k = 0; k < lists->length(row); ++k) {
            const double index = lists->at(row, k);
            length = index == -1 || index == UINT32_MAX ? 0 : length + 1;
            if (length > 0)
                last = {last.y, last.z, requireVertex(input, "tristrips", row, index, mesh.positions.size())};
            if (length < 3 || isCollapsed(last))
                continue;
            input.countTriangles(1);
            mesh.triangles.push_back(length % 2 == 1 ? last : glm::uvec3(last.y, last.x, last.z));
        }
    }
}

/// Each texture is a material, and each face goes to the one that its `texnumber` names, or else the first.
void addPrimitives(Input& input, const Header& header, Table& faces, Mesh mesh)
{
    Model& model = input.result.model;
    for (const std::string& name : header.textureFiles) {
        Material& material = model.materials.emplace_back(Material{os::pathOf(unquoted(name)).stem().string()});
        Input::FoundImage found = input.findImage(unquoted(name));
        if (!found.image) {
            input.warn(fmt::format("the texture {} {}.", excerpt(name), found.cause()), found.code());
            continue;
        }
        material.name = os::pathOf(found.image->name).stem().string();
        material.baseColorMap.image = found.image;
    }
    Shape& shape = model.shapes.emplace_back(Shape{input.path.stem().string()});
    const Column* numbers = faces.take({"texnumber"});
    const Column* lists = faces.take({"vertex_indices", "vertex_index"}, true);
    if (!numbers || !lists || model.materials.size() < 2) {
        shape.primitives.push_back({std::move(mesh), model.materials.empty() ? -1 : 0});
        return;
    }
    std::map<int, Buffer<glm::uvec3>> byMaterial;
    std::size_t triangle = 0;
    for (std::size_t face = 0; face < faces.rows; ++face) {
        const double number = numbers->at(face);
        if (number >= double(model.materials.size()))
            input.fail(fmt::format("face {}", face),
                       fmt::format("texture {} is out of range, as the header names {}. Export the file again.", number,
                                   model.materials.size()));
        for (std::size_t corner = 2; corner < lists->length(face); ++corner)
            byMaterial[number < 0 ? -1 : int(number)].push_back(mesh.triangles[triangle++]);
    }
    for (; triangle < mesh.triangles.size(); ++triangle)
        byMaterial[0].push_back(mesh.triangles[triangle]);
    for (const auto& [material, triangles] : byMaterial)
        shape.primitives.push_back({extractTriangles(mesh, triangles), material});
}

/// Writes the corners of some faces, one after another.
void copyCorners(const Input& input, const Column& lists, std::size_t begin, std::size_t end, std::size_t vertices,
                 std::uint32_t* out)
{
    lists.visitValues([&](auto at) {
        for (std::size_t face = begin; face < end; ++face) {
            for (std::size_t k = 0, length = lists.length(face); k < length; ++k)
                *out++ = requireVertex(input, "face", face, at(face, k), vertices);
        }
    });
}

constexpr std::size_t facesInATask = 65536;

/// Returns false if faces with data of their own have had the vertices renumbered.
bool takeFaces(Input& input, Table& table, Mesh& mesh)
{
    const Column* lists = table.take({"vertex_indices", "vertex_index"}, true);
    if (!lists || table.rows == 0)
        return true;
    const Column* uvs = table.take({"texcoord"}, true);
    const std::optional<Attribute> colors = takeColors(input, table);
    const JobControl job = withoutProgress(input.job);
    if (lists->commonLength() == 3U && !uvs && !colors) {
        input.countTriangles(table.rows);
        mesh.triangles.resize(table.rows);
        parallelFor(table.rows, facesInATask, job, [&](std::size_t begin, std::size_t end) {
            copyCorners(input, *lists, begin, end, mesh.positions.size(), &mesh.triangles[begin].x);
        });
        return true;
    }
    Buffer<std::uint32_t> sizes(table.rows);
    std::vector<std::size_t> firstCorners;
    std::size_t cornerCount = 0;
    for (std::size_t face = 0; face < table.rows; ++face) {
        if (face % facesInATask == 0)
            firstCorners.push_back(cornerCount);
        cornerCount += sizes[face] = std::uint32_t(lists->length(face));
        if (sizes[face] < 3)
            input.fail(fmt::format("face {}", face),
                       "it has fewer than three corners. Remove it, or export the file again.");
    }
    input.countTriangles(cornerCount - 2 * table.rows);
    Buffer<std::uint32_t> corners(cornerCount);
    parallelFor(table.rows, facesInATask, job, [&](std::size_t begin, std::size_t end) {
        copyCorners(input, *lists, begin, end, mesh.positions.size(), &corners[firstCorners[begin / facesInATask]]);
    });
    if (uvs || colors) {
        mesh = withFaceData(input, mesh, sizes, corners, uvs, colors);
        std::iota(corners.begin(), corners.end(), 0U);
    }
    addFaces(mesh, corners, sizes, job);
    if (uvs || colors)
        mesh = mergeEqualVertices(mesh, job);
    return !uvs && !colors;
}

} // namespace
} // namespace tessera::ply

void tessera::readPly(Input& input)
{
    TextReader text(input, {});
    const ply::Header header = ply::readHeader(text);
    std::map<std::string, ply::Table> tables = readTables(input, text, header);
    Mesh mesh = ply::takeVertices(input, tables["vertex"]);
    if (ply::takeFaces(input, tables["face"], mesh))
        ply::takeStrips(input, tables["tristrips"], mesh);
    ply::addPrimitives(input, header, tables["face"], std::move(mesh));

    std::vector<std::string> unused;
    for (const auto& [name, table] : tables) {
        for (const ply::Column& column : table.columns) {
            if (!column.used && table.rows > 0)
                unused.push_back(fmt::format("{} {}", name, column.property->name));
        }
    }
    if (!unused.empty())
        input.warn(fmt::format("these are left out: {}.", listNames(unused)));
}
