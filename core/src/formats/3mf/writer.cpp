#include "base/attribute_view.h"
#include "base/image_type.h"
#include "base/parallel.h"
#include "formats/3mf/format.h"
#include "formats/3mf/mesh_text.h"
#include "formats/3mf/names.h"
#include "formats/3mf/project_writer.h"
#include "formats/3mf/xml.h"
#include "formats/flattened_model.h"

#include "images/images.h"
#include "mesh/edges.h"

#include <algorithm>

namespace tessera::threemf {
namespace {

using Pieces = std::span<const FlattenedModel::PlacedMesh>;

constexpr std::string_view xmlDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

constexpr std::string_view contentTypes =
    R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="png" ContentType="image/png"/>
<Default Extension="jpg" ContentType="image/jpeg"/>
</Types>
)";

std::string relationshipsTo(std::span<const std::string> parts, std::string_view relation)
{
    std::string text = fmt::format(
        "{}<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">\n", xmlDeclaration);
    for (std::size_t index = 0; index < parts.size(); ++index)
        text += fmt::format("<Relationship Target=\"/{}\" Id=\"rel{}\" Type=\"{}\"/>\n", parts[index], index, relation);
    return text + "</Relationships>\n";
}

/// How the triangles of one piece are painted.
struct Property {
    ResourceId group = noResource;
    /// None if each vertex has an entry of its own.
    std::optional<std::uint32_t> entry;

    bool operator==(const Property&) const = default;
};

/// A resource must come before any that uses it, so each is written when it is first needed.
class PackageWriter {
public:
    PackageWriter(const Model& model, Output& output) : m_model(model), m_output(output)
    {
        m_xml.print("{}<model unit=\"millimeter\" xml:lang=\"en-US\" xmlns=\"{}\" xmlns:m=\"{}\">\n<resources>\n",
                    xmlDeclaration, coreSpace, materialSpace);
    }

    void addObject(Pieces pieces, const std::string& name)
    {
        const std::vector<Property> properties = propertiesOf(pieces);
        // A mesh with any properties needs a default.
        const Property usual{properties[0].group, properties[0].entry.value_or(0)};
        m_xml.print(R"(<object id="{}" name="{}" type="model")", m_objects.emplace_back(++m_lastId),
                    escapeForXml(name));
        if (usual.group != noResource)
            m_xml.print(R"( pid="{}" pindex="{}")", usual.group, *usual.entry);
        m_xml.put(">\n<mesh>\n<vertices>\n");
        Buffer<glm::vec3> positions;
        std::vector<const Mesh*> meshes(pieces.size());
        std::ranges::transform(pieces, meshes.begin(), &FlattenedModel::PlacedMesh::mesh);
        const Groups joined = joinVertices(meshes, positions);
        for (const std::uint32_t vertex : joined.first) {
            keepAnswering();
            putVertex(m_xml, positions[vertex]);
        }
        m_xml.put("</vertices>\n<triangles>\n");
        const std::size_t withoutTriangles = m_xml.size();
        std::span<const std::uint32_t> placeOf = joined.groupOf;
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            putTriangles(*pieces[index].mesh, placeOf, properties[index] == usual ? Property() : properties[index]);
            placeOf = placeOf.subspan(pieces[index].mesh->positions.size());
        }
        if (m_xml.size() == withoutTriangles)
            throw FileError(m_output.path().string() + ": a mesh has no triangle with any area, which 3MF needs.");
        m_xml.put("</triangles>\n</mesh>\n</object>\n");
    }

    void write()
    {
        m_xml.put("</resources>\n<build>\n");
        for (const ResourceId object : m_objects)
            m_xml.print("<item objectid=\"{}\"/>\n", object);
        m_xml.put("</build>\n</model>\n");

        const std::string modelName = "3D/3dmodel.model";
        const std::string types = fmt::format("{}{}", xmlDeclaration, contentTypes);
        const std::string toModel = relationshipsTo({&modelName, 1}, modelRelation);
        const std::string toTextures = relationshipsTo(m_textureNames, textureRelation);
        std::vector<PackedPart> parts = {
            {"[Content_Types].xml", types}, {"_rels/.rels", toModel}, {modelName, m_xml.view()}};
        if (!m_textureNames.empty())
            parts.push_back({"3D/_rels/3dmodel.model.rels", toTextures});
        for (std::size_t index = 0; index < m_textureNames.size(); ++index)
            parts.push_back({m_textureNames[index], m_textureBytes[index], true});
        m_output.main().put(pack(parts, m_output.job()));
    }

private:
    void keepAnswering()
    {
        if (++m_elements % 65536 == 0)
            m_output.step(0);
    }

    void putTriangles(const Mesh& mesh, std::span<const std::uint32_t> placeOf, const Property& property)
    {
        bool anyIsCollapsed = false;
        for (const glm::uvec3& triangle : mesh.triangles) {
            keepAnswering();
            const glm::uvec3 wound = m_output.wound(triangle);
            const glm::uvec3 places(placeOf[wound.x], placeOf[wound.y], placeOf[wound.z]);
            anyIsCollapsed |= isCollapsed(places);
            if (isCollapsed(places)) {
                --m_output.counts.triangles;
                continue;
            }
            startTriangle(m_xml, places);
            if (property.group != noResource) {
                putAttribute(m_xml, "pid", property.group);
                for (int k = 0; k < (property.entry ? 1 : 3); ++k)
                    putAttribute(m_xml, std::array{"p1", "p2", "p3"}[k], property.entry.value_or(wound[k]));
            }
            m_xml.put("/>\n");
        }
        if (anyIsCollapsed)
            m_output.warn("3MF cannot hold triangles that have two corners in one place.");
    }

    /// If any is painted, the others are white.
    std::vector<Property> propertiesOf(Pieces pieces)
    {
        std::vector<Property> properties;
        for (const FlattenedModel::PlacedMesh& piece : pieces)
            properties.push_back(propertyOf(piece));
        if (const auto plain = std::ranges::count(properties, Property()); plain > 0 && plain < std::ssize(properties))
            std::ranges::replace(properties, Property(), Property{addColors(nullptr, 1, glm::vec4(1)), 0});
        return properties;
    }

    /// A triangle has a texture, colours at its corners or a material, and never two of them.
    Property propertyOf(const FlattenedModel::PlacedMesh& piece)
    {
        const Material* material = piece.material >= 0 ? &m_model.materials[piece.material] : nullptr;
        const glm::vec4 tint = material ? material->color : glm::vec4(1);
        const Attribute* colors = piece.mesh->find(attribute::color);
        const Attribute* texCoords = piece.mesh->find(attribute::texCoord);
        const ResourceId texture = material && texCoords ? textureFor(material->baseColorMap) : noResource;
        if (texture != noResource) {
            if (colors || tint != glm::vec4(1))
                m_output.warn(fmt::format("3MF cannot hold colours on top of a texture ({}).", material->name));
            return {addTexCoords(texture, viewAs<glm::vec2>(texCoords))};
        }
        if (texCoords)
            m_output.warn("3MF cannot hold texture coordinates (TEXCOORD_0) without a texture.");
        if (colors)
            return {addColors(colors, piece.mesh->positions.size(), tint)};
        return material ? Property{baseMaterials(), piece.material} : Property();
    }

    ResourceId addTexCoords(ResourceId texture, std::span<const glm::vec2> texCoords)
    {
        m_xml.print("<m:texture2dgroup id=\"{}\" texid=\"{}\">\n", ++m_lastId, texture);
        for (const glm::vec2& place : texCoords) {
            keepAnswering();
            m_xml.put("<m:tex2coord");
            putAttribute(m_xml, "u", place.x);
            putAttribute(m_xml, "v", 1 - place.y);
            m_xml.put("/>\n");
        }
        m_xml.put("</m:texture2dgroup>\n");
        return m_lastId;
    }

    ResourceId addColors(const Attribute* colors, std::size_t count, const glm::vec4& tint)
    {
        m_xml.print("<m:colorgroup id=\"{}\">\n", ++m_lastId);
        for (std::size_t vertex = 0; vertex < count; ++vertex) {
            keepAnswering();
            m_xml.print("<m:color color=\"{}\"/>\n", colorText(valueOr(colors, vertex, glm::vec4(1)) * tint));
        }
        m_xml.put("</m:colorgroup>\n");
        return m_lastId;
    }

    /// One group of all the model's.
    ResourceId baseMaterials()
    {
        if (m_baseMaterials != noResource)
            return m_baseMaterials;
        m_xml.print("<basematerials id=\"{}\">\n", m_baseMaterials = ++m_lastId);
        for (const Material& material : m_model.materials) {
            const std::string name = escapeForXml(material.name);
            m_xml.print("<base name=\"{}\" displaycolor=\"{}\"/>\n", name.empty() ? "unnamed" : name,
                        colorText(material.color));
        }
        m_xml.put("</basematerials>\n");
        return m_baseMaterials;
    }

    /// There may be none that can be written.
    ResourceId textureFor(const TextureMap& map)
    {
        if (!map.image)
            return noResource;
        const auto [entry, isNew] = m_textures.try_emplace({map.image, map.wrapU, map.wrapV});
        if (isNew)
            entry->second = addTexture(map);
        return entry->second;
    }

    ResourceId addTexture(const TextureMap& map)
    {
        const EncodedImage& image = *map.image;
        const std::string_view extension = imageTypeBySignature(image.bytes).extension;
        const bool isJpeg = extension == ".jpg";
        std::string bytes = isJpeg || extension == ".png" ? image.bytes : convertToPng(image.bytes);
        if (bytes.empty()) {
            m_output.warn(fmt::format("3MF cannot hold textures that are neither PNG nor JPEG ({}).", image.name));
            return noResource;
        }
        m_textureBytes.push_back(std::move(bytes));
        m_textureNames.push_back(
            fmt::format("3D/Textures/texture{}.{}", m_textureBytes.size(), isJpeg ? "jpg" : "png"));
        const auto styleOf = [](Wrap wrap) {
            return wrap == Wrap::Repeat ? "wrap" : wrap == Wrap::Mirror ? "mirror" : "clamp";
        };
        m_xml.print(
            "<m:texture2d id=\"{}\" path=\"/{}\" contenttype=\"image/{}\" tilestyleu=\"{}\" tilestylev=\"{}\"/>\n",
            ++m_lastId, m_textureNames.back(), isJpeg ? "jpeg" : "png", styleOf(map.wrapU), styleOf(map.wrapV));
        return m_lastId;
    }

    const Model& m_model;
    Output& m_output;
    Bytes m_xml;
    std::size_t m_elements = 0;
    ResourceId m_lastId = 0;
    ResourceId m_baseMaterials = noResource;
    std::vector<ResourceId> m_objects;
    std::map<std::tuple<SharedImageFile, Wrap, Wrap>, ResourceId> m_textures;
    std::vector<std::string> m_textureNames;
    std::vector<std::string> m_textureBytes;
};

} // namespace
} // namespace tessera::threemf

void tessera::write3mf(const Model& model, Output& output)
{
    const FlattenedModel flattened(model, {.up = UpAxis::Z}, output.sideJob());
    warnIfUnprintable(flattened, output);
    const auto* source = sourceAs<threemf::PackageSource>(model);
    if (source) {
        const std::string obstacle = whyNoProject(model, *source, output);
        if (obstacle.empty()) {
            writeProject(model, *source, output);
            return;
        }
        for (const std::string& what : source->beyondModel)
            output.warn(fmt::format("as {}, {} is left out.", obstacle, what));
    }
    const bool isPlate = source != nullptr;
    const auto itemOf = [&](const FlattenedModel::PlacedMesh& piece) {
        return isPlate && source->items.size() == flattened.pieces.back().placement + 1 ? source->items[piece.placement]
                                                                                        : piece.placement;
    };
    threemf::PackageWriter writer(model, output);
    for (threemf::Pieces rest = flattened.pieces; !rest.empty();) {
        const auto isAnother = [&](const FlattenedModel::PlacedMesh& piece) {
            return itemOf(piece) != itemOf(rest[0]);
        };
        const threemf::Pieces own(rest.begin(), isPlate ? std::ranges::find_if(rest, isAnother) : rest.end());
        const bool isOneShape = own.back().placement == own[0].placement;
        writer.addObject(own, isOneShape ? own[0].name : std::string());
        rest = rest.subspan(own.size());
    }
    writer.write();
}
