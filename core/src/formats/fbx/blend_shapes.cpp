#include "formats/fbx/blend_shapes.h"

#include "base/attribute_view.h"
#include "base/parallel.h"

namespace tessera::fbx {
namespace {

/// `shape` has the arrays. `mask` is empty, or has a percentage for each of its vertices.
void addMorphTarget(Document& document, const Object& owner, const Record& shape, const std::string& name,
                    std::span<const float> mask, Geometry& geometry)
{
    checkpoint(withoutProgress(document.input.job), 0);
    const auto points = document.array<std::int32_t>(owner, shape["Indexes"]);
    const auto offsets = document.finiteArray<float>(owner, shape["Vertices"]);
    const auto normals = document.array<float>(owner, shape["Normals"]);
    if (offsets.size() != 3 * points.size())
        owner.fail("a blend shape's vertices and offsets differ in number");
    constexpr std::uint32_t unmoved = UINT32_MAX;
    Buffer<std::uint32_t> entryOf(geometry.controlPoints, unmoved);
    for (std::uint32_t entry = 0; entry < points.size(); ++entry) {
        if (std::uint32_t(points[entry]) >= entryOf.size())
            owner.fail(
                fmt::format("a blend shape moves vertex {}, and there are only {}", points[entry], entryOf.size()));
        entryOf[points[entry]] = entry;
    }
    // Many exporters fill the normals with zeros.
    const bool hasNormals = normals.size() == offsets.size() && std::ranges::all_of(normals, Document::isUsable) &&
                            std::ranges::any_of(normals, [](float value) { return value != 0; });
    for (Geometry::Part& part : geometry.parts) {
        const auto gather = [&](std::string_view attribute, const Buffer<float>& values) {
            document.countBytes(double(sizeof(glm::vec3) * part.controlPoints.size()));
            Attribute deltas{std::string(attribute), 3, Buffer<float>(3 * part.controlPoints.size())};
            std::ranges::transform(part.controlPoints, editAs<glm::vec3>(deltas).begin(), [&](std::uint32_t point) {
                const std::size_t entry = entryOf[point];
                return entry == unmoved ? glm::vec3(0)
                                        : glm::vec3(values[3 * entry], values[3 * entry + 1], values[3 * entry + 2]) *
                                              (entry < mask.size() ? std::clamp(mask[entry] / 100, 0.0F, 1.0F) : 1);
            });
            return deltas;
        };
        MorphTarget& target = part.mesh.morphTargets.emplace_back(MorphTarget{.name = name});
        target.deltas.push_back(gather(attribute::position, offsets));
        if (hasNormals && part.mesh.find(attribute::normal))
            target.deltas.push_back(gather(attribute::normal, normals));
    }
}

BlendChannel readChannel(Document& document, const Object& object, Geometry& geometry)
{
    // Blender gives the percentage in a record of its own.
    const Record& own = object.ownProperty("DeformPercent");
    BlendChannel channel{&object, "DeformPercent",
                         own ? object.valueOf(own).x : object.record["DeformPercent"].value().real};
    if (!Document::isUsable(channel.restPercent))
        object.fail("its weight is not finite");
    const std::vector<const Object*> shapes = object.sourcesOf("Geometry", "Shape");
    const auto given = document.finiteArray<float>(object, object.record["FullWeights"]);
    // Blender has no in-betweens, and puts the shape key's vertex group here.
    const bool isMask = document.isFromBlender && shapes.size() == 1;
    std::multimap<double, const Object*> byPercent;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        const bool isGiven = !isMask && given.size() >= shapes.size() && given[index] != 0;
        byPercent.emplace(isGiven ? given[index] : 100 * double(index + 1) / double(shapes.size()), shapes[index]);
    }
    for (const auto& [percent, shape] : byPercent) {
        channel.percents.push_back(percent);
        const bool isFull = channel.percents.size() == shapes.size();
        addMorphTarget(document, *shape, shape->record,
                       isFull ? object.name : fmt::format("{} at {:g}%", object.name, percent),
                       isMask ? std::span<const float>(given) : std::span<const float>(), geometry);
    }
    return channel;
}

} // namespace

// The two shapes on either side are blended, and the unchanged mesh is one at 0. Beyond the ends the blend goes on.
void BlendChannel::addWeights(double percent, std::vector<float>& weights) const
{
    const std::size_t first = weights.size();
    weights.resize(first + percents.size());
    if (percents.empty())
        return;
    const auto zero = std::size_t(std::ranges::lower_bound(percents, 0.0) - percents.begin());
    const auto percentAt = [&](std::size_t stop) { return stop == zero ? 0 : percents[stop - (stop > zero ? 1 : 0)]; };
    std::size_t upper = 1;
    while (upper < percents.size() && percentAt(upper) <= percent)
        ++upper;
    const double width = percentAt(upper) - percentAt(upper - 1);
    const double along = width > 0 ? (percent - percentAt(upper - 1)) / width : 1;
    for (const auto& [stop, weight] : {std::pair(upper - 1, 1 - along), std::pair(upper, along)}) {
        if (stop != zero)
            weights[first + stop - (stop > zero ? 1 : 0)] = float(weight);
    }
}

std::vector<BlendChannel> readBlendShapes(Document& document, const Object& object, Geometry& geometry)
{
    std::vector<BlendChannel> channels;
    for (const Object* deformer : object.sourcesOf("Deformer", "BlendShape")) {
        for (const Object* channel : deformer->sourcesOf("Deformer", "BlendShapeChannel"))
            channels.push_back(readChannel(document, *channel, geometry));
    }
    // Up to version 7.1, a shape is a part of the mesh, and a property of the same name drives it.
    for (const Record& shape : object.record.children) {
        if (shape.name != "Shape")
            continue;
        channels.push_back({&object, shape.text(), object.number(shape.text(), 0), {100}});
        addMorphTarget(document, object, shape, document.textOf(shape.text()), {}, geometry);
    }
    return channels;
}

} // namespace tessera::fbx
