#include "base/attribute_view.h"
#include "base/buffers.h"
#include "base/text.h"
#include "formats/flattened_model.h"
#include "formats/io/vertex_texts.h"
#include "formats/obj/format.h"
#include "formats/obj/material_writer.h"
#include "formats/obj/source.h"
#include "mesh/grouping.h"

#include <algorithm>
#include <utility>

namespace tessera::inline formats {
namespace {

std::vector<bool> findKeptMaps(const Edits& edits)
{
    std::vector<bool> kept(edits.model.materials.size());
    for (std::size_t material = 0; material < kept.size(); ++material)
        kept[material] = keepsMaps(edits, material);
    return kept;
}

class ObjWriter {
public:
    ObjWriter(const Model& model, Output& output)
        : m_model(model), m_source(sourceAs<ObjSource>(model)), m_edits(model, m_source),
          m_flattened(model, {.up = *output.options.up, .keepsMapping = findKeptMaps(m_edits)}, output.sideJob()),
          m_isColored(anyHas(m_flattened, attribute::color)), m_output(output), m_out(output.main())
    {
    }

    void write()
    {
        m_output.expect(3 * m_flattened.counts.vertices + m_flattened.counts.triangles);
        m_out.put("# Written by Tessera\n");
        m_names = materialNames(m_model);
        if (!m_names.empty()) {
            Bytes library;
            writeMaterialLibrary(m_edits, m_names, library, m_output);
            m_out.print("mtllib {}\n", m_output.copyBeside("", ".mtl", library.view()));
        }
        const auto& pieces = m_flattened.pieces;
        for (auto first = pieces.begin(); first != pieces.end();) {
            const auto last = std::find_if(first, pieces.end(),
                                           [&](const auto& piece) { return piece.placement != first->placement; });
            writeObject({first, last});
            first = last;
        }
    }

private:
    void writeObject(std::span<const FlattenedModel::PlacedMesh> pieces)
    {
        if (const std::string name = singleLine(pieces[0].name); !name.empty())
            m_out.print("o {}{}\n", name, name.ends_with('\\') ? "_" : "");
        const Groups places = writePositions(pieces);
        std::span<const std::uint32_t> placeOf = places.groupOf;
        EdgeValues written;
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            writeAttributes(*pieces[index].mesh);
            if (const int entry = m_edits.entryOfPrimitive(pieces[index].shape, pieces[index].primitive); entry >= 0)
                m_out.put(m_source->groupings[entry]);
            writeFaces(pieces[index], placeOf);
            writeCreases(*pieces[index].mesh, placeOf, written);
            placeOf = placeOf.subspan(pieces[index].mesh->positions.size());
        }
        m_positions += places.first.size();
    }

    /// OBJ numbers positions apart from other attributes, so copies at a seam become one again.
    Groups writePositions(std::span<const FlattenedModel::PlacedMesh> pieces)
    {
        Buffer<glm::vec3> positions;
        Buffer<glm::vec3> colors;
        for (const FlattenedModel::PlacedMesh& piece : pieces) {
            const Attribute* color = piece.mesh->find(attribute::color);
            if (color && color->components > 3)
                m_output.warn("OBJ cannot hold the alpha of vertex colours.");
            append(positions, piece.mesh->positions);
            for (std::size_t vertex = 0; m_isColored && vertex < piece.mesh->positions.size(); ++vertex)
                colors.push_back(valueOr(color, vertex, glm::vec4(1)));
        }
        Groups places = groupEqual(
            positions.size(), [&](std::size_t vertex) { return hashOf(positions[vertex]); },
            [&](std::size_t a, std::size_t b) {
                return positions[a] == positions[b] && (!m_isColored || colors[a] == colors[b]);
            },
            m_output.sideJob());
        m_output.putEach(m_out, places.first.size(), [&](Bytes& out, std::size_t place) {
            const std::uint32_t vertex = places.first[place];
            out.put("v");
            out.putNumbers(positions[vertex]);
            for (int channel = 0; m_isColored && channel < 3; ++channel)
                putColorChannel(out, colors[vertex][channel]);
            out.put("\n");
        });
        return places;
    }

    /// Rounded, so that an sRGB value that was read comes out as it went in.
    void putColorChannel(Bytes& out, float linear) const
    {
        if (m_output.options.vertexColors == ColorEncoding::Srgb)
            out.putRounded(m_output.encoded(linear), 6);
        else
            out.putNumber(linear);
    }

    void writeAttributes(const Mesh& mesh)
    {
        const auto uvs = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
        m_output.putEach(m_out, uvs.size(), [&](Bytes& out, std::size_t vertex) {
            out.put("vt");
            out.putNumber(uvs[vertex].x);
            out.putRounded(1.0 - uvs[vertex].y, 7);
            out.put("\n");
        });
        const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
        m_output.putEach(m_out, normals.size(), [&](Bytes& out, std::size_t vertex) {
            out.put("vn");
            out.putNumbers(normals[vertex]);
            out.put("\n");
        });
    }

    void writeCreases(const Mesh& mesh, std::span<const std::uint32_t> placeOf, EdgeValues& written)
    {
        for (std::size_t side = 0; hasCreases(mesh) && side < 3 * mesh.triangles.size(); ++side) {
            const std::uint32_t start = placeOf[startOf(mesh.triangles, side)];
            const std::uint32_t end = placeOf[endOf(mesh.triangles, side)];
            if (const float sharpness = mesh.sharpness[side / 3][int(side % 3)]; sharpness > written.at(start, end)) {
                written.raise(start, end, sharpness);
                m_out.print("t crease 2/1/0 {} {} {}\n", m_positions + start, m_positions + end,
                            std::min(sharpness, infinitelySharp));
            }
        }
    }

    void writeFaces(const FlattenedModel::PlacedMesh& piece, std::span<const std::uint32_t> placeOf)
    {
        if (std::exchange(m_material, piece.material) != piece.material)
            m_out.print("usemtl {}\n", piece.material < 0 ? "(null)" : m_names[piece.material]);
        const bool hasUvs = piece.mesh->find(attribute::texCoord) != nullptr;
        const bool hasNormals = piece.mesh->find(attribute::normal) != nullptr;
        const auto putCorner = [&](Bytes& out, std::uint32_t vertex) {
            out.put(" ");
            out.putInteger(m_positions + placeOf[vertex] + 1);
            if (hasUvs || hasNormals)
                out.put("/");
            if (hasUvs)
                out.putInteger(m_uvs + vertex + 1);
            if (hasNormals) {
                out.put("/");
                out.putInteger(m_normals + vertex + 1);
            }
        };
        const FaceList faces(*piece.mesh);
        m_output.putRuns(m_out, faces.size(), 8192, [&](Bytes& out, std::size_t begin, std::size_t end) {
            VertexTexts texts;
            for (std::size_t face = begin; face < end; ++face) {
                const std::span<const std::uint32_t> corners = faces[face];
                out.put("f");
                for (std::size_t k = 0; k < corners.size(); ++k)
                    texts.put(out, m_output.wound(corners, k), putCorner);
                out.put("\n");
            }
        });
        m_uvs += hasUvs ? piece.mesh->positions.size() : 0;
        m_normals += hasNormals ? piece.mesh->positions.size() : 0;
    }

    const Model& m_model;
    const ObjSource* m_source;
    const Edits m_edits;
    const FlattenedModel m_flattened;
    const bool m_isColored;
    Output& m_output;
    Stream& m_out;
    std::vector<std::string> m_names;
    int m_material = -1;
    std::uint64_t m_positions = 0;
    std::uint64_t m_uvs = 0;
    std::uint64_t m_normals = 0;
};

} // namespace

void writeObj(const Model& model, Output& output)
{
    ObjWriter(model, output).write();
}

} // namespace tessera::inline formats
