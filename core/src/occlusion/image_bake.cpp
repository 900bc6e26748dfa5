#include "occlusion/image_bake.h"

#include "bake/gutters.h"
#include "bake/texel_walk.h"
#include "base/parallel.h"
#include "base/text.h"
#include "occlusion/sample_points.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::inline occlusion {
namespace {

using Members = std::vector<const BakeSet::Member*>;

const Material& materialOf(const Model& model, const BakeSet::Member& member)
{
    static const Material plain;
    return member.primitive->material < 0 ? plain : model.materials[member.primitive->material];
}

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
        const Material& material = materialOf(bakeSet.model, member);
        if (texCoordsOf(member.primitive->mesh, material.baseColorMap.texCoordSet).empty())
            continue;
        const SharedImageFile& image = material.baseColorMap.image;
        const std::pair key(image, image ? -1 : member.primitive->material);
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
        const TextureMap map = Occlusion::Map{.texCoordSet = set}.mappingFor(materialOf(model, *member));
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

/// Collects the visible samples of an image.
class TexelAccumulator {
public:
    TexelAccumulator(const PosedScene& posedScene, int size)
        : m_posedScene(posedScene), m_size(size), m_sums(std::size_t(size) * size, glm::vec2(0))
    {
    }

    void add(const TexelSample& texel, double done, const JobControl& job)
    {
        constexpr std::size_t batchSize = 1 << 14;
        m_samplePoints.push_back(texel.samplePoint);
        m_texels.push_back(texel);
        if (m_samplePoints.size() < batchSize)
            return;
        traceBatch(withoutProgress(job));
        checkpoint(job, done);
    }

    Buffer<std::uint8_t> develop(const JobControl& job)
    {
        traceBatch(job);
        Buffer<std::uint8_t> open(m_sums.size(), 255);
        std::vector<std::uint32_t> baked;
        for (std::uint32_t texel = 0; texel < open.size(); ++texel) {
            if (texel % 65536 == 0)
                checkpoint(job, 0);
            if (m_sums[texel].y > 0) {
                open[texel] = std::uint8_t(std::lround(255 * filtered(texel)));
                baked.push_back(texel);
            }
        }
        fillGutters(std::span(open), m_size, std::move(baked), job);
        return open;
    }

private:
    /// The filter takes a texel's rays and its neighbours' together, which makes up the number asked for.
    void traceBatch(const JobControl& job)
    {
        const int rays = std::max(1, m_posedScene.bakeSet.options.rays / 4);
        std::vector<Exposure> exposures(m_samplePoints.size());
        parallelFor(m_samplePoints.size(), 64, job, [&](std::size_t begin, std::size_t end) {
            expose(m_posedScene, std::span(m_samplePoints).subspan(begin, end - begin), rays, m_texels[begin].texel,
                   std::span(exposures).subspan(begin));
        });
        for (std::size_t samplePoint = 0; samplePoint < m_samplePoints.size(); ++samplePoint) {
            if (!exposures[samplePoint].isBuried)
                m_sums[m_texels[samplePoint].texel] +=
                    glm::vec2(exposures[samplePoint].open, 1) * m_texels[samplePoint].area;
        }
        m_samplePoints.clear();
        m_texels.clear();
    }

    [[nodiscard]] float filtered(std::uint32_t texel) const
    {
        glm::vec2 sum(0);
        forEachNear(texel, m_size, [&](std::uint32_t near, float weight) {
            if (m_sums[near].y > 0)
                sum += glm::vec2(m_sums[near].x / m_sums[near].y, 1) * weight;
        });
        return sum.x / sum.y;
    }

    const PosedScene& m_posedScene;
    int m_size;
    /// For each texel: the open area and the whole.
    Buffer<glm::vec2> m_sums;
    std::vector<SamplePoint> m_samplePoints;
    std::vector<TexelSample> m_texels;
};

std::string describeOverlap(const Model& model, const Members& members, double share)
{
    const std::string& name = materialOf(model, *members[0]).name;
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
        const auto set = bakeSet.options.followsBaseImage ? std::nullopt : chooseTexCoordSet(posedScene, members, part);
        TexelAccumulator accumulator(posedScene, size);
        const double overlap =
            forEachTexel(surfaceOf(posedScene), *layOut(bakeSet.model, members, set), size, part,
                         [&](const TexelSample& texel, double done) { accumulator.add(texel, done, part); });
        if (overlap > noticeableOverlap)
            occlusion.warnings.emplace_back(DiagnosticCode::Occlusion,
                                            describeOverlap(bakeSet.model, members, overlap));
        for (const BakeSet::Member* member : members)
            occlusion.primitives[member->number].image = int(occlusion.images.size());
        occlusion.images.push_back({makeImage(glm::ivec2(size), accumulator.develop(withoutProgress(part))), set});
    }
}

} // namespace tessera::inline occlusion
