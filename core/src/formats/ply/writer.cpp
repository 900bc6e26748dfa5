#include "base/attribute_view.h"
#include "formats/flattened_model.h"
#include "formats/losses.h"
#include "formats/ply/format.h"

#include <algorithm>

namespace tessera::inline formats {
namespace {

struct Columns {
    explicit Columns(const FlattenedModel& flattened)
        : normals(anyHas(flattened, attribute::normal)), uvs(anyHas(flattened, attribute::texCoord))
    {
        for (const FlattenedModel::PlacedMesh& piece : flattened.pieces) {
            for (const Attribute& attribute : piece.mesh->attributes) {
                if (attribute.name == attribute::color)
                    colors = std::max(colors, int(attribute.components));
                if (isCustomNumber(attribute) && std::ranges::count(custom, attribute.name) == 0)
                    custom.push_back(attribute.name);
            }
        }
    }

    [[nodiscard]] std::size_t bytesPerVertex() const
    {
        return sizeof(float) * (3 + (normals ? 3 : 0) + (uvs ? 2 : 0) + custom.size()) + std::size_t(colors);
    }

    bool normals;
    bool uvs;
    int colors = 0;
    std::vector<std::string> custom;
};

struct FaceCounts {
    explicit FaceCounts(const FlattenedModel& flattened)
    {
        for (const FlattenedModel::PlacedMesh& piece : flattened.pieces) {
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
    out.print("ply\nformat binary_little_endian 1.0\ncomment Written by Tessera\nelement vertex {}\n", counts.vertices);
    out.put("property float x\nproperty float y\nproperty float z\n");
    if (columns.normals)
        out.put("property float nx\nproperty float ny\nproperty float nz\n");
    if (columns.uvs)
        out.put("property float s\nproperty float t\n");
    if (columns.colors > 0)
        out.put("property uchar red\nproperty uchar green\nproperty uchar blue\n");
    if (columns.colors > 3)
        out.put("property uchar alpha\n");
    for (const std::string& name : columns.custom)
        out.print("property float {}\n", name.substr(1));
    out.print("element face {}\nproperty list {} {} vertex_indices\nend_header\n", faces.faces,
              faces.fitsAByte ? "uchar" : "int", counts.vertices > INT32_MAX ? "uint" : "int");
}

void writeVertices(const Columns& columns, const Mesh& mesh, Output& output)
{
    const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
    const auto uvs = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
    const Attribute* colors = mesh.find(attribute::color);
    const auto putVertex = [&](RawCursor& out, std::size_t vertex) {
        out.put(mesh.positions[vertex]);
        if (columns.normals)
            out.put(normals.empty() ? glm::vec3(0) : normals[vertex]);
        if (columns.uvs) {
            const glm::vec2 uv = uvs.empty() ? glm::vec2(0, 1) : uvs[vertex];
            out.put(uv.x, 1 - uv.y);
        }
        for (int channel = 0; channel < columns.colors; ++channel) {
            const float value = std::clamp(valueOr(colors, vertex, glm::vec4(1))[channel], 0.0F, 1.0F);
            out.put(std::uint8_t(std::lround(255 * (channel < 3 ? output.encoded(value) : value))));
        }
        for (const std::string& name : columns.custom)
            out.put(valueOr(mesh.find(name), vertex, glm::vec4(0)).x);
    };
    output.putRecords(output.main(), mesh.positions.size(), columns.bytesPerVertex(), putVertex);
}

template <class Count>
void writeFaces(const FaceList& faces, std::uint32_t firstVertex, Output& output)
{
    output.putRuns(output.main(), faces.size(), 16384, [&](Bytes& bytes, std::size_t begin, std::size_t end) {
        RawCursor out =
            bytes.extend((end - begin) * sizeof(Count) + faces.cornersBetween(begin, end) * sizeof firstVertex);
        for (std::size_t face = begin; face < end; ++face) {
            const std::span<const std::uint32_t> corners = faces[face];
            out.put(Count(corners.size()));
            for (std::size_t k = 0; k < corners.size(); ++k)
                out.put(output.wound(corners, k) + firstVertex);
        }
    });
}

} // namespace

void writePly(const Model& model, Output& output)
{
    const FlattenedModel flattened(model, {.up = *output.options.up}, output.sideJob());
    const Columns columns(flattened);
    const FaceCounts faces(flattened);
    output.expect(flattened.counts.vertices + faces.faces);
    writeHeader(columns, flattened.counts, faces, output.main());
    for (const FlattenedModel::PlacedMesh& piece : flattened.pieces)
        writeVertices(columns, *piece.mesh, output);
    std::uint32_t firstVertex = 0;
    for (std::size_t piece = 0; piece < flattened.pieces.size(); ++piece) {
        (faces.fitsAByte ? writeFaces<std::uint8_t> : writeFaces<std::uint32_t>)(faces.ofPieces[piece], firstVertex,
                                                                                 output);
        firstVertex += std::uint32_t(flattened.pieces[piece].mesh->positions.size());
    }
}

} // namespace tessera::inline formats
