#include "formats/fbx/topology.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/normals.h"

namespace tessera::fbx {

Topology::Topology(Document& document, const Object& object)
{
    const auto coordinates = document.finiteArray<float>(object, object.record["Vertices"]);
    const auto indices = document.array<std::int32_t>(object, object.record["PolygonVertexIndex"]);
    if (coordinates.size() % 3 != 0)
        object.fail("its vertices do not have three numbers each");
    points =
        Buffer<glm::vec3>(std::span(reinterpret_cast<const glm::vec3*>(coordinates.data()), coordinates.size() / 3));
    polygons.corners.resize(indices.size());
    faceOf.resize(indices.size());
    for (std::uint32_t corner = 0; corner < indices.size(); ++corner) {
        // The last of each polygon has its bits inverted.
        const std::int32_t index = indices[corner];
        polygons.corners[corner] = std::uint32_t(index < 0 ? ~index : index);
        if (polygons.corners[corner] >= points.size())
            object.fail(
                fmt::format("a face has vertex {}, and there are only {}", polygons.corners[corner], points.size()));
        faceOf[corner] = std::uint32_t(polygons.size());
        if (index < 0 || corner + 1 == indices.size())
            polygons.starts.push_back(corner + 1);
    }
}

std::optional<CornerValues> readLayerElement(Document& document, const Object& object, const Topology& topology,
                                             const Record& element, std::string_view array, std::size_t components)
{
    // Normals that are not finite are made anew, as in every format.
    CornerValues layer{.components = components,
                       .values = array == "Normals" ? document.array<float>(object, element[array])
                                                    : document.finiteArray<float>(object, element[array])};
    const std::size_t count = layer.values.size() / components;
    if (count == 0)
        return std::nullopt;
    const Record& ofIndices = element[array == "Colors" ? "ColorIndex" : fmt::format("{}Index", array)];
    const bool isIndexed = ofIndices && element["ReferenceInformationType"].text() != "Direct";
    const auto indices = isIndexed ? document.array<std::int32_t>(object, ofIndices) : Buffer<std::int32_t>();
    const std::size_t given = isIndexed ? indices.size() : count;

    const std::string_view mapping = element["MappingInformationType"].text();
    const std::size_t corners = topology.faceOf.size();
    // Some exporters say ByPolygon of values that are for each corner.
    const bool isByCorner = mapping == "ByPolygonVertex" || (mapping == "ByPolygon" && given == corners);
    const bool isByPoint = mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint";
    const std::size_t needed = isByCorner               ? corners
                               : isByPoint              ? topology.points.size()
                               : mapping == "ByPolygon" ? topology.polygons.size()
                               : mapping == "AllSame"   ? 1
                                                        : SIZE_MAX;
    if (given < needed) {
        document.input.warn(
            fmt::format("the {} of {} do not fit its faces, and are left out.", array, excerpt(object.name)));
        return std::nullopt;
    }
    // An index of −1 is for a corner that has no value.
    layer.values.resize(count * components);
    const bool lacksSome = std::ranges::count(indices, -1) > 0;
    for (std::size_t k = 0; lacksSome && k < components; ++k)
        layer.values.push_back(array == "Colors" ? 1 : 0);
    layer.indices.resize(corners);
    for (std::uint32_t corner = 0; corner < corners; ++corner) {
        const std::uint32_t place = isByCorner   ? corner
                                    : isByPoint  ? topology.polygons.corners[corner]
                                    : needed > 1 ? topology.faceOf[corner]
                                                 : 0;
        const std::int64_t index = isIndexed ? indices[place] : std::int64_t{place};
        if (index < -1 || index >= std::int64_t(count))
            object.fail(
                fmt::format("its {} has the index {}, and there are only {} values", ofIndices.name, index, count));
        layer.indices[corner] = std::uint32_t(index < 0 ? count : std::size_t(index));
    }
    return layer;
}

EdgeValues readEdgeValues(Document& document, const Object& object, const Topology& topology, const Record& array,
                          float factor)
{
    const auto values = document.finiteArray<float>(object, array);
    EdgeValues byEnds;
    if (std::ranges::none_of(values, [](float value) { return value > 0; }))
        return byEnds;
    // An edge is named by the corner that it starts at.
    const auto edges = document.array<std::int32_t>(object, object.record["Edges"]);
    for (std::size_t edge = 0; edge < std::min(edges.size(), values.size()); ++edge) {
        if (const auto corner = std::uint32_t(edges[edge]); corner < topology.faceOf.size())
            byEnds.raise(topology.polygons.corners[corner], topology.polygons.corners[topology.nextCorner(corner)],
                         factor * std::min(values[edge], 1.0F));
    }
    return byEnds;
}

std::optional<CornerValues> normalsFromSmoothing(Document& document, const Object& object, const Topology& topology)
{
    const Record& element = object.record["LayerElementSmoothing"];
    const std::string_view mapping = element["MappingInformationType"].text();
    const auto groups =
        mapping == "ByPolygon" ? document.array<std::int32_t>(object, element["Smoothing"]) : Buffer<std::int32_t>();
    if (mapping != "ByEdge" && groups.size() < topology.polygons.size())
        return std::nullopt;
    const EdgeValues softEdges =
        groups.empty() ? readEdgeValues(document, object, topology, element["Smoothing"]) : EdgeValues();

    const std::span<const std::uint32_t> corners = topology.polygons.corners;
    const auto next = [&](std::uint32_t corner) { return topology.nextCorner(corner); };
    DisjointSets fans(corners.size());
    std::unordered_map<std::uint64_t, std::uint32_t> firstOfEdge;
    Buffer<glm::dvec3> faceNormals(topology.polygons.size(), glm::dvec3(0));
    for (std::uint32_t corner = 0; corner < corners.size(); ++corner) {
        if (corner % 65536 == 0)
            checkpoint(withoutProgress(document.input.job), 0);
        const std::uint32_t face = topology.faceOf[corner];
        const std::uint32_t from = corners[corner];
        const std::uint32_t to = corners[next(corner)];
        faceNormals[face] += areaNormal(topology.points, {topology.polygons[face][0], from, to});
        const std::uint32_t other = firstOfEdge.try_emplace(edgeKey(from, to), corner).first->second;
        const bool isSoft =
            groups.empty() ? softEdges.at(from, to) > 0 : (groups[face] & groups[topology.faceOf[other]]) != 0;
        if (isSoft && corners[other] == to) {
            fans.join(corner, next(other));
            fans.join(next(corner), other);
        }
    }
    CornerValues normals{.components = 3,
                         .values = Buffer<float>(3 * corners.size(), 0),
                         .indices = Buffer<std::uint32_t>(corners.size())};
    const std::span sums(reinterpret_cast<glm::vec3*>(normals.values.data()), corners.size());
    for (std::uint32_t corner = 0; corner < corners.size(); ++corner) {
        const std::uint32_t apex = next(corner);
        const auto towards = [&](std::uint32_t other) {
            return glm::dvec3(topology.points[corners[other]]) - glm::dvec3(topology.points[corners[apex]]);
        };
        normals.indices[apex] = fans.leader(apex);
        sums[normals.indices[apex]] +=
            unitOrZero(faceNormals[topology.faceOf[corner]]) * angleBetween(towards(corner), towards(next(apex)));
    }
    return normals;
}

} // namespace tessera::fbx
