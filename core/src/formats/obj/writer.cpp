#include "base/srgb.h"
#include "formats/flattened.h"
#include "formats/images.h"
#include "formats/losses.h"
#include "formats/obj/source.h"
#include "formats/writers.h"
#include "mesh/grouping.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace tessera {
namespace {

bool objHolds(const Attribute& attribute)
{
    return attribute.name == attribute::normal || attribute.name == attribute::texCoord ||
           attribute.name == attribute::color;
}

/// Materials are found by name, so each needs one of its own.
std::vector<std::string> materialNames(const Model& model)
{
    std::vector<std::string> names;
    std::set<std::string> taken;
    for (const Material& material : model.materials) {
        std::string name = singleLine(material.name);
        if (name.empty() || name.ends_with('\\'))
            name += "material";
        while (!taken.insert(name).second)
            name += fmt::format("_{}", names.size());
        names.push_back(name);
    }
    return names;
}

/// Some readers fail on a map's options, so clamping is asked for only where it would show.
bool needsClamping(const Model& model, std::size_t material)
{
    if (model.materials[material].wrapU != Wrap::Clamp || model.materials[material].wrapV != Wrap::Clamp)
        return false;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            const Attribute* uvs = primitive.mesh.find(attribute::texCoord);
            if (primitive.material == int(material) && uvs &&
                std::ranges::any_of(uvs->values, [](float value) { return value < 0 || value > 1; }))
                return true;
        }
    }
    return false;
}

void writeMaterials(const Model& model, const std::vector<std::string>& names, Stream& out, Output& output)
{
    std::map<const EncodedImage*, std::string> written;
    const auto fileOf = [&](const EncodedImage& image) {
        std::string& name = written[&image];
        if (name.empty()) {
            // An image that was written for this file before keeps its name.
            const std::string prefix = output.path().stem().string() + "_";
            const std::filesystem::path original =
                image.name.substr(image.name.starts_with(prefix) ? prefix.size() : 0);
            const auto type = identifyImage(image.bytes);
            auto [stream, file] =
                output.addBeside(fmt::format("_{}", image.name.empty() ? "texture" : original.stem().string()),
                                 type ? type->extension : ".bin");
            stream.put(image.bytes);
            name = file;
        }
        return name;
    };

    const auto* source = sourceAs<ObjSource>(model);
    for (std::size_t index = 0; index < names.size(); ++index) {
        out.print("{}newmtl {}\n", index > 0 ? "\n" : "", names[index]);
        if (source) {
            for (const ObjSource::Statement& line : source->materials[index])
                out.print("{}{}{}\n", line.text, line.image < 0 ? "" : " ",
                          line.image < 0 ? "" : fileOf(source->images[line.image]));
            continue;
        }
        const Material& material = model.materials[index];
        out.print("Kd {:.6g} {:.6g} {:.6g}\nKs 0.2 0.2 0.2\nNs {:.0f}\nd {:.6g}\nillum 2\n", toSrgb(material.color.r),
                  toSrgb(material.color.g), toSrgb(material.color.b),
                  std::min(1000.0, 2 / std::pow(std::max(material.roughness, 0.1F), 4) - 2), material.color.a);
        if (material.image < 0)
            continue;
        out.print("map_Kd {}{}\n", needsClamping(model, index) ? "-clamp on " : "",
                  fileOf(model.images[material.image]));
        if (material.texCoordSet != 0 || material.uvTransform != glm::mat3(1) || material.wrapU == Wrap::Mirror ||
            material.wrapV == Wrap::Mirror)
            output.warn(fmt::format("OBJ cannot hold the texture's transform, mirroring or coordinate set in {}.",
                                    names[index]));
    }
}

class ObjWriter {
public:
    ObjWriter(const Model& model, Output& output)
        : m_model(model), m_flattened(model), m_output(output), m_out(output.main())
    {
    }

    void write()
    {
        m_out.put("# Written by Tessera\n");
        m_names = materialNames(m_model);
        if (!m_names.empty()) {
            auto [stream, name] = m_output.addBeside("", ".mtl");
            m_out.print("mtllib {}\n", name);
            writeMaterials(m_model, m_names, stream, m_output);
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
    void step() { m_output.step(2 * m_flattened.counts.vertices + m_flattened.counts.triangles); }

    void writeObject(std::span<const FlattenedModel::Piece> pieces)
    {
        if (const std::string name = singleLine(pieces[0].name); !name.empty())
            m_out.print("o {}{}\n", name, name.ends_with('\\') ? "_" : "");
        const Groups places = writePositions(pieces);
        const auto* source = sourceAs<ObjSource>(m_model);
        std::span<const std::uint32_t> placeOf = places.groupOf;
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            writeAttributes(*pieces[index].mesh);
            if (source)
                m_out.put(source->groupings[pieces[0].placement][index]);
            writeFaces(pieces[index], placeOf);
            placeOf = placeOf.subspan(pieces[index].mesh->positions.size());
        }
        m_positions += places.first.size();
    }

    /// OBJ numbers positions apart from other attributes, so copies at a seam become one again.
    Groups writePositions(std::span<const FlattenedModel::Piece> pieces)
    {
        Buffer<glm::vec3> positions;
        Buffer<glm::vec3> colors;
        const bool colored = anyHas(m_flattened, attribute::color);
        for (const FlattenedModel::Piece& piece : pieces) {
            const Attribute* color = piece.mesh->find(attribute::color);
            if (color && color->components > 3)
                m_output.warn("OBJ cannot hold the alpha of vertex colours.");
            for (std::size_t vertex = 0; vertex < piece.mesh->positions.size(); ++vertex) {
                positions.push_back(piece.mesh->positions[vertex]);
                if (colored)
                    colors.push_back(valueOr(color, vertex, glm::vec4(1)));
            }
        }
        Groups places = groupEqual(
            positions.size(), [&](std::size_t vertex) { return step(), hashOf(positions[vertex]); },
            [&](std::size_t a, std::size_t b) {
                return positions[a] == positions[b] && (!colored || colors[a] == colors[b]);
            });
        for (const std::uint32_t vertex : places.first) {
            m_out.put("v");
            m_out.putNumbers(positions[vertex]);
            if (colored)
                m_out.putNumbers(colors[vertex]);
            m_out.put("\n");
        }
        return places;
    }

    void writeAttributes(const Mesh& mesh)
    {
        const Attribute* uvs = mesh.find(attribute::texCoord);
        const Attribute* normals = mesh.find(attribute::normal);
        for (std::size_t vertex = 0; uvs && vertex < mesh.positions.size(); ++vertex) {
            m_out.put("vt");
            m_out.putNumber(uvs->values[2 * vertex]);
            m_out.putRounded(1.0 - uvs->values[2 * vertex + 1], 7);
            m_out.put("\n");
        }
        for (std::size_t vertex = 0; normals && vertex < mesh.positions.size(); ++vertex) {
            m_out.put("vn");
            m_out.putNumbers(valueOr(normals, vertex, glm::vec4(0)));
            m_out.put("\n");
            step();
        }
    }

    void writeFaces(const FlattenedModel::Piece& piece, std::span<const std::uint32_t> placeOf)
    {
        if (std::exchange(m_material, piece.material) != piece.material)
            m_out.print("usemtl {}\n", piece.material < 0 ? "(null)" : m_names[piece.material]);
        const bool hasUvs = piece.mesh->find(attribute::texCoord) != nullptr;
        const bool hasNormals = piece.mesh->find(attribute::normal) != nullptr;
        const auto putIndex = [&](std::string_view before, std::uint64_t index) {
            const fmt::format_int text(index + 1);
            m_out.put(before);
            m_out.put({text.data(), text.size()});
        };
        for (const glm::uvec3& triangle : piece.mesh->triangles) {
            const glm::uvec3 corners = m_output.wound(triangle);
            for (int k = 0; k < 3; ++k) {
                putIndex(k == 0 ? "f " : " ", m_positions + placeOf[corners[k]]);
                if (hasUvs)
                    putIndex("/", m_uvs + corners[k]);
                if (hasNormals)
                    putIndex(hasUvs ? "/" : "//", m_normals + corners[k]);
            }
            m_out.put("\n");
            step();
        }
        m_uvs += hasUvs ? piece.mesh->positions.size() : 0;
        m_normals += hasNormals ? piece.mesh->positions.size() : 0;
    }

    const Model& m_model;
    const FlattenedModel m_flattened;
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
    warnOfLosses(model,
                 {.format = "OBJ",
                  .holdsAttribute = objHolds,
                  .materialNames = true,
                  .materialLooks = true,
                  .shapeNames = true,
                  .keepsSource = sourceAs<ObjSource>(model) != nullptr},
                 output);
    ObjWriter(model, output).write();
}

} // namespace tessera
