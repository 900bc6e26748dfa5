#include "base/parallel.h"
#include "base/srgb.h"
#include "formats/3mf/format.h"
#include "formats/3mf/lib3mf.h"
#include "formats/3mf/package.h"
#include "images/images.h"
#include "mesh/mesh_faults.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "model/axes.h"

#include <tessera/pose.h>

#include <glm/gtc/type_ptr.hpp>

namespace tessera {
namespace {

using lib3mf::Handle;

glm::dmat4 matrixOf(const NMR::MODELTRANSFORM& transform)
{
    return glm::dmat4(glm::transpose(glm::make_mat3x4(&transform.m_fFields[0][0])));
}

glm::vec4 linearOf(const NMR::MODELMESHCOLOR_SRGB& color)
{
    const glm::vec4 stored = glm::vec4(color.m_Red, color.m_Green, color.m_Blue, color.m_Alpha) / 255.0F;
    return {toLinear(stored.r), toLinear(stored.g), toLinear(stored.b), stored.a};
}

/// What triangles share if they are in one primitive.
struct Coat {
    NMR::eModelPropertyType type = NMR::MODELPROPERTYTYPE_NONE;
    /// Of a group of materials, or of a texture.
    DWORD resource = 0;
    DWORD index = 0;

    auto operator<=>(const Coat&) const = default;
};

struct CoatedTriangles {
    Buffer<glm::uvec3> triangles;
    /// If they have colours or texture coordinates: those of each corner.
    Buffer<float> values;
};

class PackageReader {
public:
    explicit PackageReader(Input& input) : m_input(input), m_model(input.result.model) {}

    void read()
    {
        parse();
        constexpr double millimetres[] = {0.001, 1, 10, 25.4, 304.8, 1000};
        const double unit = millimetres[std::min<DWORD>(TESSERA_3MF(model_getunit).get<DWORD>(m_session.model), 5)];
        const glm::dmat4 toModel = zUpToYUp * glm::dmat4(glm::dmat3(unit));
        const Handle items = TESSERA_3MF(model_getbuilditems).handle(m_session.model);
        while (TESSERA_3MF(builditemiterator_movenext).get<BOOL>(items)) {
            const Handle item = TESSERA_3MF(builditemiterator_getcurrent).handle(items);
            const Handle object = TESSERA_3MF(builditem_getobjectresource).handle(item);
            Shape shape{TESSERA_3MF(object_getnameutf8).text(object)};
            place(object, toModel * matrixOf(TESSERA_3MF(builditem_getobjecttransform).get<NMR::MODELTRANSFORM>(item)),
                  shape, 0);
            if (!shape.primitives.empty())
                m_model.shapes.push_back(std::move(shape));
        }
        warnOfTheRest();
    }

private:
    void parse()
    {
        const Handle reader = TESSERA_3MF(model_queryreader).handle(m_session.model, "3mf");
        lib3mf::Progress progress{[&](int percent) { checkpoint(m_input.job, percent / 125.0); }};
        TESSERA_3MF(reader_setprogresscallback)(reader, lib3mf::Progress::report, &progress);
        progress.during([&] {
            TESSERA_3MF(reader_readfrombuffer)
            (reader, reinterpret_cast<BYTE*>(m_input.bytes.data()), m_input.bytes.size());
        });
        // From NMR_ErrorConst.h: unknown and repeated metadata and unknown attributes, which slicers add and which are
        // told of once, and a missing default colour.
        constexpr std::array<DWORD, 4> harmless = {0x80B2, 0x805C, 0x80A7, 0x80BB};
        for (DWORD index = 0; index < TESSERA_3MF(reader_getwarningcount).get<DWORD>(reader); ++index) {
            DWORD code = 0;
            const std::string warning = TESSERA_3MF(reader_getwarningutf8).text(reader, index, &code);
            if (std::ranges::count(harmless, code) == 0)
                m_input.warn(fmt::format("lib3mf leaves something out ({}).", warning));
        }
    }

    void warnOfTheRest()
    {
        if (m_hasLattices && m_model.shapes.empty())
            m_input.fail("", "it holds only beam lattices, which are not read. Export it as a mesh.");
        if (m_hasLattices)
            m_input.warn("its beam lattices are left out.");
        if (TESSERA_3MF(model_getmetadatacount).get<DWORD>(m_session.model) > 0)
            m_input.warn("its metadata, and any settings or painting from a slicer, are left out. A slicer's modifiers "
                         "come as solid parts.");
    }

    void place(const Handle& object, const glm::dmat4& matrix, Shape& shape, int depth)
    {
        // Components can double at each depth, even if they come to no triangles.
        if (depth > 64 || ++m_placed > 1'000'000)
            m_input.fail("", "its components pass the limit of a million, or of 64 deep. Export it as plain meshes.");
        checkpoint(m_input.job, 0.8);
        if (TESSERA_3MF(object_ismeshobject).get<BOOL>(object))
            return placeMesh(object, matrix, shape);
        for (DWORD index = 0; index < TESSERA_3MF(componentsobject_getcomponentcount).get<DWORD>(object); ++index) {
            const Handle component = TESSERA_3MF(componentsobject_getcomponent).handle(object, index);
            place(TESSERA_3MF(component_getobjectresource).handle(component),
                  matrix * matrixOf(TESSERA_3MF(component_gettransform).get<NMR::MODELTRANSFORM>(component)), shape,
                  depth + 1);
        }
    }

    void placeMesh(const Handle& object, const glm::dmat4& matrix, Shape& shape)
    {
        m_hasLattices |= TESSERA_3MF(meshobject_getbeamcount).get<DWORD>(object) > 0;
        const auto triangles = TESSERA_3MF(meshobject_gettrianglecount).get<DWORD>(object);
        m_input.countTriangles(triangles);
        if (triangles == 0)
            return;
        if (shape.name.empty())
            shape.name = TESSERA_3MF(object_getnameutf8).text(object);
        Mesh whole{Buffer<glm::vec3>(TESSERA_3MF(meshobject_getvertexcount).get<DWORD>(object)),
                   Buffer<glm::uvec3>(triangles)};
        TESSERA_3MF(meshobject_getvertices)
        (object, reinterpret_cast<NMR::MODELMESHVERTEX*>(whole.positions.data()), DWORD(whole.positions.size()),
         nullptr);
        TESSERA_3MF(meshobject_gettriangleindices)
        (object, reinterpret_cast<NMR::MODELMESHTRIANGLE*>(whole.triangles.data()), triangles, nullptr);
        requireSound(whole);
        for (auto& [coat, coated] : sortByCoat(object, whole)) {
            Mesh mesh = deformed(meshOf(whole, coat, std::move(coated)), {.world = matrix});
            requireSound(mesh);
            shape.primitives.push_back({std::move(mesh), materialFor(coat)});
        }
    }

    void requireSound(const Mesh& mesh) const
    {
        if (findValueFault(mesh))
            m_input.fail("", "a coordinate or a transform is not a finite number. Export the file again.");
    }

    std::map<Coat, CoatedTriangles> sortByCoat(const Handle& object, const Mesh& whole)
    {
        const Handle properties = TESSERA_3MF(meshobject_createpropertyhandler).handle(object);
        std::map<Coat, CoatedTriangles> sorted;
        for (DWORD triangle = 0; triangle < whole.triangles.size(); ++triangle) {
            if (triangle % 65536 == 0)
                checkpoint(m_input.job, 0.8);
            Coat coat{TESSERA_3MF(propertyhandler_getpropertytype).get<NMR::eModelPropertyType>(properties, triangle)};
            if (coat.type == NMR::MODELPROPERTYTYPE_BASEMATERIALS) {
                TESSERA_3MF(propertyhandler_getbasematerial)(properties, triangle, &coat.resource, &coat.index);
            } else if (coat.type == NMR::MODELPROPERTYTYPE_COLOR) {
                const auto corners =
                    TESSERA_3MF(propertyhandler_getcolor).get<NMR::MODELMESH_TRIANGLECOLOR_SRGB>(properties, triangle);
                for (const NMR::MODELMESHCOLOR_SRGB& corner : corners.m_Colors) {
                    const glm::vec4 color = linearOf(corner);
                    std::copy_n(glm::value_ptr(color), 4, std::back_inserter(sorted[coat].values));
                }
            } else if (coat.type == NMR::MODELPROPERTYTYPE_TEXCOORD2D) {
                const auto laid =
                    TESSERA_3MF(propertyhandler_gettexture).get<NMR::MODELMESHTEXTURE2D>(properties, triangle);
                coat.resource = laid.m_nTextureID;
                for (int k = 0; k < 3; ++k) {
                    sorted[coat].values.push_back(float(laid.m_fU[k]));
                    sorted[coat].values.push_back(1 - laid.m_fV[k]);
                }
            }
            sorted[coat].triangles.push_back(whole.triangles[triangle]);
        }
        return sorted;
    }

    static Mesh meshOf(const Mesh& whole, const Coat& coat, CoatedTriangles coated)
    {
        if (coated.values.empty())
            return withTriangles(whole, coated.triangles);
        Mesh soup = gatherVertices(whole, {glm::value_ptr(coated.triangles[0]), 3 * coated.triangles.size()});
        for (std::uint32_t first = 0; first < soup.positions.size(); first += 3)
            soup.triangles.push_back({first, first + 1, first + 2});
        const bool areColors = coat.type == NMR::MODELPROPERTYTYPE_COLOR;
        soup.attributes.push_back({std::string(areColors ? attribute::color : attribute::texCoord), areColors ? 4U : 2U,
                                   std::move(coated.values)});
        return mergeEqualVertices(soup);
    }

    int materialFor(const Coat& coat)
    {
        if (coat.type != NMR::MODELPROPERTYTYPE_BASEMATERIALS && coat.type != NMR::MODELPROPERTYTYPE_TEXCOORD2D)
            return -1;
        const auto [entry, isNew] = m_materials.try_emplace(coat, int(m_model.materials.size()));
        if (isNew)
            m_model.materials.push_back(coat.type == NMR::MODELPROPERTYTYPE_TEXCOORD2D ? readTexture(coat.resource)
                                                                                       : readBaseMaterial(coat));
        return entry->second;
    }

    [[nodiscard]] Material readBaseMaterial(const Coat& coat) const
    {
        const Handle group = TESSERA_3MF(model_getbasematerialbyid).handle(m_session.model, coat.resource);
        NMR::MODELMESHCOLOR_SRGB color{};
        TESSERA_3MF(basematerial_getdisplaycolor)
        (group, coat.index, &color.m_Red, &color.m_Green, &color.m_Blue, &color.m_Alpha);
        return {TESSERA_3MF(basematerial_getnameutf8).text(group, coat.index), linearOf(color)};
    }

    Material readTexture(DWORD resource)
    {
        const Handle texture = TESSERA_3MF(model_gettexture2dbyid).handle(m_session.model, resource);
        const Handle file = TESSERA_3MF(texture2d_getattachment).handle(texture);
        const std::filesystem::path path = TESSERA_3MF(attachment_getpathutf8).text(file);
        std::string bytes(TESSERA_3MF(attachment_getstreamsize).get<ULONG64>(file), '\0');
        TESSERA_3MF(attachment_writetobuffer)(file, reinterpret_cast<BYTE*>(bytes.data()), bytes.size());
        Material material{path.stem().string()};
        if (!identifyImage(bytes)) {
            m_input.warn(fmt::format("the texture {} {}; it is left out.", excerpt(path.string()), whyNoImage(bytes)));
            return material;
        }
        std::array<NMR::eModelTextureTileStyle, 2> styles{};
        TESSERA_3MF(texture2d_gettilestyleuv)(texture, styles.data(), &styles[1]);
        const auto wrapOf = [](NMR::eModelTextureTileStyle style) {
            return style == NMR::MODELTEXTURETILESTYLE_WRAP     ? Wrap::Repeat
                   : style == NMR::MODELTEXTURETILESTYLE_MIRROR ? Wrap::Mirror
                                                                : Wrap::Clamp;
        };
        material.wrapU = wrapOf(styles[0]);
        material.wrapV = wrapOf(styles[1]);
        material.image = int(m_model.images.size());
        m_model.images.push_back({path.filename().string(), std::move(bytes)});
        return material;
    }

    Input& m_input;
    Model& m_model;
    lib3mf::Session m_session;
    std::map<Coat, int> m_materials;
    std::size_t m_placed = 0;
    bool m_hasLattices = false;
};

} // namespace

void read3mf(Input& input)
{
    if (!input.bytes.starts_with("PK"))
        input.fail("", "the file is no ZIP archive, as a 3MF is. Export or copy it again.");
    input.bytes = withoutThumbnails(input.bytes);
    try {
        PackageReader(input).read();
    } catch (const lib3mf::Failure& failure) {
        input.fail("", fmt::format("lib3mf cannot read it ({}). Export or copy it again.", failure.what()));
    }
}

} // namespace tessera
