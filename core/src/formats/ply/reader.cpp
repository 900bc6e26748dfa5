#include "base/parallel.h"
#include "base/text.h"
#include "formats/output.h"
#include "formats/ply/format.h"
#include "formats/ply/header.h"
#include "mesh/faces.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"

#include <algorithm>
#include <cfloat>
#include <cstring>
#include <numeric>

namespace tessera::ply {
namespace {

/// Every value of one property.
struct Column {
    const Property* property;
    bool isNormal;
    Buffer<double> values;
    /// For a list: where each row's values end.
    Buffer<std::size_t> ends;
    bool used = false;

    [[nodiscard]] std::span<const double> row(std::size_t index) const
    {
        const std::size_t start = index > 0 ? ends[index - 1] : 0;
        return std::span(values).subspan(start, ends[index] - start);
    }
};

struct Table {
    /// The first column that has one of the names and is a list or not as asked, or null.
    const Column* take(std::initializer_list<std::string_view> names, bool list = false)
    {
        for (Column& column : columns) {
            if (std::ranges::count(names, lowerCase(column.property->name)) > 0 &&
                column.property->lengthType.has_value() == list) {
                column.used = true;
                return &column;
            }
        }
        return nullptr;
    }

    std::vector<Column> columns;
    std::size_t rows = 0;
};

bool isNormal(const Property& property)
{
    const std::string name = lowerCase(property.name);
    return !property.lengthType && (name == "nx" || name == "ny" || name == "nz");
}

class BodyReader {
public:
    BodyReader(const Input& input, TextReader& text, Header::Encoding encoding)
        : m_input(input), m_text(text), m_encoding(encoding),
          m_bytes(std::string_view(input.bytes).substr(std::size_t(text.remainder().data() - input.bytes.data())))
    {
    }

    Table read(const Element& element)
    {
        m_element = &element;
        Table table{.rows = element.count};
        for (const Property& property : element.properties)
            table.columns.push_back({&property, isNormal(property)});
        for (m_row = 0; m_row < element.count && !table.columns.empty(); ++m_row) {
            if (m_encoding == Header::Encoding::Text)
                m_text.requireLine("its data");
            else if (m_row % 65536 == 0)
                checkpoint(m_input.job, 1 - double(m_bytes.size()) / double(m_input.bytes.size()));
            for (Column& column : table.columns) {
                m_mayBeNan = column.isNormal;
                const auto& lengthType = column.property->lengthType;
                const double length = lengthType ? next(*lengthType) : 1;
                if (length < 0 || length > UINT32_MAX || length != std::floor(length))
                    fail(fmt::format("a list has the length {}. Export the file again.", length));
                for (auto left = std::size_t(length); left > 0; --left)
                    column.values.push_back(next(column.property->type));
                if (lengthType)
                    column.ends.push_back(column.values.size());
            }
            if (m_encoding == Header::Encoding::Text)
                m_text.requireEnd();
        }
        return table;
    }

private:
    [[noreturn]] void fail(const std::string& cause) const
    {
        m_input.fail(fmt::format("{} {}", m_element->name, m_row), cause);
    }

    template <class T>
    double take()
    {
        std::array<char, sizeof(T)> raw{};
        if (m_bytes.size() < raw.size())
            fail("the file ends here. It was cut short; export or copy it again.");
        std::memcpy(raw.data(), m_bytes.data(), raw.size());
        m_bytes.remove_prefix(raw.size());
        if (m_encoding == Header::Encoding::BigEndian)
            std::ranges::reverse(raw);
        const auto value = double(std::bit_cast<T>(raw));
        if (m_mayBeNan && !(std::abs(value) <= FLT_MAX))
            return NAN;
        if (!(std::abs(value) <= FLT_MAX))
            fail("a value is not a finite number. Export the file again.");
        return value;
    }

    double next(Type type)
    {
        if (m_encoding == Header::Encoding::Text)
            return m_mayBeNan ? m_text.realOrNan("a number") : m_text.real("a number");
        constexpr double (BodyReader::*takers[])() = {&BodyReader::take<std::int8_t>,  &BodyReader::take<std::uint8_t>,
                                                      &BodyReader::take<std::int16_t>, &BodyReader::take<std::uint16_t>,
                                                      &BodyReader::take<std::int32_t>, &BodyReader::take<std::uint32_t>,
                                                      &BodyReader::take<float>,        &BodyReader::take<double>};
        return (this->*takers[int(type)])();
    }

    const Input& m_input;
    TextReader& m_text;
    Header::Encoding m_encoding;
    std::string_view m_bytes;
    const Element* m_element = nullptr;
    std::size_t m_row = 0;
    /// Such a normal is made anew later.
    bool m_mayBeNan = false;
};

/// Nothing if a column is missing.
std::optional<Attribute> interleave(std::string_view name, const std::vector<const Column*>& columns)
{
    if (std::ranges::count(columns, nullptr) > 0)
        return std::nullopt;
    Attribute attribute{std::string(name), columns.size(), Buffer<float>(columns[0]->values.size() * columns.size())};
    for (std::size_t k = 0; k < columns.size(); ++k) {
        const Type type = columns[k]->property->type;
        const double full = name != attribute::color || type >= Type::Float ? 1 : type == Type::UInt16 ? 65535 : 255;
        for (std::size_t row = 0; row < columns[k]->values.size(); ++row) {
            const double value = columns[k]->values[row] / full;
            attribute.values[row * columns.size() + k] =
                float(name == attribute::texCoord && k == 1 ? 1 - value : value);
        }
    }
    return attribute;
}

std::optional<Attribute> takeColors(Table& table)
{
    std::vector<const Column*> columns = {table.take({"red", "r", "diffuse_red"}),
                                          table.take({"green", "g", "diffuse_green"}),
                                          table.take({"blue", "b", "diffuse_blue"})};
    if (const Column* alpha = table.take({"alpha", "a", "diffuse_alpha"}))
        columns.push_back(alpha);
    return interleave(attribute::color, columns);
}

Mesh takeVertices(Input& input, Table& table)
{
    const auto positions = interleave("", {table.take({"x"}), table.take({"y"}), table.take({"z"})});
    if (!positions)
        input.fail("header", "the vertices lack x, y or z. Export the file with positions.");
    Mesh mesh{.positions = Buffer<glm::vec3>(table.rows)};
    std::ranges::copy(positions->values, reinterpret_cast<float*>(mesh.positions.data()));
    const auto add = [&](std::optional<Attribute> attribute) {
        if (attribute && !mesh.find(attribute->name))
            mesh.attributes.push_back(std::move(*attribute));
    };
    add(interleave(attribute::normal, {table.take({"nx"}), table.take({"ny"}), table.take({"nz"})}));
    add(interleave(attribute::texCoord, {table.take({"s", "u", "texture_u", "texture_s"}),
                                         table.take({"t", "v", "texture_v", "texture_t"})}));
    add(takeColors(table));
    for (Column& column : table.columns) {
        if (column.property->type == Type::Double)
            input.warn("its 64-bit numbers are rounded to 32 bits.");
        if (!column.used && !column.property->lengthType && !column.isNormal) {
            std::optional<Attribute> custom = interleave(fmt::format("_{}", column.property->name), {&column});
            custom->isDiscrete = column.property->type < Type::Float;
            add(std::move(custom));
            column.used = true;
        }
    }
    return mesh;
}

/// Texture coordinates and colours that faces carry need a vertex for each corner.
Mesh withFaceData(Input& input, const Mesh& shared, const Column& lists, std::span<const std::uint32_t> corners,
                  const Column* uvs, const std::optional<Attribute>& colors)
{
    Mesh mesh = gatherVertices(shared, corners);
    const auto replace = [&](Attribute attribute) {
        if (std::erase_if(mesh.attributes, [&](const Attribute& old) { return old.name == attribute.name; }) > 0)
            input.warn(fmt::format("its faces and vertices both have {}; that of the faces is kept.", attribute.name));
        mesh.attributes.push_back(std::move(attribute));
    };
    Attribute cornerUvs{std::string(attribute::texCoord), 2};
    Attribute cornerColors{std::string(attribute::color), colors ? colors->components : 0};
    for (std::size_t face = 0; face < lists.ends.size(); ++face) {
        for (std::size_t k = 0; k < lists.row(face).size(); ++k) {
            const bool given = uvs && uvs->row(face).size() == 2 * lists.row(face).size();
            if (uvs && !given && !uvs->row(face).empty())
                input.fail(fmt::format("face {}", face),
                           "it has not two texture coordinates for each corner. Export the file again.");
            cornerUvs.values.push_back(given ? float(uvs->row(face)[2 * k]) : 0);
            cornerUvs.values.push_back(given ? float(1 - uvs->row(face)[2 * k + 1]) : 1);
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

std::uint32_t requireVertex(const Input& input, const char* element, std::size_t row, double index, const Mesh& mesh)
{
    if (index < 0 || index >= double(mesh.positions.size()) || index != std::floor(index)) {
        input.fail(fmt::format("{} {}", element, row),
                   fmt::format("vertex index {} is out of range, as there are {} vertices. Export the file again.",
                               index, mesh.positions.size()));
    }
    return std::uint32_t(index);
}

/// −1 ends a strip. Every other triangle is turned round, and those that only join two strips are left out.
void takeStrips(Input& input, Table& table, Mesh& mesh)
{
    const Column* lists = table.take({"vertex_indices", "vertex_index"}, true);
    for (std::size_t row = 0; lists && row < table.rows; ++row) {
        glm::uvec3 last(0);
        std::size_t length = 0;
        for (const double index : lists->row(row)) {
            length = index == -1 || index == UINT32_MAX ? 0 : length + 1;
            if (length > 0)
                last = {last.y, last.z, requireVertex(input, "tristrips", row, index, mesh)};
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
        Material& material =
            model.materials.emplace_back(Material{std::filesystem::path(unquoted(name)).stem().string()});
        Input::FoundImage found = input.findImage(unquoted(name));
        if (!found.image) {
            input.warn(fmt::format("the texture {} {}.", excerpt(name), found.cause()));
            continue;
        }
        material.name = std::filesystem::path(found.image->name).stem().string();
        material.image = int(model.images.size());
        model.images.push_back(std::move(*found.image));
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
        const double number = numbers->values[face];
        if (number >= double(model.materials.size()))
            input.fail(fmt::format("face {}", face),
                       fmt::format("texture {} is out of range, as the header names {}. Export the file again.", number,
                                   model.materials.size()));
        for (std::size_t corner = 2; corner < lists->row(face).size(); ++corner)
            byMaterial[number < 0 ? -1 : int(number)].push_back(mesh.triangles[triangle++]);
    }
    for (; triangle < mesh.triangles.size(); ++triangle)
        byMaterial[0].push_back(mesh.triangles[triangle]);
    for (const auto& [material, triangles] : byMaterial)
        shape.primitives.push_back({extractTriangles(mesh, triangles), material});
}

/// Returns false if faces with data of their own have had the vertices renumbered.
bool takeFaces(Input& input, Table& table, Mesh& mesh)
{
    const Column* lists = table.take({"vertex_indices", "vertex_index"}, true);
    if (!lists || table.rows == 0)
        return true;
    Buffer<std::uint32_t> corners;
    for (std::size_t face = 0; face < table.rows; ++face) {
        if (lists->row(face).size() < 3)
            input.fail(fmt::format("face {}", face),
                       "it has fewer than three corners. Remove it, or export the file again.");
        input.countTriangles(lists->row(face).size() - 2);
        for (const double index : lists->row(face))
            corners.push_back(requireVertex(input, "face", face, index, mesh));
    }
    const Column* uvs = table.take({"texcoord"}, true);
    const std::optional<Attribute> colors = takeColors(table);
    if (uvs || colors) {
        mesh = withFaceData(input, mesh, *lists, corners, uvs, colors);
        std::iota(corners.begin(), corners.end(), 0U);
    }
    for (std::size_t face = 0; face < table.rows; ++face) {
        const std::size_t count = lists->row(face).size();
        addFace(mesh, std::span(corners).subspan(lists->ends[face] - count, count), input.job);
    }
    if (uvs || colors)
        mesh = mergeEqualVertices(mesh);
    return !uvs && !colors;
}

} // namespace
} // namespace tessera::ply

void tessera::readPly(Input& input)
{
    TextReader text(input, {});
    const ply::Header header = ply::readHeader(text);
    ply::BodyReader body(input, text, header.encoding);
    std::map<std::string, ply::Table> tables;
    for (const ply::Element& element : header.elements) {
        if (!tables.emplace(lowerCase(element.name), body.read(element)).second)
            input.fail("header", fmt::format("{} is declared twice. Export the file again.", excerpt(element.name)));
    }
    if (header.encoding == ply::Header::Encoding::Text && text.nextLine())
        text.fail("there is more data than the header counts. Correct the counts, or export the file again.");
    Mesh mesh = takeVertices(input, tables["vertex"]);
    if (takeFaces(input, tables["face"], mesh))
        takeStrips(input, tables["tristrips"], mesh);
    addPrimitives(input, header, tables["face"], std::move(mesh));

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
