#include "formats/3mf/project_writer.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/3mf/mesh_text.h"
#include "formats/3mf/names.h"
#include "formats/3mf/painting.h"
#include "formats/3mf/xml.h"
#include "formats/edits.h"
#include "formats/flattened_model.h"
#include "mesh/edges.h"
#include "mesh/vertices.h"

#include <list>

namespace tessera::threemf {
namespace {

using Kind = PropertyGroup::Kind;

/// For one part of the package: what takes the place of some of its bytes, by where those start.
using TextEdits = std::multimap<std::size_t, std::pair<std::size_t, std::string>>;

glm::vec3 toZUp(const glm::vec3& position)
{
    return {position.x, 0.0F - position.z, position.y};
}

/// One volume's vertices and triangles, in the file's axes.
struct VolumeMesh {
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    /// These two are for each triangle. The second has the text of its further attributes.
    std::vector<Paint> paints;
    std::vector<std::string> painting;
};

VolumeMesh meshAsRead(const Object& object, const Volume& volume)
{
    Mesh own =
        withTriangles({object.positions}, std::span(object.triangles).subspan(volume.first, volume.end - volume.first));
    VolumeMesh mesh{std::move(own.positions), std::move(own.triangles)};
    mesh.painting.resize(mesh.triangles.size());
    for (std::size_t triangle = volume.first; triangle < volume.end; ++triangle) {
        mesh.paints.push_back(triangle < object.paints.size() ? object.paints[triangle] : Paint());
        for (const auto& [name, texts] : object.painting) {
            if (const auto text = texts.find(triangle); text != texts.end())
                mesh.painting[triangle - volume.first] += fmt::format(" {}=\"{}\"", name, escapeForXml(text->second));
        }
    }
    return mesh;
}

class ProjectWriter {
public:
    ProjectWriter(const Model& model, const PackageSource& source, Output& output)
        : m_model(model), m_source(source), m_output(output)
    {
    }

    void write()
    {
        for (const auto& [key, volumes] : m_source.volumes) {
            if (std::ranges::any_of(volumes, std::bind_front(&ProjectWriter::hasChanged, this)))
                replaceMesh(key.first, m_source.parts.at(key.first).objects.at(key.second), volumes);
        }
        const Package package(m_source.archive, m_source.files[0], m_output.sideJob());
        std::list<std::string> bytes;
        std::vector<PackedPart> parts;
        for (const std::string& name : package.names()) {
            // A printer would print that, and not the new shape.
            if (!m_edits.empty() && (name.ends_with(".gcode") || name.ends_with(".gcode.md5"))) {
                m_output.advise("the sliced G-code is of the old meshes, and is left out. Slice the project again.");
                continue;
            }
            std::string& text = bytes.emplace_back();
            package.stream(name, [&](std::string_view block) { text += block; });
            if (const auto edits = m_edits.find(entryOf(name)); edits != m_edits.end())
                text = edited(text, edits->second);
            parts.push_back({name, text, name.ends_with(".png") || name.ends_with(".jpg")});
        }
        m_output.main().put(pack(parts, m_output.job()));
    }

private:
    static std::string edited(std::string_view text, const TextEdits& edits)
    {
        std::string result;
        std::size_t done = 0;
        for (const auto& [begin, edit] : edits) {
            result.append(text.substr(done, begin - done)).append(edit.second);
            done = edit.first;
        }
        return result.append(text.substr(done));
    }

    [[nodiscard]] bool hasChanged(const Volume& volume) const
    {
        const auto isAlike = [](const Primitive& now, const Primitive& then) {
            const auto colorsOf = [](const Mesh& mesh) {
                return mesh.find(attribute::color) ? *mesh.find(attribute::color) : Attribute();
            };
            return now.mesh.positions == then.mesh.positions && now.mesh.triangles == then.mesh.triangles &&
                   colorsOf(now.mesh) == colorsOf(then.mesh);
        };
        return volume.shape >= 0 && (m_output.options.flipWinding ||
                                     !std::ranges::equal(m_model.shapes[volume.shape].primitives,
                                                         m_source.shapesAsRead[volume.shape].primitives, isAlike));
    }

    void replaceMesh(const std::string& partName, const Object& object, std::span<const Volume> volumes)
    {
        const ModelPart& part = m_source.parts.at(partName);
        Bytes resources;
        Bytes vertices;
        Bytes triangles;
        std::uint32_t vertexCount = 0;
        std::size_t triangleCount = 0;
        for (const Volume& volume : volumes) {
            VolumeMesh mesh = meshAsRead(object, volume);
            if (hasChanged(volume)) {
                VolumeMesh changed = meshOfShape(volume, resources);
                carryPainting(object, volume, mesh, changed, part.millimetresPerUnit);
                mesh = std::move(changed);
            }
            m_output.step(0);
            for (const glm::vec3& position : mesh.positions)
                putVertex(vertices, position);
            for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
                putTriangle(triangles, mesh, triangle, vertexCount, object.usualPaint);
            if (volume.tag.end > 0)
                m_edits[entryOf(prusaSettings)].insert(
                    {volume.tag.begin,
                     {volume.tag.end,
                      fmt::format(R"(<volume firstid="{}" lastid="{}"{}>)", triangleCount,
                                  triangleCount + mesh.triangles.size() - 1, volume.tag.isEmptyElement ? "/" : "")}});
            vertexCount += std::uint32_t(mesh.positions.size());
            triangleCount += mesh.triangles.size();
        }
        m_edits[partName].insert({object.start, {object.start, std::string(resources.view())}});
        m_edits[partName].insert(
            {object.geometry.begin,
             {object.geometry.end, fmt::format("<vertices>\n{}</vertices>\n<triangles>\n{}</triangles>",
                                               vertices.view(), triangles.view())}});
    }

    static void putTriangle(Bytes& out, const VolumeMesh& mesh, std::size_t triangle, std::uint32_t firstVertex,
                            const Paint& usual)
    {
        startTriangle(out, mesh.triangles[triangle] + firstVertex);
        if (const Paint& paint = mesh.paints[triangle]; paint.group != noResource && paint != usual) {
            putAttribute(out, "pid", paint.group);
            for (int k = 0; k < (paint.entries == glm::uvec3(paint.entries.x) ? 1 : 3); ++k)
                putAttribute(out, std::array{"p1", "p2", "p3"}[k], paint.entries[k]);
        }
        out.put(mesh.painting[triangle]);
        out.put("/>\n");
    }

    /// Colours and texture coordinates get a new group, with an entry for each vertex.
    ResourceId groupFor(const Mesh& mesh, const MaterialKey& key, Bytes& resources)
    {
        if (key.kind != Kind::Colors && key.kind != Kind::TexCoords)
            return key.kind ? key.resource : noResource;
        for (const auto& [name, part] : m_source.parts)
            m_lastId = std::max(m_lastId, part.highestId);
        const bool areColors = key.kind == Kind::Colors;
        const char* tag = areColors ? "m:colorgroup" : "m:texture2dgroup";
        resources.print(R"(<{} xmlns:m="{}" id="{}")", tag, materialSpace, ++m_lastId);
        if (!areColors)
            putAttribute(resources, "texid", key.resource);
        resources.put(">\n");
        const Attribute* values = mesh.find(areColors ? attribute::color : attribute::texCoord);
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const glm::vec4 value = valueOr(values, vertex, glm::vec4(1));
            if (areColors)
                resources.print("<m:color color=\"{}\"/>\n", colorText(value));
            else
                resources.print("<m:tex2coord u=\"{}\" v=\"{}\"/>\n", value.x, 1 - value.y);
        }
        resources.print("</{}>\n", tag);
        return m_lastId;
    }

    VolumeMesh meshOfShape(const Volume& volume, Bytes& resources)
    {
        std::vector<const Mesh*> meshes;
        for (const Primitive& primitive : m_model.shapes[volume.shape].primitives)
            meshes.push_back(&primitive.mesh);
        Buffer<glm::vec3> positions;
        const Groups joined = joinVertices(meshes, positions);
        VolumeMesh result;
        for (const std::uint32_t vertex : joined.first)
            result.positions.push_back(toZUp(positions[vertex]));
        std::span<const std::uint32_t> placeOf = joined.groupOf;
        for (std::size_t index = 0; index < meshes.size(); ++index) {
            const MaterialKey& key = volume.keys[index];
            const ResourceId group = groupFor(*meshes[index], key, resources);
            for (const glm::uvec3& triangle : meshes[index]->triangles) {
                const glm::uvec3 wound = m_output.wound(triangle);
                const glm::uvec3 places(placeOf[wound.x], placeOf[wound.y], placeOf[wound.z]);
                if (isCollapsed(places))
                    continue;
                result.triangles.push_back(places);
                result.paints.push_back({group, key.kind == Kind::BaseMaterials ? glm::uvec3(key.index) : wound});
            }
            placeOf = placeOf.subspan(meshes[index]->positions.size());
        }
        if (result.triangles.empty())
            throw FileError(m_output.path().string() + ": a mesh has no triangle with any area, which 3MF needs.");
        result.painting.resize(result.triangles.size());
        return result;
    }

    void carryPainting(const Object& object, const Volume& volume, const VolumeMesh& from, VolumeMesh& to,
                       double millimetresPerUnit)
    {
        // Half the width of the usual nozzle.
        const double finest = 0.2 / millimetresPerUnit;
        if (std::ranges::all_of(from.painting, &std::string::empty))
            return;
        const TriangleTree tree(from.positions, from.triangles, m_output.sideJob());
        for (const auto& entry : object.painting) {
            const Painting painting(tree, from.triangles.size(), entry.second, volume.first);
            if (!painting.isWhole())
                m_output.warn(fmt::format("some of the painting in {} is not as slicers write it, and is left out.",
                                          entry.first));
            const auto paintOne = [&](std::size_t triangle) {
                const glm::uvec3& at = to.triangles[triangle];
                if (const std::string text =
                        painting.textFor({to.positions[at.x], to.positions[at.y], to.positions[at.z]}, finest);
                    !text.empty())
                    to.painting[triangle] += fmt::format(" {}=\"{}\"", entry.first, text);
            };
            parallelForEach(to.triangles.size(), m_output.sideJob(), paintOne, 16);
        }
    }

    const Model& m_model;
    const PackageSource& m_source;
    Output& m_output;
    /// By entryOf() each part's name.
    std::map<std::string, TextEdits> m_edits;
    ResourceId m_lastId = 0;
};

} // namespace

std::string whyNoProject(const Model& model, const PackageSource& source, const Output& output)
{
    if (output.options.scale != 1)
        return "it is scaled";
    const Edits edits(model, &source);
    const auto isPlacedAlike = [](const Node& now, const Node& then) {
        return now.shape == then.shape && now.parent == then.parent && now.visible && now.instances.empty() &&
               haveSameTransform(now, then);
    };
    const auto hasSameLook = [](const Primitive& now, const Primitive& then) {
        return now.material == then.material &&
               (now.mesh.find(attribute::color) != nullptr) == (then.mesh.find(attribute::color) != nullptr);
    };
    const auto hasSameParts = [&](const Shape& now, const Shape& then) {
        return now.name == then.name && std::ranges::equal(now.primitives, then.primitives, hasSameLook);
    };
    const auto isSameMaterial = [](const Material& now, const Material& then) {
        return now.name == then.name && now.color == then.color && now.baseColorMap == then.baseColorMap;
    };
    if (!edits.shapes.isIdentity() || !std::ranges::equal(model.nodes, source.original.nodes, isPlacedAlike) ||
        !std::ranges::equal(model.shapes, source.shapesAsRead, hasSameParts) ||
        !std::ranges::equal(model.materials, source.original.materials, isSameMaterial))
        return "its parts, their places or their colours have changed";
    return source.obstacle;
}

void writeProject(const Model& model, const PackageSource& source, Output& output)
{
    ProjectWriter(model, source, output).write();
}

} // namespace tessera::threemf
