#include "formats/gltf/draft.h"
#include "mesh/vertices.h"

#include <algorithm>
#include <cassert>

namespace tessera::gltf {
namespace {

/// A view whose element for each index is make(index).
template <class Make>
ViewData generated(std::size_t count, Make make)
{
    using Element = decltype(make(0));
    const auto putRun = [make](Bytes& bytes, std::size_t begin, std::size_t end) {
        RawCursor out = bytes.extend(end - begin);
        for (std::size_t index = begin / sizeof(Element); index < end / sizeof(Element); ++index)
            out.put(make(index));
    };
    return {.size = count * sizeof(Element), .make = putRun, .grain = 65536 * sizeof(Element)};
}

std::size_t addFloats(Draft& draft, std::string_view name, std::span<const float> values, std::size_t components)
{
    const std::size_t accessor = draft.addAccessor(ViewData::borrowing(ViewData::bytesOf(values)), VertexData, Float,
                                                   components, values.size() / components);
    if (name == attribute::position)
        draft.addBounds(accessor, values, components);
    return accessor;
}

/// Nothing if so many elements are not 0 that it would be no smaller.
template <class Index>
std::optional<std::size_t> addSparse(Draft& draft, const Attribute& deltas, ComponentType indexType)
{
    const std::size_t count = deltas.values.size() / deltas.components;
    std::vector<Index> indices;
    std::vector<float> values;
    for (std::size_t index = 0; index < count; ++index) {
        const auto element = std::span(deltas.values).subspan(index * deltas.components, deltas.components);
        // There must be at least one.
        if (std::ranges::count(element, 0.0F) < std::ssize(element) || (index + 1 == count && indices.empty())) {
            indices.push_back(Index(index));
            values.insert(values.end(), element.begin(), element.end());
        }
    }
    if (std::span(indices).size_bytes() + std::span(values).size_bytes() >= std::span(deltas.values).size_bytes())
        return std::nullopt;
    const std::size_t accessor = draft.addFloats(values, deltas.components);
    const std::size_t indexView = draft.addView(ViewData::owning(std::string(ViewData::bytesOf(indices))));
    Json& entry = draft.tree["accessors"][accessor];
    entry["sparse"] = {{"count", indices.size()},
                       {"indices", {{"bufferView", indexView}, {"componentType", indexType}}},
                       {"values", {{"bufferView", entry["bufferView"]}}}};
    entry["count"] = count;
    entry.erase("bufferView");
    if (deltas.name == attribute::position)
        draft.addBounds(accessor, deltas.values, deltas.components);
    return accessor;
}

std::size_t addValues(Draft& draft, const Attribute& attribute, bool maybeSparse)
{
    const bool isShort = attribute.values.size() / attribute.components <= UINT16_MAX;
    const std::optional<std::size_t> sparse = !maybeSparse ? std::nullopt
                                              : isShort    ? addSparse<std::uint16_t>(draft, attribute, UInt16)
                                                           : addSparse<std::uint32_t>(draft, attribute, UInt32);
    return sparse ? *sparse : addFloats(draft, attribute.name, attribute.values, attribute.components);
}

/// An influence as one number, which is larger for a heavier one, and of equal ones for the lower bone.
/// Floats that are not negative are in the order of their bits.
class Precedence {
public:
    Precedence() = default;
    explicit Precedence(const Influence& influence) : m_bits(std::bit_cast<std::uint64_t>(influence) ^ UINT32_MAX) {}

    [[nodiscard]] std::uint16_t bone() const { return std::uint16_t(~m_bits); }
    [[nodiscard]] float weight() const { return std::bit_cast<float>(std::uint32_t(m_bits >> 32)); }

    /// Without a branch, which would be a guess.
    friend void putInOrder(Precedence& first, Precedence& second)
    {
        const std::uint64_t ifWrong = 0 - std::uint64_t(first.m_bits < second.m_bits);
        const std::uint64_t change = (first.m_bits ^ second.m_bits) & ifWrong;
        first.m_bits ^= change;
        second.m_bits ^= change;
    }

private:
    static_assert(offsetof(Influence, bone) < offsetof(Influence, weight));
    std::uint64_t m_bits = UINT32_MAX; // an empty place
};

/// Four of a vertex's influences, largest first, as engines that read one set expect. Empty places come last.
struct InfluenceQuartet {
    std::array<Precedence, 4> four;
    /// The weight of all the vertex's influences but the largest.
    double others = 0;
};

[[gnu::always_inline]] inline InfluenceQuartet onlyQuartet(std::span<const Influence> influences, std::size_t)
{
    const auto at = [&](std::size_t place) {
        return place < influences.size() ? Precedence(influences[place]) : Precedence();
    };
    Precedence a = at(0);
    Precedence b = at(1);
    Precedence c = at(2);
    Precedence d = at(3);
    putInOrder(a, b);
    putInOrder(c, d);
    putInOrder(a, c);
    putInOrder(b, d);
    putInOrder(b, c);
    return {{a, b, c, d}, double(b.weight()) + c.weight() + d.weight()};
}

InfluenceQuartet quartetOfMany(std::span<const Influence> influences, std::size_t set)
{
    InfluenceQuartet quartet;
    for (std::size_t index = 0; index < influences.size(); ++index) {
        const std::size_t rank = rankByWeight(influences, index);
        if (rank / 4 == set)
            quartet.four[rank % 4] = Precedence(influences[index]);
        quartet.others += rank > 0 ? influences[index].weight : 0;
    }
    return quartet;
}

template <auto QuartetOf>
void addInfluences(Draft& draft, Json& attributes, const Mesh& mesh)
{
    const std::size_t count = mesh.positions.size();
    const std::size_t places = mesh.influencesPerVertex;
    const Influence* const all = mesh.influences.data();
    for (std::size_t set = 0; 4 * set < places; ++set) {
        const auto joints = [=](std::size_t vertex) {
            const auto [four, others] = QuartetOf({all + vertex * places, places}, set);
            return std::array{four[0].bone(), four[1].bone(), four[2].bone(), four[3].bone()};
        };
        const auto weights = [=](std::size_t vertex) {
            const auto [four, others] = QuartetOf({all + vertex * places, places}, set);
            // The largest takes up what rounding to floats has left over.
            return std::array{set == 0 ? float(1 - others) : four[0].weight(), four[1].weight(), four[2].weight(),
                              four[3].weight()};
        };
        attributes[fmt::format("JOINTS_{}", set)] =
            draft.addAccessor(generated(count, joints), VertexData, UInt16, 4, count);
        attributes[fmt::format("WEIGHTS_{}", set)] =
            draft.addAccessor(generated(count, weights), VertexData, Float, 4, count);
    }
}

template <class Index>
std::size_t addIndices(Draft& draft, const Mesh& mesh, const Output& output, ComponentType type)
{
    const auto corners = [&mesh, &output](std::size_t triangle) {
        return glm::vec<3, Index>(output.wound(mesh.triangles[triangle]));
    };
    const bool liesReady = type == UInt32 && !output.options.flipWinding;
    return draft.addAccessor(liesReady ? ViewData::borrowing(ViewData::bytesOf(mesh.triangles))
                                       : generated(mesh.triangles.size(), corners),
                             IndexData, type, 1, 3 * mesh.triangles.size());
}

/// Any name but glTF's own must start with an underscore, or with an extension's name and a colon.
std::string gltfName(const std::string& name, Output& output)
{
    if (name == attribute::position || name == attribute::normal || name == attribute::tangent ||
        name.starts_with("TEXCOORD_") || name.starts_with("COLOR_") || name.starts_with('_') ||
        name.find(':') != name.npos)
        return name;
    output.warn(fmt::format("the attribute {0} is written as _{0}, as glTF requires.", name));
    return "_" + name;
}

/// By attribute: an accessor that the morph targets which leave it alone can share.
using ZeroAccessors = std::map<std::string, std::size_t>;

void addAttributes(Draft& draft, Json& accessors, std::span<const Attribute> attributes, bool maybeSparse,
                   Output& output, ZeroAccessors& zeros)
{
    for (const Attribute& attribute : attributes) {
        if (attribute.components > 4 && attribute.components != 9 && attribute.components != 16) {
            output.warn(fmt::format("glTF cannot hold the attribute {}, which has {} components.", attribute.name,
                                    attribute.components));
            continue;
        }
        const bool isZero = std::ranges::all_of(attribute.values, [](float value) { return value == 0; });
        const std::string kind = fmt::format("{} {}", attribute.name, attribute.components);
        const std::size_t accessor =
            isZero && zeros.contains(kind) ? zeros[kind] : addValues(draft, attribute, maybeSparse);
        if (isZero)
            zeros[kind] = accessor;
        accessors[gltfName(attribute.name, output)] = accessor;
    }
}

} // namespace

void setGeometry(Draft& draft, Json& primitive, const Mesh& mesh, bool sparseTargets, Output& output)
{
    assert(!mesh.triangles.empty());
    Json attributes = {{attribute::position,
                        addFloats(draft, attribute::position, {&mesh.positions[0].x, 3 * mesh.positions.size()}, 3)}};
    ZeroAccessors zeros;
    addAttributes(draft, attributes, mesh.attributes, false, output, zeros);
    (mesh.influencesPerVertex <= 4 ? addInfluences<onlyQuartet> : addInfluences<quartetOfMany>)(draft, attributes,
                                                                                                mesh);
    primitive["attributes"] = std::move(attributes);

    // An index of all ones is reserved.
    primitive["indices"] = mesh.positions.size() < UINT16_MAX ? addIndices<std::uint16_t>(draft, mesh, output, UInt16)
                                                              : addIndices<std::uint32_t>(draft, mesh, output, UInt32);
    if (primitive.contains("mode"))
        primitive["mode"] = Triangles;

    primitive.erase("targets");
    for (const MorphTarget& target : mesh.morphTargets) {
        Json deltas = Json::object();
        addAttributes(draft, deltas, target.deltas, sparseTargets, output, zeros);
        primitive["targets"].push_back(std::move(deltas));
    }
}

} // namespace tessera::gltf
