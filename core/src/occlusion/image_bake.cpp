#include "occlusion/image_bake.h"

#include "base/parallel.h"
#include "base/text.h"
#include "occlusion/texels.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

using Members = std::vector<const Cast::Member*>;

const Material& materialOf(const Model& model, const Cast::Member& member)
{
    static const Material plain;
    return member.primitive->material < 0 ? plain : model.materials[member.primitive->material];
}

/// Materials that share a base image share its layout, and so they share an occlusion image.
std::vector<Members> groupByImage(const Cast& cast)
{
    std::map<std::pair<int, int>, std::size_t> numbers;
    std::vector<Members> groups;
    for (const Cast::Member& member : cast.members) {
        const Material& material = materialOf(cast.model, member);
        if (texCoordsOf(member.primitive->mesh, material.texCoordSet).empty())
            continue;
        const std::pair key(material.image, material.image < 0 ? member.primitive->material : -1);
        const auto [found, isNew] = numbers.try_emplace(key, groups.size());
        if (isNew)
            groups.emplace_back();
        groups[found->second].push_back(&member);
    }
    return groups;
}

/// Without a set, as the base images are laid on. Nothing if a mesh lacks the set.
std::optional<Layout> layOut(const Model& model, const Members& members, std::optional<int> set)
{
    Layout layout;
    for (const Cast::Member* member : members) {
        const Material& material = materialOf(model, *member);
        const auto texCoords = texCoordsOf(member->primitive->mesh, set.value_or(material.texCoordSet));
        if (texCoords.empty())
            return std::nullopt;
        layout.sheets.push_back(
            set ? Layout::Sheet{member, texCoords}
                : Layout::Sheet{member, texCoords, material.uvTransform, material.wrapU, material.wrapV});
    }
    return layout;
}

/// A set that is made for light maps, if there is one that overlaps clearly less than the base image does.
std::optional<int> chooseTexCoordSet(const Stage& stage, const Members& members, const JobControl& job)
{
    const Model& model = stage.cast.model;
    const auto overlapOf = [&](const Layout& layout) {
        constexpr int trialSize = 256;
        return forEachTexel(stage, layout, trialSize, job, [](const TexelSite&, double) {});
    };
    constexpr double clearly = 0.05;
    std::optional<int> best;
    double least = overlapOf(*layOut(model, members, std::nullopt));
    for (int set = 0; const auto layout = layOut(model, members, set); ++set) {
        if (const double overlap = overlapOf(*layout); overlap < least - clearly) {
            least = overlap;
            best = set;
        }
    }
    return best;
}

/// Collects the visible samples of an image.
class Canvas {
public:
    Canvas(const Stage& stage, int size) : m_stage(stage), m_size(size), m_sums(std::size_t(size) * size, glm::vec2(0))
    {
    }

    void add(const TexelSite& texel, double done, const JobControl& job)
    {
        constexpr std::size_t batchSize = 1 << 14;
        m_sites.push_back(texel.site);
        m_texels.push_back(texel);
        if (m_sites.size() < batchSize)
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
        fillGutters(open, std::move(baked), job);
        return open;
    }

private:
    /// The filter takes a texel's rays and its neighbours' together, which makes up the number asked for.
    void traceBatch(const JobControl& job)
    {
        const int rays = std::max(1, m_stage.cast.options.rays / 4);
        std::vector<Exposure> exposures(m_sites.size());
        parallelFor(m_sites.size(), 64, job, [&](std::size_t begin, std::size_t end) {
            expose(m_stage, std::span(m_sites).subspan(begin, end - begin), rays, m_texels[begin].texel,
                   std::span(exposures).subspan(begin));
        });
        for (std::size_t site = 0; site < m_sites.size(); ++site) {
            if (!exposures[site].isBuried)
                m_sums[m_texels[site].texel] += glm::vec2(exposures[site].open, 1) * m_texels[site].area;
        }
        m_sites.clear();
        m_texels.clear();
    }

    /// Calls visit(texel, weight) for a texel and the eight around it, with the weights of a tent.
    template <class Visit>
    void forEachNear(std::uint32_t texel, const Visit& visit) const
    {
        for (int step = 0; step < 9; ++step) {
            const glm::ivec2 offset(step % 3 - 1, step / 3 - 1);
            const glm::ivec2 at = glm::ivec2(texel % m_size, texel / m_size) + offset;
            if (std::min(at.x, at.y) >= 0 && std::max(at.x, at.y) < m_size)
                visit(std::uint32_t(at.y * m_size + at.x), float(4 >> (std::abs(offset.x) + std::abs(offset.y))));
        }
    }

    [[nodiscard]] float filtered(std::uint32_t texel) const
    {
        glm::vec2 sum(0);
        forEachNear(texel, [&](std::uint32_t near, float weight) {
            if (m_sums[near].y > 0)
                sum += glm::vec2(m_sums[near].x / m_sums[near].y, 1) * weight;
        });
        return sum.x / sum.y;
    }

    /// Every texel that is unused or buried takes the nearest baked one's value, so no mipmap shows a seam.
    void fillGutters(std::span<std::uint8_t> open, std::vector<std::uint32_t> queue, const JobControl& job) const
    {
        std::vector<bool> isFilled(open.size());
        for (const std::uint32_t texel : queue)
            isFilled[texel] = true;
        for (std::size_t next = 0; next < queue.size(); ++next) {
            if (next % 65536 == 0)
                checkpoint(job, 0);
            const std::uint32_t from = queue[next];
            forEachNear(from, [&](std::uint32_t near, float) {
                if (isFilled[near])
                    return;
                isFilled[near] = true;
                open[near] = open[from];
                queue.push_back(near);
            });
        }
    }

    const Stage& m_stage;
    int m_size;
    /// For each texel: the open area and the whole.
    Buffer<glm::vec2> m_sums;
    std::vector<Site> m_sites;
    std::vector<TexelSite> m_texels;
};

std::string describeOverlap(const Model& model, const Members& members, double share)
{
    const std::string& name = materialOf(model, *members[0]).name;
    return fmt::format("texture coordinates overlap on about {:.0f}% of the surface{}, which gets the mean of its "
                       "occlusion.",
                       100 * share, name.empty() ? "" : " of '" + singleLine(name) + "'");
}

} // namespace

void bakeImages(const Stage& stage, Occlusion& occlusion, const JobControl& job)
{
    constexpr double noticeableOverlap = 0.02;
    const Cast& cast = stage.cast;
    const int size = *cast.options.textureSize;
    const std::vector<Members> groups = groupByImage(cast);
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const JobControl part =
            subJob(job, double(group) / double(groups.size()), double(group + 1) / double(groups.size()));
        const Members& members = groups[group];
        const auto set = cast.options.followsBaseImage ? std::nullopt : chooseTexCoordSet(stage, members, part);
        Canvas canvas(stage, size);
        const double overlap =
            forEachTexel(stage, *layOut(cast.model, members, set), size, part,
                         [&](const TexelSite& texel, double done) { canvas.add(texel, done, part); });
        if (overlap > noticeableOverlap)
            occlusion.warnings.push_back(describeOverlap(cast.model, members, overlap));
        for (const Cast::Member* member : members)
            occlusion.primitives[member->number].image = int(occlusion.images.size());
        occlusion.images.push_back({size, canvas.develop(withoutProgress(part)), set});
    }
}

} // namespace tessera
