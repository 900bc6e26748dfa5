#include "formats/gltf/read_context.h"
#include "mesh/influences.h"
#include "mesh/weld.h"

#include <algorithm>
#include <numeric>

namespace tessera::gltf {
namespace {

Buffer<std::uint32_t> readCorners(ReadContext& context, const JsonCursor& indices, std::size_t vertices)
{
    const AccessorData* packed = indices ? &context.accessors.get(indices, 1, 1) : nullptr;
    context.accessors.spend(indices, double(packed ? packed->count : vertices));
    Buffer<std::uint32_t> corners(packed ? packed->count : vertices);
    std::iota(corners.begin(), corners.end(), 0U);
    for (std::size_t corner = 0; packed && corner < corners.size(); ++corner) {
        const double index = packed->raw(corner, 0);
        if (index < 0 || index >= double(vertices))
            indices.fail(fmt::format("index {} is out of range, as there are {} vertices", index, vertices));
        corners[corner] = std::uint32_t(index);
    }
    return corners;
}

Buffer<glm::uvec3> assemble(const JsonCursor& primitive, std::span<const std::uint32_t> corners)
{
    const std::size_t mode = primitive["mode"].countOr(Triangles);
    if (corners.size() < 3 || (mode == Triangles && corners.size() % 3 != 0))
        primitive.fail(fmt::format("{} corners do not make whole triangles", corners.size()));
    Buffer<glm::uvec3> triangles;
    for (std::size_t k = 0; k + 2 < corners.size(); k += mode == Triangles ? 3 : 1) {
        const std::size_t swap = mode == TriangleStrip ? k % 2 : 0;
        triangles.push_back(mode == TriangleFan ? glm::uvec3(corners[k + 1], corners[k + 2], corners[0])
                                                : glm::uvec3(corners[k], corners[k + 1 + swap], corners[k + 2 - swap]));
    }
    return triangles;
}

/// By the names that 3D Tiles gives ids, or as an application's own whole numbers.
bool holdsIds(std::string_view name, const AccessorData& packed)
{
    return name.starts_with("_FEATURE_ID") || name == "_BATCHID" ||
           (name.starts_with('_') && packed.type != Float && !packed.normalized);
}

/// Takes the vertices that a primitive uses out of accessors, which it may share with others.
class VertexPicker {
public:
    VertexPicker(ReadContext& context, std::size_t count, std::span<std::uint32_t> corners)
        : m_reading(context), m_count(count)
    {
        const auto [lowest, highest] = std::ranges::minmax(corners);
        Buffer<std::uint32_t> numbers(std::size_t(highest - lowest) + 1, 0);
        for (const std::uint32_t corner : corners)
            numbers[corner - lowest] = 1;
        for (std::uint32_t vertex = lowest; vertex <= highest; ++vertex) {
            if (std::exchange(numbers[vertex - lowest], std::uint32_t(m_used.size())) != 0)
                m_used.push_back(vertex);
        }
        for (std::uint32_t& corner : corners)
            corner = numbers[corner - lowest];
    }

    Attribute pick(const JsonCursor& owner, const std::string& name, bool isMorph)
    {
        const bool isVector =
            name == attribute::position || name == attribute::normal || (name == attribute::tangent && isMorph);
        const bool isFour = name == attribute::tangent || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
        const std::size_t exact = isVector ? 3 : isFour ? 4 : name.starts_with("TEXCOORD_") ? 2 : 0;
        const JsonCursor reference = owner[name.c_str()];
        const std::size_t fewest = exact > 0 ? exact : name.starts_with("COLOR_") ? 3 : 1;
        const AccessorData& packed = name == attribute::normal || name == attribute::tangent
                                         ? m_reading.accessors.getDirections(reference, exact)
                                         : m_reading.accessors.get(reference, fewest, exact > 0 ? exact : 4);
        if (packed.count != m_count)
            reference.fail(fmt::format("it has {} elements, but there are {} positions", packed.count, m_count));
        m_reading.accessors.spend(reference, double(m_used.size() * packed.components));
        Attribute attribute{name, packed.components, Buffer<float>(m_used.size() * packed.components),
                            !isMorph && holdsIds(name, packed)};
        float* out = attribute.values.data();
        for (const std::uint32_t vertex : m_used) {
            for (std::size_t k = 0; k < packed.components; ++k)
                *out++ = packed.value(vertex, k);
        }
        return attribute;
    }

private:
    ReadContext& m_reading;
    std::size_t m_count;
    Buffer<std::uint32_t> m_used;
};

void readInfluences(ReadContext& context, const JsonCursor& attributes, VertexPicker& picker, Mesh& mesh)
{
    std::vector<std::pair<Attribute, Attribute>> sets;
    for (const std::string& name : attributes.keys()) {
        const std::string set = name.substr(name.find('_') + 1);
        if (name.starts_with("JOINTS_"))
            sets.emplace_back(picker.pick(attributes, name, false), picker.pick(attributes, "WEIGHTS_" + set, false));
        else if (name.starts_with("WEIGHTS_") && !attributes[("JOINTS_" + set).c_str()])
            attributes.fail(fmt::format("{} has no joints", excerpt(name)));
    }
    if (sets.empty())
        return;
    InfluenceCollector collector;
    bool scaled = false;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        for (const auto& [joints, weights] : sets) {
            for (std::size_t k = 4 * vertex; k < 4 * vertex + 4; ++k) {
                if (weights.values[k] < 0)
                    attributes[weights.name.c_str()].fail("a weight is negative");
                if (weights.values[k] > 0 && (joints.values[k] < 0 || joints.values[k] > UINT16_MAX))
                    attributes[joints.name.c_str()].fail(fmt::format("bone {} is out of range", joints.values[k]));
                if (weights.values[k] > 0)
                    collector.add(std::uint32_t(joints.values[k]), weights.values[k]);
            }
        }
        scaled |= std::abs(collector.endVertex(0) - 1) > 0.01;
    }
    collector.moveInto(mesh);
    if (scaled)
        context.input.warn("the weights of some vertices do not sum to 1; they are scaled to.");
}

} // namespace

bool isSurface(const JsonCursor& primitive)
{
    const std::size_t mode = primitive["mode"].countOr(Triangles);
    return mode >= Triangles && mode <= TriangleFan && primitive["attributes"]["POSITION"];
}

Mesh readGeometry(ReadContext& context, const JsonCursor& primitive)
{
    if (!isSurface(primitive))
        return {};
    const JsonCursor attributes = primitive["attributes"];
    const std::size_t count = context.accessors.get(attributes["POSITION"], 3, 3).count;
    Buffer<std::uint32_t> corners = readCorners(context, primitive["indices"], count);
    VertexPicker picker(context, count, corners);
    Mesh mesh{.triangles = assemble(primitive, corners)};
    context.input.countTriangles(mesh.triangles.size());

    for (const std::string& name : attributes.keys()) {
        if (name == attribute::position) {
            const Attribute positions = picker.pick(attributes, name, false);
            mesh.positions.resize(positions.values.size() / 3);
            std::ranges::copy(positions.values, &mesh.positions[0].x);
        } else if (!name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_")) {
            mesh.attributes.push_back(picker.pick(attributes, name, false));
        }
    }
    readInfluences(context, attributes, picker, mesh);
    for (const JsonCursor& target : primitive["targets"].items()) {
        MorphTarget& added = mesh.morphTargets.emplace_back();
        for (const std::string& name : target.keys())
            added.deltas.push_back(picker.pick(target, name, true));
    }
    if (!primitive["indices"])
        return mergeEqualVertices(mesh);
    return mesh;
}

} // namespace tessera::gltf
