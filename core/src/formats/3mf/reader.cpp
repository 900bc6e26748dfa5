#include "base/parallel.h"
#include "base/text.h"
#include "formats/3mf/format.h"
#include "formats/3mf/names.h"
#include "formats/3mf/source.h"
#include "formats/3mf/xml.h"
#include "images/images.h"

#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "model/axes.h"
#include "model/bounds.h"

#include <tessera/pose.h>

#include <glm/gtc/type_ptr.hpp>

#include <cfloat>
#include <set>

namespace tessera::threemf {
namespace {

using GroupKind = PropertyGroup::Kind;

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
    explicit PackageReader(Input& input)
        : m_input(input), m_model(input.result.model), m_package(input.bytes, input.path, withoutProgress(input.job))
    {
    }

    void read()
    {
        const std::string rootName = findRootPart();
        m_root = entryOf(rootName);
        const ModelPart& root = partNamed(rootName);
        m_slicerObjects = readSlicerSettings(m_input, m_package);
        const glm::dmat4 toMillimetres(glm::dmat3(root.millimetresPerUnit));
        for (const Reference& item : root.items) {
            Item placed{std::size_t(&item - root.items.data())};
            place(item, m_root, toMillimetres, placed, 0);
        }
        const auto isWhereModelled = [&](const Node& node) {
            return node.matrix == glm::dmat4(1) && node.shape == &node - m_model.nodes.data();
        };
        if (std::ranges::all_of(m_model.nodes, isWhereModelled))
            m_model.nodes.clear();
        warnOfTheRest();
        if (!m_negatives.triangles.empty())
            m_source->negativeVolumes = std::make_shared<const Mesh>(std::move(m_negatives));
        m_source->archive = m_input.bytes;
        m_input.source = m_source;
    }

private:
    /// What is known of an item of the plate so far, on the way down through its components.
    struct Item {
        std::size_t number = 0;
        std::string name;
        const SlicerObject* inSlicer = nullptr;
    };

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
        const std::string entry = entryOf(name);
        if (!m_parts.contains(entry))
            m_parts[entry] = parseModelPart(m_input, m_package, name);
        return m_parts[entry];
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
            if (part.numbersMeshes || !part.hasPlainTags)
                m_source->obstacle = "its meshes are written with an extension or an encoding that cannot be kept";
        }
        if (!m_slicerObjects.empty() ||
            std::ranges::any_of(m_parts, [](const auto& part) { return part.second.hasMetadata; }))
            m_source->beyondModel.emplace_back(
                "its metadata (with any settings, print flags and painting from a slicer)");
    }

    void place(const Reference& reference, const std::string& referrer, const glm::dmat4& above, Item& item, int depth)
    {
        // Components can double at each depth, even if they come to no triangles.
        if (depth > 64 || ++m_placed > 1'000'000)
            m_input.fail("", "its components pass the limit of a million, or of 64 deep. Export it as plain meshes.");
        checkpoint(m_input.job, 0);
        const std::string partName = reference.part.empty() ? referrer : entryOf(reference.part);
        const Object& object =
            require(partNamed(reference.part.empty() ? referrer : reference.part).objects, reference.object, "object");
        const glm::dmat4 matrix = above * reference.transform;
        const auto inSlicer = partName == m_root ? m_slicerObjects.find(reference.object) : m_slicerObjects.end();
        const SlicerObject* own = inSlicer == m_slicerObjects.end() ? nullptr : &inSlicer->second;
        item.inSlicer = item.inSlicer ? item.inSlicer : own;
        if (item.name.empty())
            item.name = own && !own->name.empty() ? own->name : object.name;
        for (const Reference& component : object.components)
            place(component, partName, matrix, item, depth + 1);
        if (object.triangles.empty())
            return;
        const std::vector<Volume> wanted = volumesOf(object, reference.object, own, item);
        std::vector<Volume>& volumes =
            m_source->volumes.try_emplace({partName, reference.object}, wanted).first->second;
        for (std::size_t index = 0; index < volumes.size(); ++index) {
            if (volumes[index].role != wanted[index].role)
                m_source->obstacle = "one mesh serves as a part and as a modifier";
            if (wanted[index].role.empty())
                placeVolume(object, m_parts[partName], volumes[index], matrix, item);
            else
                noteUnprinted(wanted[index]);
            if (wanted[index].role == "negative volume")
                addNegative(object, wanted[index], zUpToYUp * matrix);
        }
    }

    [[nodiscard]] std::vector<Volume> volumesOf(const Object& object, ResourceId id, const SlicerObject* own,
                                                const Item& item) const
    {
        std::vector<Volume> volumes;
        for (const SlicerPart& run : own ? own->runs : std::vector<SlicerPart>()) {
            if (run.first >= run.end || run.end > object.triangles.size())
                m_input.fail(
                    "",
                    "the slicer's list of parts does not fit the meshes. Open it in the slicer, and save it again.");
            volumes.push_back({run});
        }
        if (volumes.empty()) {
            const bool isListed = item.inSlicer && item.inSlicer->components.contains(id);
            volumes.push_back({isListed ? item.inSlicer->components.at(id) : SlicerPart{object.name}});
            volumes[0].end = object.triangles.size();
        }
        for (Volume& volume : volumes) {
            volume.name = volume.name.empty() ? item.name : volume.name;
            // Bambu Studio gives its modifiers the type "other" too.
            if (volume.role.empty() &&
                (object.type == "other" || object.type == "support" || object.type == "solidsupport"))
                volume.role = object.type == "other" ? "unprinted object" : "support";
        }
        return volumes;
    }

    void noteUnprinted(const Volume& volume)
    {
        const std::string what = volume.name.empty() ? fmt::format("a nameless {}", volume.role)
                                                     : fmt::format("the {} {}", volume.role, excerpt(volume.name));
        if (m_unprinted.insert(what).second)
            m_source->beyondModel.push_back(what);
    }

    void addNegative(const Object& object, const Volume& volume, const glm::dmat4& toWorld)
    {
        m_input.countTriangles(volume.end - volume.first);
        const glm::uvec3 order = glm::determinant(toWorld) < 0 ? glm::uvec3(0, 2, 1) : glm::uvec3(0, 1, 2);
        for (std::size_t triangle = volume.first; triangle < volume.end; ++triangle) {
            m_negatives.triangles.push_back(std::uint32_t(m_negatives.positions.size()) + order);
            for (int k = 0; k < 3; ++k)
                m_negatives.positions.push_back(toWorld *
                                                glm::dvec4(object.positions[object.triangles[triangle][k]], 1));
        }
    }

    void placeVolume(const Object& object, const ModelPart& part, Volume& volume, const glm::dmat4& matrix,
                     const Item& item)
    {
        m_input.countTriangles(volume.end - volume.first);
        if (volume.shape < 0) {
            volume.shape = int(m_model.shapes.size());
            Shape& shape = m_model.shapes.emplace_back(Shape{volume.name});
            const Mesh whole{object.positions};
            for (auto& [key, batch] : groupByMaterial(object, part, volume)) {
                shape.primitives.push_back(
                    {deformed(meshOf(whole, key, std::move(batch), m_input.job), {.world = zUpToYUp}),
                     materialFor(part, key)});
                volume.keys.push_back(key);
            }
        }
        const Box box = boxOf(m_model.shapes[volume.shape]);
        const double furthest = glm::length(glm::max(-box.low, box.high)) + 1;
        if (!((glm::length(matrix[0]) + glm::length(matrix[1]) + glm::length(matrix[2])) * furthest +
                  glm::length(matrix[3]) <
              FLT_MAX))
            m_input.fail("", "a coordinate or a transform is not a finite number. Export the file again.");
        m_model.nodes.push_back(
            {.name = item.name, .matrix = zUpToYUp * matrix * glm::transpose(zUpToYUp), .shape = volume.shape});
        m_source->items.push_back(item.number);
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

    std::map<MaterialKey, TriangleBatch> groupByMaterial(const Object& object, const ModelPart& part,
                                                         const Volume& volume)
    {
        std::map<MaterialKey, TriangleBatch> sorted;
        for (std::size_t triangle = volume.first; triangle < volume.end; ++triangle) {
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
    std::shared_ptr<PackageSource> m_source = std::make_shared<PackageSource>();
    std::map<std::string, ModelPart>& m_parts = m_source->parts;
    std::string m_root;
    std::map<ResourceId, SlicerObject> m_slicerObjects;
    std::set<std::string> m_unprinted;
    Mesh m_negatives;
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
