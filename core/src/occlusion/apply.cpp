// Puts a finished bake into its model, or plays it.

#include "base/attribute_view.h"
#include "model/animation.h"
#include "model/counts.h"
#include "model/validation.h"
#include "occlusion/options.h"
#include "occlusion/texel_accumulator.h"
#include "occlusion/weight_channels.h"

#include <tessera/error.h>

#include <algorithm>
#include <map>

namespace tessera {
namespace {

bool fitsShape(const Model& model, const Occlusion::Motion& motion)
{
    const auto isWhole = [&](const Channel& channel) {
        return channel.interpolation == Channel::Interpolation::Linear && !channel.times.empty() &&
               channel.values.size() == channel.times.size() * motion.restWeights.size();
    };
    return motion.restWeights.empty() ||
           (motion.ofClips.size() == model.clips.size() && std::ranges::all_of(motion.ofClips, isWhole));
}

bool fitsPrimitive(const Occlusion& occlusion, const Occlusion::OfPrimitive& baked, const Mesh& mesh,
                   std::size_t targets)
{
    const auto hasEachVertex = [&](const Buffer<float>& values) { return values.size() == mesh.positions.size(); };
    if (baked.image >= int(occlusion.images.size()))
        return false;
    return baked.open.empty() ? baked.targets.empty()
                              : hasEachVertex(baked.open) && baked.targets.size() == targets &&
                                    std::ranges::all_of(baked.targets, hasEachVertex);
}

const Occlusion::Motion& motionOf(const Occlusion& occlusion, std::size_t shape)
{
    static const Occlusion::Motion still;
    return shape < occlusion.motions.size() ? occlusion.motions[shape] : still;
}

void requireFit(const Model& model, const Occlusion& occlusion)
{
    bool fits =
        std::ranges::none_of(occlusion.images, [](const Occlusion::Map& map) { return map.open.all().empty(); });
    std::size_t number = 0;
    for (std::size_t shape = 0; shape < model.shapes.size(); ++shape) {
        const Occlusion::Motion& motion = motionOf(occlusion, shape);
        fits = fits && fitsShape(model, motion);
        for (const Primitive& primitive : model.shapes[shape].primitives)
            fits = fits && number < occlusion.primitives.size() &&
                   fitsPrimitive(occlusion, occlusion.primitives[number++], primitive.mesh, motion.restWeights.size());
    }
    if (!fits || number != occlusion.primitives.size())
        throw OptionError("The occlusion was baked for another model.");
}

/// By offset + factor × values. Alpha stays.
void multiplyColors(Attribute& colors, std::span<const float> values, float offset, float factor)
{
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
        for (std::size_t k = 0; k < std::min<std::size_t>(colors.components, 3); ++k)
            colors.values[vertex * colors.components + k] *= offset + factor * values[vertex];
    }
}

MorphTarget colorTarget(Attribute colors, std::span<const float> change, float strength)
{
    multiplyColors(colors, change, 0, strength);
    for (std::size_t alpha = 3; colors.components == 4 && alpha < colors.values.size(); alpha += 4)
        colors.values[alpha] = 0;
    return {{std::move(colors)}};
}

/// three.js takes a target's missing attribute to be the mesh's own values, and counts the targets by their positions.
void giveTargetsEveryAttribute(Mesh& mesh)
{
    std::map<std::string, std::size_t> components = {{std::string(attribute::position), 3}};
    for (const MorphTarget& target : mesh.morphTargets) {
        for (const Attribute& delta : target.deltas)
            components.emplace(delta.name, delta.components);
    }
    for (MorphTarget& target : mesh.morphTargets) {
        for (const auto& [name, count] : components) {
            if (!target.find(name))
                target.deltas.push_back({name, count, Buffer<float>(count * mesh.positions.size(), 0)});
        }
    }
}

void colorVertices(Mesh& mesh, const Occlusion::OfPrimitive& baked, float strength)
{
    if (!mesh.find(attribute::color))
        std::ranges::fill(addAttribute<glm::vec3>(mesh, attribute::color), glm::vec3(1));
    Attribute& colors = *mesh.find(attribute::color);
    for (MorphTarget& own : mesh.morphTargets) {
        if (Attribute* delta = own.find(attribute::color))
            multiplyColors(*delta, baked.open, 1 - strength, strength);
    }
    for (const Buffer<float>& change : baked.targets)
        mesh.morphTargets.push_back(colorTarget(colors, change, strength));
    multiplyColors(colors, baked.open, 1 - strength, strength);
}

void applyToShape(Shape& shape, std::span<const Occlusion::OfPrimitive> baked, std::size_t newTargets, float strength)
{
    const std::size_t ownTargets = morphTargetCount(shape);
    for (std::size_t index = 0; index < shape.primitives.size(); ++index) {
        Mesh& mesh = shape.primitives[index].mesh;
        const bool getsTargets = newTargets > 0 && !mesh.positions.empty();
        if (getsTargets)
            mesh.morphTargets.resize(ownTargets);
        if (!baked[index].open.empty())
            colorVertices(mesh, baked[index], strength);
        if (!getsTargets)
            continue;
        mesh.morphTargets.resize(ownTargets + newTargets);
        for (std::size_t target = 0; target < newTargets; ++target)
            mesh.morphTargets[ownTargets + target].name = "occlusion_" + std::to_string(target + 1);
        giveTargetsEveryAttribute(mesh);
    }
}

/// A material that is shared with a mesh that does not get the image is copied.
void applyImages(Model& model, const Occlusion& occlusion, float strength)
{
    // The primitives, by material and image.
    std::map<int, std::map<int, std::vector<Primitive*>>> users;
    auto baked = occlusion.primitives.begin();
    for (Shape& shape : model.shapes) {
        for (Primitive& primitive : shape.primitives)
            users[primitive.material][(baked++)->image].push_back(&primitive);
    }
    std::vector<SharedImageFile> files;
    for (const Occlusion::Map& map : occlusion.images)
        files.push_back(encodeOcclusion(
            map.open, files.empty() ? "occlusion" : "occlusion_" + std::to_string(files.size() + 1), strength));
    for (const auto& [shared, byImage] : users) {
        for (const auto& [image, primitives] : byImage) {
            if (image < 0)
                continue;
            int material = shared;
            if (shared < 0 || image != byImage.begin()->first) {
                material = int(model.materials.size());
                model.materials.push_back(shared < 0 ? Material{.name = "occlusion", .roughness = 1}
                                                     : Material(model.materials[shared]));
            }
            Material& shaded = model.materials[material];
            shaded.bakedOcclusionMap = occlusion.images[image].mappingFor(shaded);
            shaded.bakedOcclusionMap.image = files[image];
            for (Primitive* primitive : primitives)
                primitive->material = material;
        }
    }
}

} // namespace

TextureMap Occlusion::Map::mappingFor(const Material& material) const
{
    const TextureMap& base = material.baseColorMap;
    return texCoordSet ? TextureMap{.texCoordSet = *texCoordSet}
                       : TextureMap{nullptr, base.texCoordSet, base.uvTransform, base.wrapU, base.wrapV};
}

void applyOcclusion(Model& model, const Occlusion& occlusion, double strength)
{
    validate(model, occlusion.images.empty() ? Validation::Geometry : Validation::Whole);
    requireOcclusionStrength(strength);
    requireFit(model, occlusion);
    for (int node = 0; node < int(model.nodes.size()); ++node) {
        const int shape = model.nodes[node].shape;
        if (shape >= 0 && !motionOf(occlusion, shape).restWeights.empty())
            appendWeights(model, node, morphTargetCount(model.shapes[shape]), occlusion.motions[shape]);
    }
    std::span<const Occlusion::OfPrimitive> baked = occlusion.primitives;
    for (std::size_t shape = 0; shape < model.shapes.size(); ++shape) {
        applyToShape(model.shapes[shape], baked, motionOf(occlusion, shape).restWeights.size(), float(strength));
        baked = baked.subspan(model.shapes[shape].primitives.size());
    }
    applyImages(model, occlusion, float(strength));
}

std::vector<Buffer<float>> occlusionAt(const Model& model, const Occlusion& occlusion, int clip, double seconds)
{
    requireFit(model, occlusion);
    requireMoment(model, clip, seconds);
    std::vector<Buffer<float>> values;
    for (std::size_t shape = 0; shape < model.shapes.size(); ++shape) {
        const Occlusion::Motion& motion = motionOf(occlusion, shape);
        const std::vector<double> weights =
            clip < 0 || motion.restWeights.empty()
                ? std::vector<double>(motion.restWeights.begin(), motion.restWeights.end())
                : sampleChannel(motion.ofClips[clip], seconds);
        for (std::size_t count = model.shapes[shape].primitives.size(); count > 0; --count) {
            const Occlusion::OfPrimitive& baked = occlusion.primitives[values.size()];
            Buffer<float>& open = values.emplace_back(baked.open);
            for (std::size_t target = 0; target < baked.targets.size(); ++target) {
                for (std::size_t vertex = 0; vertex < open.size(); ++vertex)
                    open[vertex] += float(weights[target]) * baked.targets[target][vertex];
            }
            for (float& value : open)
                value = std::clamp(value, 0.0F, 1.0F);
        }
    }
    return values;
}

} // namespace tessera
