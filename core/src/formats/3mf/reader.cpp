#include "base/parallel.h"
#include "base/text.h"
#include "formats/3mf/format.h"
#include "formats/3mf/model_part.h"
#include "formats/3mf/names.h"
#include "formats/3mf/xml.h"
#include "images/images.h"
#include "mesh/mesh_faults.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "model/axes.h"

#include <tessera/pose.h>

#include <glm/gtc/type_ptr.hpp>

namespace tessera::threemf {
namespace {

using GroupKind = PropertyGroup::Kind;

/// What triangles share if they are in one primitive.
struct MaterialKey {
    std::optional<GroupKind> kind;
    /// Of a group of materials, or of a texture.
    ResourceId resource = 0;
    std::uint32_t index = 0;

    auto operator<=>(const MaterialKey&) const = default;
};

struct TriangleBatch {
    Buffer<glm::uvec3> triangles;
    /// If they have colours or texture coordinates: those of each corner.
    Buffer<float> values;
};

Mesh meshOf(const Mesh& whole, const MaterialKey& key, TriangleBatch batch, const JobControl& job)
{
    if (batch.values.empty())
        return withTriangles(whole, batch.triangles);
    Mesh soup = gatherVertices(whole, {glm::value_ptr(batch.triangles[0]), 3 * batch.triangles.size()});
    for (std::uint32_t first = 0; first < soup.positions.size(); first += 3)
        soup.triangles.push_back({first, first + 1, first + 2});
    const bool areColors = key.kind == GroupKind::Colors;
    soup.attributes.push_back({std::string(areColors ? attribute::color : attribute::texCoord), areColors ? 4U : 2U,
                               std::move(batch.values)});
    return mergeEqualVertices(soup, job);
}

class PackageReader {
public:
    explicit PackageReader(Input& input) : m_input(input), m_model(input.result.model), m_package(input) {}

    void read()
    {
        const ModelPart& root = partNamed(findRootPart());
        const glm::dmat4 toModel = zUpToYUp * glm::dmat4(glm::dmat3(root.millimetresPerUnit));
        for (const Reference& item : root.items) {
            Shape shape;
            place(item, root, toModel, shape, 0);
            if (!shape.primitives.empty())
                m_model.shapes.push_back(std::move(shape));
        }
        warnOfTheRest();
    }

private:
    [[nodiscard]] std::string findRootPart() const
    {
        std::string name;
        parseXml(m_input, m_package, "_rels/.rels", [&](const Element& element, const Prefixes&) {
            if (element.name == "Relationship" && element.find("Type") == modelRelation)
                name = element.text("Target");
        });
        if (name.empty())
            m_input.fail("", "its archive names no model. Export the file again.");
        return name;
    }

    /// Slicers put each object of a project in a part of its own.
    const ModelPart& partNamed(const std::string& name)
    {
        const std::string key = lowerCase(name);
        if (!m_parts.contains(key))
            m_parts[key] = parseModelPart(m_input, m_package, name);
        return m_parts[key];
    }

    template <class Resource>
    const Resource& require(const std::map<ResourceId, Resource>& resources, ResourceId id, const char* what) const
    {
        const auto found = resources.find(id);
        if (found == resources.end())
            m_input.fail("",
                         fmt::format("it refers to {} {}, which it does not have. Export the file again.", what, id));
        return found->second;
    }

    void warnOfTheRest()
    {
        for (const auto& [name, part] : m_parts) {
            if (part.hasLattices && m_model.shapes.empty())
                m_input.fail("", "it holds only beam lattices, which are not read. Export it as a mesh.");
            if (part.hasLattices)
                m_input.warn("its beam lattices are left out.");
            if (part.hasUnreadColors)
                m_input.warn("colours that are not as in 3MF 1, such as #FF8000, are left out.");
            if (part.hasMetadata)
                m_input.warn("its metadata, and any settings or painting from a slicer, are left out. A slicer's "
                             "modifiers come as solid parts.");
        }
    }

    void place(const Reference& reference, const ModelPart& referrer, const glm::dmat4& above, Shape& shape, int depth)
    {
        // Components can double at each depth, even if they come to no triangles.
        if (depth > 64 || ++m_placed > 1'000'000)
            m_input.fail("", "its components pass the limit of a million, or of 64 deep. Export it as plain meshes.");
        checkpoint(m_input.job, 0);
        const ModelPart& part = reference.part.empty() ? referrer : partNamed(reference.part);
        const Object& object = require(part.objects, reference.object, "object");
        const glm::dmat4 matrix = above * reference.transform;
        if (shape.name.empty())
            shape.name = object.name;
        for (const Reference& component : object.components)
            place(component, part, matrix, shape, depth + 1);
        if (!object.triangles.empty())
            placeMesh(object, part, matrix, shape);
    }

    void placeMesh(const Object& object, const ModelPart& part, const glm::dmat4& matrix, Shape& shape)
    {
        m_input.countTriangles(object.triangles.size());
        const Mesh whole{object.positions};
        for (auto& [key, batch] : groupByMaterial(object, part)) {
            Mesh mesh = deformed(meshOf(whole, key, std::move(batch), m_input.job), {.world = matrix});
            if (findValueFault(mesh))
                m_input.fail("", "a coordinate or a transform is not a finite number. Export the file again.");
            shape.primitives.push_back({std::move(mesh), materialFor(part, key)});
        }
    }

    /// Null if the triangle has none that is read.
    const PropertyGroup* groupOf(const Paint& paint, const ModelPart& part)
    {
        if (paint.group == noResource)
            return nullptr;
        const auto found = part.groups.find(paint.group);
        const PropertyGroup* group = found == part.groups.end() ? nullptr : &found->second;
        if (group && group->kind == GroupKind::Layered)
            m_input.warn("its layered and mixed materials are left out.");
        else if (!group || std::max({paint.entries.x, paint.entries.y, paint.entries.z}) >= group->values.size())
            m_input.warn("some triangles have a material that the file lacks, and are left plain.");
        else
            return group;
        return nullptr;
    }

    std::map<MaterialKey, TriangleBatch> groupByMaterial(const Object& object, const ModelPart& part)
    {
        std::map<MaterialKey, TriangleBatch> sorted;
        for (std::size_t triangle = 0; triangle < object.triangles.size(); ++triangle) {
            if (triangle % 65536 == 0)
                checkpoint(m_input.job, 0);
            const Paint paint = triangle < object.paints.size() ? object.paints[triangle] : Paint();
            const PropertyGroup* group = groupOf(paint, part);
            MaterialKey key;
            int components = 0;
            if (group && group->kind == GroupKind::BaseMaterials) {
                key = {group->kind, paint.group, paint.entries.x};
            } else if (group) {
                key = {group->kind, group->texture};
                components = group->kind == GroupKind::Colors ? 4 : 2;
            }
            TriangleBatch& batch = sorted[key];
            batch.triangles.push_back(object.triangles[triangle]);
            for (int corner = 0; corner < 3; ++corner) {
                for (int k = 0; k < components; ++k)
                    batch.values.push_back(group->values[paint.entries[corner]][k]);
            }
        }
        return sorted;
    }

    int materialFor(const ModelPart& part, const MaterialKey& key)
    {
        if (key.kind != GroupKind::BaseMaterials && key.kind != GroupKind::TexCoords)
            return -1;
        const auto [entry, isNew] = m_materials[&part].try_emplace(key, int(m_model.materials.size()));
        if (isNew && key.kind == GroupKind::TexCoords) {
            m_model.materials.push_back(readTexture(require(part.textures, key.resource, "texture")));
        } else if (isNew) {
            const PropertyGroup& group = part.groups.at(key.resource);
            m_model.materials.push_back({group.names[key.index], group.values[key.index]});
        }
        return entry->second;
    }

    Material readTexture(const TextureFile& texture)
    {
        const std::string name = texture.part.substr(texture.part.rfind('/') + 1);
        std::string bytes;
        const bool isThere = m_package.stream(texture.part, [&](std::string_view block) { bytes += block; });
        Material material{.name = name.substr(0, name.rfind('.')),
                          .baseColorMap = {.wrapU = texture.wrapU, .wrapV = texture.wrapV}};
        if (identifyImage(bytes))
            material.baseColorMap.image = shareImageFile(name, std::move(bytes));
        else
            m_input.warn(fmt::format("the texture {} {}; it is left out.", excerpt(texture.part),
                                     isThere ? whyNoImage(bytes) : "is missing"),
                         isThere ? DiagnosticCode::InputLoss : DiagnosticCode::MissingFile);
        return material;
    }

    Input& m_input;
    Model& m_model;
    const Package m_package;
    std::map<std::string, ModelPart> m_parts;
    std::map<const ModelPart*, std::map<MaterialKey, int>> m_materials;
    std::size_t m_placed = 0;
};

} // namespace
} // namespace tessera::threemf

void tessera::read3mf(Input& input)
{
    if (!input.bytes.starts_with("PK"))
        input.fail("", "the file is no ZIP archive, as a 3MF is. Export or copy it again.");
    threemf::PackageReader(input).read();
}
