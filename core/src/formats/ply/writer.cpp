#include "base/attribute_view.h"
#include "formats/flattened_model.h"
#include "formats/losses.h"
#include "formats/ply/format.h"

#include <algorithm>

namespace tessera {
namespace {

struct Columns {
    explicit Columns(const FlattenedModel& flattened)
        : normals(anyHas(flattened, attribute::normal)), uvs(anyHas(flattened, attribute::texCoord))
    {
        for (const FlattenedModel::Piece& piece : flattened.pieces) {
            for (const Attribute& attribute : piece.mesh->attributes) {
                if (attribute.name == attribute::color)
                    colors = std::max(colors, int(attribute.components));
                if (isCustomNumber(attribute) && std::ranges::count(custom, attribute.name) == 0)
                    custom.push_back(attribute.name);
            }
        }
    }

    bool normals;
    bool uvs;
    int colors = 0;
    std::vector<std::string> custom;
};

struct FaceCounts {
    explicit FaceCounts(const FlattenedModel& flattened)
    {
        for (const FlattenedModel::Piece& piece : flattened.pieces) {
            const FaceList& list = ofPieces.emplace_back(*piece.mesh);
            faces += list.size();
            for (std::size_t face = 0; face < list.size(); ++face)
                fitsAByte &= list[face].size() <= UINT8_MAX;
        }
    }

    std::vector<FaceList> ofPieces;
    std::uint64_t faces = 0;
    /// Whether every face's number of corners does.
    bool fitsAByte = true;
};

void writeHeader(const Columns& columns, const MeshCounts& counts, const FaceCounts& faces, Stream& out)
{
    const auto declare = [&](bool wanted, const char* type, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) {
            if (wanted)
                out.print("property {} {}\n", type, name);
        }
    };
    out.print("ply\nformat binary_little_endian 1.0\ncomment Written by Tessera\nelement vertex {}\n", counts.vertices);
    declare(true, "float", {"x", "y", "z"});
    declare(columns.normals, "float", {"nx", "ny", "nz"});
    declare(columns.uvs, "float", {"s", "t"});
    declare(columns.colors > 0, "uchar", {"red", "green", "blue"});
    declare(columns.colors > 3, "uchar", {"alpha"});
    for (const std::string& name : columns.custom)
        declare(true, "float", {std::string_view(name).substr(1)});
    out.print("element face {}\nproperty list {} {} vertex_indices\nend_header\n", faces.faces,
              faces.fitsAByte ? "uchar" : "int", counts.vertices > INT32_MAX ? "uint" : "int");
}

void writeVertices(const Columns& columns, const Mesh& mesh, Output& output)
{
    const Attribute* normals = mesh.find(attribute::normal);
    const Attribute* uvs = mesh.find(attribute::texCoord);
    const Attribute* colors = mesh.find(attribute::color);
    output.putEach(output.main(), mesh.positions.size(), [&](Bytes& out, std::size_t vertex) {
        out.putRaw(mesh.positions[vertex]);
        if (columns.normals)
            out.putRaw(normals ? viewAs<glm::vec3>(normals)[vertex] : glm::vec3(0));
        if (columns.uvs) {
            const glm::vec2 uv = uvs ? viewAs<glm::vec2>(uvs)[vertex] : glm::vec2(0, 1);
            out.putRaw(glm::vec2(uv.x, 1 - uv.y));
        }
        for (int channel = 0; channel < columns.colors; ++channel) {
            const float value = std::clamp(valueOr(colors, vertex, glm::vec4(1))[channel], 0.0F, 1.0F);
            out.putRaw(std::uint8_t(std::lround(255 * (channel < 3 ? output.encoded(value) : value))));
        }
        for (const std::string& name : columns.custom)
            out.putRaw(valueOr(mesh.find(name), vertex, glm::vec4(0)).x);
    });
}

void writeFaces(const FaceList& faces, bool countsInAByte, std::uint32_t firstVertex, Output& output)
{
    output.putEach(output.main(), faces.size(), [&](Bytes& out, std::size_t face) {
        const std::span<const std::uint32_t> corners = faces[face];
        if (countsInAByte)
            out.putRaw(std::uint8_t(corners.size()));
        else
            out.putRaw(std::uint32_t(corners.size()));
        for (std::size_t k = 0; k < corners.size(); ++k)
            out.putRaw(output.wound(corners, k) + firstVertex);
    });
}

} // namespace

void writePly(const Model& model, Output& output)
{
    const FlattenedModel flattened(model, {.up = output.options.up}, output.sideJob());
    const Columns columns(flattened);
    const FaceCounts faces(flattened);
    output.expect(flattened.counts.vertices + faces.faces);
    writeHeader(columns, flattened.counts, faces, output.main());
    for (const FlattenedModel::Piece& piece : flattened.pieces)
        writeVertices(columns, *piece.mesh, output);
    std::uint32_t firstVertex = 0;
    for (std::size_t piece = 0; piece < flattened.pieces.size(); ++piece) {
        writeFaces(faces.ofPieces[piece], faces.fitsAByte, firstVertex, output);
        firstVertex += std::uint32_t(flattened.pieces[piece].mesh->positions.size());
    }
}

} // namespace tessera
