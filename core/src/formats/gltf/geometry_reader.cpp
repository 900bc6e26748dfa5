#include "base/parallel.h"
#include "formats/gltf/read_context.h"
#include "mesh/influences.h"
#include "mesh/weld.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

namespace tessera::gltf {
namespace {

/// Three to an element, the last of which may not be full, so that a list of triangles needs no copy.
struct Corners {
    Buffer<glm::uvec3> storage;
    std::size_t count;
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;

    [[nodiscard]] std::span<std::uint32_t> all() { return {&storage[0].x, count}; }
};

/// Returns the lowest and the highest. It has no early exit, so that it compiles to vector instructions.
template <class Number>
std::pair<Number, Number> findRange(std::span<const Number> numbers)
{
    Number lowest = numbers[0];
    Number highest = numbers[0];
    for (const Number number : numbers) {
        lowest = std::min(lowest, number);
        highest = std::max(highest, number);
    }
    return {lowest, highest};
}

Corners readCorners(ReadContext& context, const JsonCursor& indices, std::size_t vertices)
{
    const AccessorData* packed = indices ? &context.accessors.get(indices, 1, 1) : nullptr;
    const std::size_t count = packed ? packed->count : vertices;
    context.accessors.spend(indices, double(count));
    Corners corners{Buffer<glm::uvec3>(chunkCount(count, 3)), count};
    const std::span<std::uint32_t> all = corners.all();
    if (!packed) {
        std::iota(all.begin(), all.end(), 0U);
        corners.lowest = all.front();
        corners.highest = all.back();
        return corners;
    }
    std::mutex rangeMutex;
    packed->visitStored([&](auto stored) {
        parallelFor(count, 1 << 19, withoutProgress(context.input.job), [&](std::size_t begin, std::size_t end) {
            const auto piece = stored.subspan(begin, end - begin);
            const std::pair<double, double> range = findRange(piece);
            for (const double index : {range.first, range.second}) {
                if (index < 0 || index >= double(vertices))
                    indices.fail(fmt::format("index {} is out of range, as there are {} vertices", index, vertices));
            }
            std::ranges::transform(piece, &all[begin], [](auto index) { return std::uint32_t(index); });
            const std::lock_guard lock(rangeMutex);
            corners.lowest = std::min(corners.lowest, std::uint32_t(range.first));
            corners.highest = std::max(corners.highest, std::uint32_t(range.second));
        });
    });
    return corners;
}

Buffer<glm::uvec3> assemble(const JsonCursor& primitive, Corners given)
{
    const std::span<const std::uint32_t> corners = given.all();
    const std::size_t mode = primitive["mode"].countOr(Triangles);
    if (corners.size() < 3 || (mode == Triangles && corners.size() % 3 != 0))
        primitive.fail(fmt::format("{} corners do not make whole triangles", corners.size()));
    if (mode == Triangles)
        return std::move(given.storage);
    Buffer<glm::uvec3> triangles;
    for (std::size_t k = 0; k + 2 < corners.size(); ++k) {
        triangles.push_back(mode == TriangleFan
                                ? glm::uvec3(corners[k + 1], corners[k + 2], corners[0])
                                : glm::uvec3(corners[k], corners[k + 1 + k % 2], corners[k + 2 - k % 2]));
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
    VertexPicker(ReadContext& context, std::size_t count, Corners& corners) : m_reading(context), m_count(count)
    {
        const std::uint32_t lowest = corners.lowest;
        std::vector<std::uint8_t> isUsed(std::size_t(corners.highest - lowest) + 1);
        std::uint8_t* const marks = isUsed.data();
        for (const std::uint32_t corner : corners.all())
            marks[corner - lowest] = 1;
        if (lowest == 0 && !std::memchr(marks, 0, isUsed.size())) {
            m_used = identityMap(isUsed.size());
            return;
        }
        Buffer<std::uint32_t> numbers(isUsed.size());
        for (std::uint32_t offset = 0; offset < numbers.size(); ++offset) {
            numbers[offset] = std::uint32_t(m_used.size());
            if (isUsed[offset] != 0)
                m_used.push_back(lowest + offset);
        }
        for (std::uint32_t& corner : corners.all())
            corner = numbers[corner - lowest];
    }

    [[nodiscard]] std::size_t size() const { return m_used.size(); }

    /// Decodes the vertices from `begin` to `end` into `out`.
    void decode(const AccessorData& packed, std::size_t begin, std::size_t end, float* out) const
    {
        const std::size_t components = packed.components;
        const bool areAdjacent = m_used[end - 1] - m_used[begin] == end - 1 - begin;
        const std::size_t atOnce = areAdjacent ? end - begin : 1;
        packed.visitStored([&](auto stored) {
            for (std::size_t vertex = begin; vertex < end; vertex += atOnce) {
                for (const auto component : stored.subspan(m_used[vertex] * components, atOnce * components))
                    *out++ = packed.decode(component);
            }
        });
    }

    void pickInto(const AccessorData& packed, float* out) const
    {
        parallelFor(size(), 1 << 17, withoutProgress(m_reading.input.job), [&](std::size_t begin, std::size_t end) {
            decode(packed, begin, end, out + begin * packed.components);
        });
    }

    Attribute pick(const JsonCursor& owner, const std::string& name, bool isMorph)
    {
        const AccessorData& packed = find(owner, name, isMorph);
        Attribute attribute{name, packed.components, Buffer<float>(size() * packed.components),
                            !isMorph && holdsIds(name, packed)};
        pickInto(packed, attribute.values.data());
        return attribute;
    }

    const AccessorData& find(const JsonCursor& owner, const std::string& name, bool isMorph)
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
        return packed;
    }

private:
    ReadContext& m_reading;
    std::size_t m_count;
    Buffer<std::uint32_t> m_used;
};

/// Four influences for each vertex.
struct InfluenceSet {
    std::string number;
    const AccessorData* joints;
    const AccessorData* weights;
};

/// Fills four of the places of each of the vertices from `begin` to `end`, starting at `out`.
void decodeSet(const JsonCursor& attributes, const InfluenceSet& set, const VertexPicker& picker, std::size_t begin,
               std::size_t end, Influence* out, std::size_t places)
{
    Buffer<float> joints(4 * (end - begin));
    Buffer<float> weights(joints.size());
    picker.decode(*set.joints, begin, end, joints.data());
    picker.decode(*set.weights, begin, end, weights.data());
    for (std::size_t k = 0; k < joints.size(); ++k) {
        if (weights[k] < 0)
            attributes[("WEIGHTS_" + set.number).c_str()].fail("a weight is negative");
        const float bone = weights[k] > 0 ? joints[k] : 0;
        if (bone < 0 || bone > UINT16_MAX)
            attributes[("JOINTS_" + set.number).c_str()].fail(fmt::format("bone {} is out of range", bone));
        out[k / 4 * places + k % 4] = {std::uint32_t(bone), weights[k]};
    }
}

void readInfluences(ReadContext& context, const JsonCursor& attributes, VertexPicker& picker, Mesh& mesh)
{
    std::vector<InfluenceSet> sets;
    for (const std::string& name : attributes.keys()) {
        const std::string set = name.substr(name.find('_') + 1);
        if (name.starts_with("JOINTS_"))
            sets.push_back(
                {set, &picker.find(attributes, name, false), &picker.find(attributes, "WEIGHTS_" + set, false)});
        else if (name.starts_with("WEIGHTS_") && !attributes[("JOINTS_" + set).c_str()])
            attributes.fail(fmt::format("{} has no joints", excerpt(name)));
    }
    if (sets.empty())
        return;
    const std::size_t places = mesh.influencesPerVertex = 4 * sets.size();
    mesh.influences.resize(picker.size() * places);
    std::atomic<bool> scaled = false;
    parallelFor(picker.size(), 4096, withoutProgress(context.input.job), [&](std::size_t begin, std::size_t end) {
        for (std::size_t set = 0; set < sets.size(); ++set)
            decodeSet(attributes, sets[set], picker, begin, end, &mesh.influences[begin * places + 4 * set], places);
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            if (std::abs(tidyInfluences({&mesh.influences[vertex * places], places}, 0) - 1) > 0.01)
                scaled = true;
        }
    });
    trimInfluences(mesh);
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
    Corners corners = readCorners(context, primitive["indices"], count);
    VertexPicker picker(context, count, corners);
    Mesh mesh{.triangles = assemble(primitive, std::move(corners))};
    context.input.countTriangles(mesh.triangles.size());

    for (const std::string& name : attributes.keys()) {
        if (name == attribute::position) {
            mesh.positions.resize(picker.size());
            picker.pickInto(picker.find(attributes, name, false), &mesh.positions[0].x);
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
        return mergeEqualVertices(mesh, context.input.job);
    return mesh;
}

} // namespace tessera::gltf
