#include "formats/fbx/geometry.h"

#include "base/parallel.h"
#include "base/srgb.h"
#include "formats/fbx/topology.h"
#include "mesh/faces.h"

#include <utility>

namespace tessera::fbx {
namespace {

/// FBX has creases from 0 to 1.
constexpr float sharpnessOfFullCrease = infinitelySharp;

/// In the order of their numbers.
std::vector<const Record*> elementsOf(const Object& object, std::string_view name)
{
    std::vector<const Record*> elements;
    for (const Record& child : object.record.children) {
        if (child.name == name)
            elements.push_back(&child);
    }
    std::ranges::stable_sort(elements, {}, [](const Record* element) { return element->value().integer; });
    return elements;
}

class GeometryReader {
public:
    GeometryReader(Document& document, const Object& object)
        : m_document(document), m_object(object), m_topology(document, object)
    {
    }

    Geometry read()
    {
        m_geometry.controlPoints = m_topology.points.size();
        const std::map<std::int32_t, Buffer<std::uint32_t>> facesBySlot = sortFaces();
        if (facesBySlot.empty())
            return std::move(m_geometry);
        readLayers();
        const EdgeValues creases = readCreases();
        m_latestOfPoint = Buffer<std::uint32_t>(m_topology.points.size(), none);
        for (const auto& [slot, faces] : facesBySlot) {
            Geometry::Part& part = m_geometry.parts.emplace_back(makePart(faces));
            part.slot = slot;
            addCreases(part.mesh, creases, part.controlPoints);
        }
        return std::move(m_geometry);
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    std::map<std::int32_t, Buffer<std::uint32_t>> sortFaces()
    {
        const Record& element = m_object.record["LayerElementMaterial"];
        const auto slots = m_document.array<std::int32_t>(m_object, element["Materials"]);
        const bool isByPolygon = element["MappingInformationType"].text() == "ByPolygon";
        std::map<std::int32_t, Buffer<std::uint32_t>> facesBySlot;
        std::size_t triangles = 0;
        for (std::uint32_t face = 0; face < m_topology.polygons.size(); ++face) {
            if (m_topology.polygons[face].size() < 3) {
                m_document.input.warn("its points and lines are left out.");
                continue;
            }
            triangles += m_topology.polygons[face].size() - 2;
            facesBySlot[slots.empty() ? 0 : slots[isByPolygon ? std::min<std::size_t>(face, slots.size() - 1) : 0]]
                .push_back(face);
        }
        if (m_topology.polygons.size() == 0 && !m_topology.points.empty())
            m_document.input.warn("its points and lines are left out.");
        m_document.input.countTriangles(triangles);
        return facesBySlot;
    }

    /// Null if there is none.
    CornerValues* addLayer(std::string_view attribute, std::optional<CornerValues> layer)
    {
        if (!layer)
            return nullptr;
        if (m_layers.size() == 64)
            m_document.passLimit("64 sets of texture coordinates and colours in a mesh");
        layer->attribute = attribute;
        return &m_layers.emplace_back(std::move(*layer));
    }

    void readLayers()
    {
        const auto read =
            std::bind_front(readLayerElement, std::ref(m_document), std::cref(m_object), std::cref(m_topology));
        if (!addLayer(attribute::normal, read(m_object.record["LayerElementNormal"], "Normals", 3)))
            addLayer(attribute::normal, normalsFromSmoothing(m_document, m_object, m_topology));
        for (const Record* element : elementsOf(m_object, "LayerElementUV")) {
            CornerValues* uvs =
                addLayer(fmt::format("TEXCOORD_{}", m_geometry.uvSetNames.size()), read(*element, "UV", 2));
            if (!uvs)
                continue;
            m_geometry.uvSetNames.emplace_back((*element)["Name"].text());
            for (std::size_t v = 1; v < uvs->values.size(); v += 2)
                uvs->values[v] = 1 - uvs->values[v];
        }
        int colorSets = 0;
        for (const Record* element : elementsOf(m_object, "LayerElementColor")) {
            CornerValues* colors = addLayer(fmt::format("COLOR_{}", colorSets), read(*element, "Colors", 4));
            colorSets += colors ? 1 : 0;
            for (std::size_t at = 0; colors && at < colors->values.size(); ++at)
                colors->values[at] = at % 4 == 3 ? colors->values[at] : toLinear(std::min(colors->values[at], 2.0F));
        }
        std::optional<CornerValues> sharpness = read(m_object.record["LayerElementVertexCrease"], "VertexCrease", 1);
        if (sharpness && std::ranges::max(sharpness->values) > 0) {
            for (float& value : addLayer(attribute::vertexSharpness, std::move(sharpness))->values)
                value = sharpnessOfFullCrease * std::clamp(value, 0.0F, 1.0F);
        }
    }

    EdgeValues readCreases()
    {
        return readEdgeValues(m_document, m_object, m_topology, m_object.record["LayerElementEdgeCrease"]["EdgeCrease"],
                              sharpnessOfFullCrease);
    }

    [[nodiscard]] bool areAlike(std::uint32_t corner, std::uint32_t other) const
    {
        return std::ranges::all_of(m_layers, [&](const CornerValues& layer) {
            return layer.indices[corner] == layer.indices[other] ||
                   std::equal(layer.at(corner), layer.at(corner) + layer.components, layer.at(other));
        });
    }

    /// The corners of a control point that are alike in every layer become one vertex.
    Geometry::Part makePart(std::span<const std::uint32_t> faces)
    {
        // Beyond this many, the search at the tip of a flat-shaded cone would take quadratic time.
        constexpr int mostCompared = 64;
        const JobControl job = withoutProgress(m_document.input.job);
        Geometry::Part part;
        Buffer<std::uint32_t> cornerOf;
        Buffer<std::uint32_t> earlierOfSamePoint;
        Buffer<std::uint32_t> corners;
        Buffer<std::uint32_t> sizes;
        sizes.reserve(faces.size());
        corners.reserve(3 * faces.size());
        for (const std::uint32_t face : faces) {
            if (sizes.size() % 16384 == 0)
                checkpoint(job, 0);
            sizes.push_back(std::uint32_t(m_topology.polygons[face].size()));
            for (std::uint32_t corner = m_topology.polygons.starts[face]; corner < m_topology.polygons.starts[face + 1];
                 ++corner) {
                const std::uint32_t point = m_topology.polygons.corners[corner];
                std::uint32_t vertex = m_latestOfPoint[point];
                for (int compared = 1; vertex != none && !areAlike(corner, cornerOf[vertex]); ++compared)
                    vertex = compared < mostCompared ? earlierOfSamePoint[vertex] : none;
                if (vertex == none) {
                    vertex = std::uint32_t(cornerOf.size());
                    cornerOf.push_back(corner);
                    earlierOfSamePoint.push_back(std::exchange(m_latestOfPoint[point], vertex));
                    part.controlPoints.push_back(point);
                }
                corners.push_back(vertex);
            }
        }
        part.mesh.positions.reserve(cornerOf.size());
        for (const std::uint32_t point : part.controlPoints) {
            part.mesh.positions.push_back(m_topology.points[point]);
            m_latestOfPoint[point] = none;
        }
        for (const CornerValues& layer : m_layers) {
            Attribute& made = part.mesh.attributes.emplace_back(
                Attribute{layer.attribute, layer.components, Buffer<float>(layer.components * cornerOf.size())});
            for (std::size_t vertex = 0; vertex < cornerOf.size(); ++vertex) {
                const float* value = layer.at(cornerOf[vertex]);
                // A fixed bound keeps this from becoming a call of memmove.
                for (std::size_t k = 0; k < 4 && k < std::size_t(layer.components); ++k)
                    made.values[vertex * layer.components + k] = value[k];
            }
        }
        addFaces(part.mesh, corners, sizes, job);
        return part;
    }

    Document& m_document;
    const Object& m_object;
    const Topology m_topology;
    std::vector<CornerValues> m_layers;
    /// For each control point, its newest vertex in the part that is being made.
    Buffer<std::uint32_t> m_latestOfPoint;
    Geometry m_geometry;
};

} // namespace

Geometry readGeometry(Document& document, const Object& object)
{
    return GeometryReader(document, object).read();
}

} // namespace tessera::fbx
