#include "occlusion/image_bake.h"

#include "bake/placed_parts.h"
#include "bake/texel_walk.h"
#include "base/parallel.h"
#include "base/text.h"
#include "occlusion/texel_accumulator.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::inline occlusion {
namespace {

using Members = std::vector<const BakeSet::Member*>;

BakedSurface surfaceOf(const PosedScene& posedScene)
{
    return {posedScene.positions, posedScene.triangles, std::bind_front(&PosedScene::areaOf, &posedScene)};
}

/// Materials that share a base image share its layout, and so they share an occlusion image.
std::vector<Members> groupByImage(const BakeSet& bakeSet)
{
    std::map<std::pair<SharedImageFile, int>, std::size_t> numbers;
    std::vector<Members> groups;
    for (const BakeSet::Member& member : bakeSet.members) {
        const Material& material = materialOf(bakeSet.model, *member.primitive);
        const std::optional<int> set = bakeSet.options.texCoordSet;
        if (texCoordsOf(member.primitive->mesh, set.value_or(material.baseColorMap.texCoordSet)).empty())
            continue;
        const SharedImageFile image = set ? nullptr : material.baseColorMap.image;
        const std::pair key(image, image || set ? -1 : member.primitive->material);
        const auto [found, isNew] = numbers.try_emplace(key, groups.size());
        if (isNew)
            groups.emplace_back();
        groups[found->second].push_back(&member);
    }
    return groups;
}

/// Without a set, as the base images are laid on. Nothing if a mesh lacks the set.
std::optional<std::vector<MappedMesh>> layOut(const Model& model, const Members& members, std::optional<int> set)
{
    std::vector<MappedMesh> meshes;
    for (const BakeSet::Member* member : members) {
        const TextureMap map = Occlusion::Map{.texCoordSet = set}.mappingFor(materialOf(model, *member->primitive));
        const auto texCoords = texCoordsOf(member->primitive->mesh, map.texCoordSet);
        if (texCoords.empty())
            return std::nullopt;
        meshes.push_back({member->primitive->mesh.triangles, member->firstTriangle, texCoords, map.uvTransform,
                          map.wrapU, map.wrapV});
    }
    return meshes;
}

/// A set that is made for light maps, if there is one that overlaps clearly less than the base image does.
std::optional<int> chooseTexCoordSet(const PosedScene& posedScene, const Members& members, const JobControl& job)
{
    const Model& model = posedScene.bakeSet.model;
    const auto overlapOf = [&](std::span<const MappedMesh> meshes) {
        constexpr int trialSize = 256;
        return forEachTexel(surfaceOf(posedScene), meshes, trialSize, job, [](const TexelSample&, double) {});
    };
    constexpr double clearly = 0.05;
    std::optional<int> best;
    double least = overlapOf(*layOut(model, members, std::nullopt));
    for (int set = 0; const auto meshes = layOut(model, members, set); ++set) {
        if (const double overlap = overlapOf(*meshes); overlap < least - clearly) {
            least = overlap;
            best = set;
        }
    }
    return best;
}

std::string describeOverlap(const Model& model, const Members& members, double share)
{
    const std::string& name = materialOf(model, *members[0]->primitive).name;
    return fmt::format("texture coordinates overlap on about {:.0f}% of the surface{}, which gets the mean of its "
                       "occlusion.",
                       100 * share, name.empty() ? "" : " of '" + singleLine(name) + "'");
}

} // namespace

void bakeImages(const PosedScene& posedScene, Occlusion& occlusion, const JobControl& job)
{
    constexpr double noticeableOverlap = 0.02;
    const BakeSet& bakeSet = posedScene.bakeSet;
    const int size = *bakeSet.options.textureSize;
    const std::vector<Members> groups = groupByImage(bakeSet);
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const JobControl part =
            subJob(job, double(group) / double(groups.size()), double(group + 1) / double(groups.size()));
        const Members& members = groups[group];
        const auto set = bakeSet.options.texCoordSet || bakeSet.options.followsBaseImage
                             ? bakeSet.options.texCoordSet
                             : chooseTexCoordSet(posedScene, members, part);
        TexelAccumulator accumulator(posedScene, size);
        const double overlap =
            forEachTexel(surfaceOf(posedScene), *layOut(bakeSet.model, members, set), size, part,
                         [&](const TexelSample& texel, double done) { accumulator.add(texel, done, part); });
        if (overlap > noticeableOverlap)
            occlusion.warnings.push_back(
                Diagnostic(DiagnosticCode::Occlusion, describeOverlap(bakeSet.model, members, overlap))
                    .withAdvice("{} makes new ones.",
                                {bakeSet.options.followsBaseImage ? OptionId::Bake : OptionId::Unwrap}));
        for (const BakeSet::Member* member : members)
            occlusion.primitives[member->number].image = int(occlusion.images.size());
        occlusion.images.push_back({makeImage(glm::ivec2(size), accumulator.develop(withoutProgress(part))), set});
    }
}

} // namespace tessera::inline occlusion
