#include "maps/merged_parts.h"

#include "base/attribute_view.h"
#include "mesh/vertices.h"

#include <set>
#include <utility>

namespace tessera::inline maps {
namespace {

using Arrays = std::set<std::tuple<std::string, std::size_t, bool>>;

Arrays arraysOf(const std::vector<Attribute>& attributes)
{
    Arrays arrays;
    for (const Attribute& array : attributes)
        arrays.emplace(array.name, array.components, array.isDiscrete);
    return arrays;
}

/// What one side lacks is 0 there.
void appendArrays(std::vector<Attribute>& whole, std::size_t before, const std::vector<Attribute>& part,
                  std::size_t after)
{
    for (const Attribute& added : part) {
        auto own = std::ranges::find(whole, added.name, &Attribute::name);
        if (own == whole.end())
            own = whole.insert(own, {added.name, added.components, Buffer<float>(before * added.components, 0)});
        std::ranges::copy(added.values, std::back_inserter(own->values));
    }
    for (Attribute& own : whole)
        own.values.resize(after * own.components, 0);
}

void widenInfluences(Mesh& mesh, std::size_t width)
{
    if (mesh.influencesPerVertex >= width)
        return;
    Buffer<Influence> wider(mesh.positions.size() * width, Influence{});
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
        std::copy_n(&mesh.influences[vertex * mesh.influencesPerVertex], mesh.influencesPerVertex,
                    &wider[vertex * width]);
    mesh.influences = std::move(wider);
    mesh.influencesPerVertex = width;
}

void appendMesh(Mesh& whole, Mesh part)
{
    const std::size_t before = whole.positions.size();
    const std::size_t after = before + part.positions.size();
    widenInfluences(whole, part.influencesPerVertex);
    widenInfluences(part, whole.influencesPerVertex);
    std::ranges::copy(part.influences, std::back_inserter(whole.influences));
    std::ranges::copy(part.positions, std::back_inserter(whole.positions));
    for (const glm::uvec3& corners : part.triangles)
        whole.triangles.push_back(corners + std::uint32_t(before));
    whole.polygonSizes = {};
    whole.sharpness = {};
    appendArrays(whole.attributes, before, part.attributes, after);
    const std::size_t targets = std::max(whole.morphTargets.size(), part.morphTargets.size());
    whole.morphTargets.resize(targets);
    part.morphTargets.resize(targets);
    for (std::size_t target = 0; target < targets; ++target) {
        MorphTarget& own = whole.morphTargets[target];
        appendArrays(own.deltas, before, part.morphTargets[target].deltas, after);
        own.name = own.name.empty() ? part.morphTargets[target].name : own.name;
    }
}

} // namespace

PartKind::PartKind(const Model& model, const PartPlace& part)
    : shape(part.shape), material(materialOf(model, part.in(model))),
      isCutOut(materialOf(model, part.in(model)).imageHasAlpha && !material.blends)
{
}

void stripParts(Model& model, std::span<const PartPlace> parts, bool unwraps)
{
    for (const PartPlace& part : parts) {
        Mesh& mesh = part.in(model).mesh;
        std::set<std::string, std::less<>> names = {std::string(attribute::color), std::string(attribute::tangent)};
        if (unwraps)
            names.emplace(attribute::texCoord);
        const auto isBaked = [&](const Attribute& array) { return names.contains(array.name); };
        std::erase_if(mesh.attributes, isBaked);
        // glTF lets no number be left out.
        if (mesh.find("COLOR_1"))
            std::ranges::fill(addAttribute<glm::vec3>(mesh, attribute::color), glm::vec3(1));
        for (std::size_t target = 0; target < mesh.morphTargets.size(); ++target) {
            // Nor may a target be empty.
            if (std::erase_if(mesh.morphTargets[target].deltas, isBaked) > 0)
                positionDeltasOf(mesh, target);
        }
    }
}

std::vector<PartPlace> mergeParts(Model& model, std::span<const PartPlace> parts)
{
    std::map<std::tuple<PartKind, Arrays, bool>, PartPlace> firsts;
    std::vector<PartPlace> remaining;
    for (const PartPlace& part : parts) {
        Primitive& own = part.in(model);
        const auto [first, isNew] = firsts.try_emplace(
            {PartKind(model, part), arraysOf(own.mesh.attributes), own.mesh.influencesPerVertex > 0}, part);
        if (isNew)
            remaining.push_back(part);
        else
            appendMesh(first->second.in(model).mesh, std::exchange(own, {.material = own.material}).mesh);
    }
    return remaining;
}

void removeUnusedMaterials(Model& model, std::vector<bool> mayGo)
{
    mayGo.resize(model.materials.size());
    for (Shape& shape : model.shapes) {
        for (Primitive& primitive : shape.primitives) {
            // Points and lines are empty too, but are known to their source.
            if (primitive.mesh.triangles.empty() && primitive.sourceId == 0 && primitive.material >= 0)
                mayGo[std::exchange(primitive.material, -1)] = true;
        }
    }
    const auto forEachUse = [&](const auto& visit) {
        for (Shape& shape : model.shapes) {
            for (Primitive& primitive : shape.primitives) {
                if (primitive.material >= 0)
                    visit(primitive.material);
            }
        }
    };
    forEachUse([&](int material) { mayGo[material] = false; });
    std::vector<Material> kept;
    std::vector<int> numbers;
    for (Material& material : model.materials) {
        numbers.push_back(int(kept.size()));
        if (!mayGo[numbers.size() - 1])
            kept.push_back(std::move(material));
    }
    model.materials = std::move(kept);
    forEachUse([&](int& material) { material = numbers[material]; });
}

} // namespace tessera::inline maps
