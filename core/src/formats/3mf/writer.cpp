#include "base/image_type.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/3mf/format.h"
#include "formats/3mf/lib3mf.h"
#include "formats/3mf/package.h"
#include "formats/flattened_model.h"
#include "formats/losses.h"
#include "formats/source.h"
#include "images/images.h"
#include "mesh/edges.h"
#include "model/solid.h"

#include <algorithm>

namespace tessera {
namespace {

using lib3mf::Handle;
using Pieces = std::span<const FlattenedModel::Piece>;

/// lib3mf writes any bytes that it is given, and XML allows neither control characters nor U+FFFE and U+FFFF.
std::string xmlName(std::string_view name)
{
    std::string text = escapeInvalidUtf8(singleLine(name));
    for (const char* forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
        for (std::size_t at = 0; (at = text.find(forbidden, at)) != std::string::npos;)
            text.replace(at, 3, "\xef\xbf\xbd");
    }
    return text;
}

NMR::MODELMESHCOLOR_SRGB encodedColor(const glm::vec4& linear)
{
    const glm::vec4 inRange = glm::clamp(linear, 0.0F, 1.0F);
    const glm::vec4 stored =
        glm::round(glm::vec4(toSrgb(inRange.r), toSrgb(inRange.g), toSrgb(inRange.b), inRange.a) * 255.0F);
    // lib3mf takes four zeros for no colour.
    return {BYTE(stored.r), BYTE(stored.g), BYTE(stored.b), BYTE(stored == glm::vec4(0) ? 1 : stored.a)};
}

/// A slicer tells what is closed by the numbers of the vertices, so those in one place must have one. A piece that is
/// closed by itself stays apart from any that it touches.
Groups joinVertices(Pieces pieces, Buffer<glm::vec3>& positions)
{
    Buffer<std::uint32_t> solidOf;
    for (std::uint32_t index = 0; index < pieces.size(); ++index) {
        SolidSum alone;
        alone.add(*pieces[index].mesh);
        std::ranges::copy(pieces[index].mesh->positions, std::back_inserter(positions));
        solidOf.resize(positions.size(), alone.solid().isClosed ? index + 1 : 0);
    }
    return groupEqual(
        positions.size(), [&](std::size_t vertex) { return mixHash(hashOf(positions[vertex]), solidOf[vertex]); },
        [&](std::size_t a, std::size_t b) { return positions[a] == positions[b] && solidOf[a] == solidOf[b]; });
}

/// lib3mf goes back to fill in what it has written.
struct MemoryFile {
    static DWORD write(const char* bytes, DWORD count, MemoryFile* file)
    {
        file->bytes.replace(file->at, count, bytes, count);
        file->at += count;
        return 0;
    }
    static DWORD seek(ULONG64 to, MemoryFile* file)
    {
        file->at = to;
        return 0;
    }

    std::string bytes;
    std::size_t at = 0;
};

class PackageWriter {
public:
    PackageWriter(const Model& model, Output& output) : m_model(model), m_output(output)
    {
        TESSERA_3MF(model_setunit)(m_session.model, NMR::MODELUNIT_MILLIMETER);
    }

    void addObject(Pieces pieces, const std::string& name)
    {
        const Handle object = TESSERA_3MF(model_addmeshobject).handle(m_session.model);
        TESSERA_3MF(object_setnameutf8)(object, xmlName(name).c_str());
        const std::vector<Buffer<glm::uvec3>> kept = setGeometry(object, pieces);
        Painter painter{TESSERA_3MF(meshobject_createpropertyhandler).handle(object),
                        TESSERA_3MF(object_createdefaultpropertyhandler).handle(object)};
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            checkpoint(m_output.sideJob(), 0);
            paint(painter, pieces[index], kept[index]);
        }
        // A mesh with any properties needs a default, which the triangles without one then have.
        if (painter.hasPainted)
            TESSERA_3MF(defaultpropertyhandler_setcolorrgb)(painter.ofObject, BYTE{255}, BYTE{255}, BYTE{255});
        TESSERA_3MF(object_setuuidutf8)(object, nextUuid().c_str());
        const Handle item = TESSERA_3MF(model_addbuilditem).handle(m_session.model, object.get(), nullptr);
        TESSERA_3MF(builditem_setuuidutf8)(item, nextUuid().c_str());
    }

    void write()
    {
        TESSERA_3MF(model_setbuilduuidutf8)(m_session.model, nextUuid().c_str());
        const Handle writer = TESSERA_3MF(model_querywriter).handle(m_session.model, "3mf");
        lib3mf::Progress progress{[&](int percent) { m_output.reportShare(percent / 100.0); }};
        TESSERA_3MF(writer_setprogresscallback)(writer, lib3mf::Progress::report, &progress);
        MemoryFile file;
        progress.during([&] {
            TESSERA_3MF(writer_writetocallback)
            (writer, reinterpret_cast<void*>(MemoryFile::write), reinterpret_cast<void*>(MemoryFile::seek), &file);
        });
        m_output.main().put(repacked(file.bytes));
    }

private:
    struct Painter {
        Handle ofTriangles;
        Handle ofObject;
        DWORD next = 0;
        bool hasPainted = false;
    };

    /// lib3mf's own are random. These come from the vertices, so that equal models make equal files.
    std::string nextUuid()
    {
        const std::uint64_t high = m_hash = mixHash(m_hash, 1);
        const std::uint64_t low = m_hash = mixHash(m_hash, 2);
        return fmt::format("{:08x}-{:04x}-4{:03x}-8{:03x}-{:012x}", high >> 32, high >> 16 & 0xffff, high & 0xfff,
                           low >> 52, low & 0xffff'ffff'ffff);
    }

    /// Returns each piece's triangles as they are written, by its own vertices. The format allows none that is
    /// collapsed.
    std::vector<Buffer<glm::uvec3>> setGeometry(const Handle& object, Pieces pieces)
    {
        Buffer<glm::vec3> all;
        const Groups joined = joinVertices(pieces, all);
        Buffer<glm::vec3> positions;
        for (const std::uint32_t vertex : joined.first) {
            if (glm::any(glm::greaterThan(glm::abs(all[vertex]), glm::vec3(1e9F))))
                throw LimitError(m_output.path().string() +
                                 ": a coordinate passes lib3mf's limit of 1e9 millimetres. Scale the model down.");
            positions.push_back(all[vertex]);
            m_hash = mixHash(m_hash, hashOf(all[vertex]));
        }
        std::vector<Buffer<glm::uvec3>> kept;
        Buffer<glm::uvec3> triangles;
        const std::uint32_t* placeOf = joined.groupOf.data();
        for (const FlattenedModel::Piece& piece : pieces) {
            Buffer<glm::uvec3>& own = kept.emplace_back();
            for (const glm::uvec3& triangle : piece.mesh->triangles) {
                const glm::uvec3 wound = m_output.wound(triangle);
                if (const glm::uvec3 places(placeOf[wound.x], placeOf[wound.y], placeOf[wound.z]);
                    !isCollapsed(places)) {
                    own.push_back(wound);
                    triangles.push_back(places);
                }
            }
            if (own.size() < piece.mesh->triangles.size())
                m_output.warn("3MF cannot hold triangles that have two corners in one place.");
            placeOf += piece.mesh->positions.size();
        }
        if (triangles.empty())
            throw FileError(m_output.path().string() + ": a mesh has no triangle with any area, which 3MF needs.");
        TESSERA_3MF(meshobject_setgeometry)
        (object, reinterpret_cast<NMR::MODELMESHVERTEX*>(positions.data()), DWORD(positions.size()),
         reinterpret_cast<NMR::MODELMESHTRIANGLE*>(triangles.data()), DWORD(triangles.size()));
        return kept;
    }

    /// A triangle has a texture, colours at its corners or a material, and never two of them.
    void paint(Painter& painter, const FlattenedModel::Piece& piece, std::span<const glm::uvec3> triangles)
    {
        const Material* material = piece.material >= 0 ? &m_model.materials[piece.material] : nullptr;
        const glm::vec4 tint = material ? material->color : glm::vec4(1);
        const Attribute* colors = piece.mesh->find(attribute::color);
        const Attribute* texCoords = piece.mesh->find(attribute::texCoord);
        const DWORD texture = material && texCoords ? textureFor(*material) : 0;
        if (texCoords && texture == 0)
            m_output.warn("3MF cannot hold texture coordinates (TEXCOORD_0) without a texture.");
        if (texture != 0 && (colors || tint != glm::vec4(1)))
            m_output.warn(fmt::format("3MF cannot hold colours on top of a texture ({}).", material->name));
        const DWORD baseMaterial = material && texture == 0 && !colors ? baseMaterialFor(piece.material) : 0;
        for (const glm::uvec3& triangle : triangles) {
            if (texture != 0)
                setTexture(painter, texture, *texCoords, triangle);
            else if (colors)
                setColors(painter, *colors, tint, triangle);
            else if (material)
                TESSERA_3MF(propertyhandler_setbasematerial)
            (painter.ofTriangles, painter.next, m_groupId, baseMaterial);
            ++painter.next;
        }
        painter.hasPainted |= material || colors;
    }

    static void setTexture(const Painter& painter, DWORD texture, const Attribute& texCoords,
                           const glm::uvec3& triangle)
    {
        NMR::MODELMESHTEXTURE2D laid{texture};
        for (int k = 0; k < 3; ++k) {
            const glm::vec4 place = valueOr(&texCoords, triangle[k], glm::vec4(0));
            laid.m_fU[k] = place.x;
            laid.m_fV[k] = 1 - place.y;
        }
        TESSERA_3MF(propertyhandler_settexture)(painter.ofTriangles, painter.next, &laid);
    }

    static void setColors(const Painter& painter, const Attribute& colors, const glm::vec4& tint,
                          const glm::uvec3& triangle)
    {
        NMR::MODELMESH_TRIANGLECOLOR_SRGB corners{};
        for (int k = 0; k < 3; ++k)
            corners.m_Colors[k] = encodedColor(valueOr(&colors, triangle[k], glm::vec4(1)) * tint);
        TESSERA_3MF(propertyhandler_setgradientcolor)(painter.ofTriangles, painter.next, &corners);
    }

    /// Its index in the one group.
    DWORD baseMaterialFor(int material)
    {
        if (!m_group) {
            m_group = TESSERA_3MF(model_addbasematerialgroup).handle(m_session.model);
            m_groupId = TESSERA_3MF(basematerial_getresourceid).get<DWORD>(m_group);
        }
        const auto [entry, isNew] = m_baseMaterials.try_emplace(material);
        if (isNew) {
            const auto [red, green, blue, alpha] = encodedColor(m_model.materials[material].color);
            const std::string name = xmlName(m_model.materials[material].name);
            entry->second = TESSERA_3MF(basematerial_addmaterialutf8)
                                .get<DWORD>(m_group, name.empty() ? "unnamed" : name.c_str(), red, green, blue);
            TESSERA_3MF(basematerial_setdisplaycolorrgba)(m_group, entry->second, red, green, blue, alpha);
        }
        return entry->second;
    }

    /// 0 if it has none that can be written.
    DWORD textureFor(const Material& material)
    {
        if (material.image < 0)
            return 0;
        const auto [entry, isNew] = m_textures.try_emplace({material.image, material.wrapU, material.wrapV});
        if (isNew)
            entry->second = addTexture(material);
        return entry->second;
    }

    DWORD addTexture(const Material& material)
    {
        const EncodedImage& image = m_model.images[material.image];
        const std::string_view extension = imageTypeBySignature(image.bytes).extension;
        const bool isJpeg = extension == ".jpg";
        std::string bytes = isJpeg || extension == ".png" ? image.bytes : convertToPng(image.bytes);
        if (bytes.empty()) {
            m_output.warn(fmt::format("3MF cannot hold textures that are neither PNG nor JPEG ({}).", image.name));
            return 0;
        }
        std::string path = fmt::format("/3D/Textures/texture{}.{}", m_textures.size(), isJpeg ? "jpg" : "png");
        std::string relation = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dtexture";
        const Handle file = TESSERA_3MF(model_addattachmentutf8).handle(m_session.model, path.data(), relation.data());
        TESSERA_3MF(attachment_readfrombuffer)(file, reinterpret_cast<BYTE*>(bytes.data()), bytes.size());
        const Handle texture = TESSERA_3MF(model_addtexture2dfromattachment).handle(m_session.model, file.get());
        TESSERA_3MF(texture2d_setcontenttype)(texture, isJpeg ? NMR::MODELTEXTURETYPE_JPEG : NMR::MODELTEXTURETYPE_PNG);
        const auto styleOf = [](Wrap wrap) {
            return wrap == Wrap::Repeat   ? NMR::MODELTEXTURETILESTYLE_WRAP
                   : wrap == Wrap::Mirror ? NMR::MODELTEXTURETILESTYLE_MIRROR
                                          : NMR::MODELTEXTURETILESTYLE_CLAMP;
        };
        TESSERA_3MF(texture2d_settilestyleuv)(texture, styleOf(material.wrapU), styleOf(material.wrapV));
        return TESSERA_3MF(resource_getresourceid).get<DWORD>(texture);
    }

    const Model& m_model;
    Output& m_output;
    lib3mf::Session m_session;
    Handle m_group;
    DWORD m_groupId = 0;
    std::map<int, DWORD> m_baseMaterials;
    std::map<std::tuple<int, Wrap, Wrap>, DWORD> m_textures;
    std::uint64_t m_hash = 0;
};

} // namespace

void write3mf(const Model& model, Output& output)
{
    const FlattenedModel flattened(model, {.up = upOnPrinter(model) == UpAxis::Z ? UpAxis::Y : UpAxis::Z});
    const bool isPlate = keepsSource(model, requireRow(output.path(), FileAccess::Write));
    try {
        PackageWriter writer(model, output);
        for (Pieces rest = flattened.pieces; !rest.empty();) {
            const auto isAnother = [&](const FlattenedModel::Piece& piece) {
                return piece.placement != rest[0].placement;
            };
            const Pieces own(rest.begin(), isPlate ? std::ranges::find_if(rest, isAnother) : rest.end());
            const bool isOneShape = own.back().placement == own[0].placement;
            writer.addObject(own, isOneShape ? own[0].name : std::string());
            rest = rest.subspan(own.size());
        }
        writer.write();
    } catch (const lib3mf::Failure& failure) {
        throw FileError(
            fmt::format("{}: lib3mf cannot write it ({}). Write STL.", output.path().string(), failure.what()));
    }
}

} // namespace tessera
