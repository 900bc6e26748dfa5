#include "render/planet/cover_pictures.h"

#include "base/parallel.h"

#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <random>
#include <span>

namespace tessera::ui {
namespace {

/// One picture. Places are in its height, from the middle of its foot.
class CoverPainter {
public:
    CoverPainter(std::span<glm::u8vec4> texels, float width, std::uint32_t seed)
        : m_texels(texels), m_scale(glm::vec2(1 / width, 1) * float(coverPictureSide)), m_engine(seed)
    {
    }

    void conifer()
    {
        limb({0, 0}, {0, 0.9F}, 0.013F);
        for (int branch = 0; branch < 260; ++branch) {
            const float height = 0.16F + 0.82F * std::pow(uniform(0, 1), 1.15F);
            const float turn = uniform(-1, 1) * glm::half_pi<float>();
            const float length = 0.26F * (1.02F - height) * uniform(0.7F, 1.05F);
            // The first are at the back, in the shade.
            const float light = 0.5F + 0.3F * float(branch) / 260;
            for (int needle = 0; needle < 90; ++needle) {
                const float out = uniform(0, 1);
                const glm::vec2 place(std::sin(turn) * length * out, height - length * out * (0.6F - 0.25F * out));
                const glm::vec2 spray = inDisc() * (0.004F + 0.07F * length);
                dab(place + spray, 0.0022F, light * (0.65F + 0.5F * out) + 9 * spray.y, std::sin(turn) * out);
            }
        }
    }

    void broadleaf()
    {
        limb({0, 0}, {uniform(-0.02F, 0.02F), 0.45F}, 0.022F);
        crown({0, 0.6F}, {0.33F, 0.29F}, 0.095F, 0.0042F, {0, 0.26F});
    }

    void shrub() { crown({0, 0.42F}, {0.52F, 0.33F}, 0.17F, 0.009F, {0, 0}); }

    void grass()
    {
        for (int blade = 0; blade < 60; ++blade) {
            const float foot = uniform(-0.32F, 0.32F);
            const float lean = 0.4F * foot + uniform(-0.19F, 0.19F);
            const float length = uniform(0.35F, 0.98F) * (1 - std::abs(foot));
            const float light = uniform(0.68F, 0.98F);
            for (int step = 0; step < 250; ++step) {
                const float along = float(step) / 250;
                dab({foot + lean * along * along, length * along}, 0.013F * (1.12F - along * along),
                    light * (0.72F + 0.36F * along), lean);
            }
        }
    }

private:
    float uniform(float low, float high) { return low + (high - low) * float(m_engine() >> 8) * 0x1p-24F; }

    glm::vec2 inDisc()
    {
        const float angle = uniform(0, glm::two_pi<float>());
        return glm::vec2(std::cos(angle), std::sin(angle)) * std::sqrt(uniform(0, 1));
    }

    static glm::u8vec4 pack(float light, float facing, float bark)
    {
        return glm::clamp(glm::vec4(light, 0.5F + 0.5F * facing, bark, 1), 0.0F, 1.0F) * 255.0F;
    }

    void dab(const glm::vec2& place, float radius, float light, float facing, float bark = 0)
    {
        const glm::vec2 centre = place * m_scale + glm::vec2(coverPictureSide / 2.0F, 0);
        const glm::ivec2 low = glm::max(centre - radius * m_scale, 0.0F);
        const glm::ivec2 high = glm::min(centre + radius * m_scale, coverPictureSide - 1.0F);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                if (glm::length((glm::vec2(x, y) + 0.5F - centre) / m_scale) <= radius)
                    m_texels[x + coverPictureSide * y] = pack(light, facing, bark);
            }
        }
    }

    void limb(const glm::vec2& from, const glm::vec2& to, float radius)
    {
        for (int step = 0; step < 2500; ++step) {
            const float along = uniform(0, 1);
            const float side = uniform(-1, 1);
            dab(glm::mix(from, to, along) + glm::vec2(side * radius * (1 - 0.6F * along), 0), radius / 4,
                uniform(0.5F, 0.8F), side, 1);
        }
    }

    /// Clumps of leaves, from the back to the front, on limbs that start at `fork`.
    void crown(const glm::vec2& centre, const glm::vec2& radii, float clumpRadius, float leafRadius,
               const glm::vec2& fork)
    {
        constexpr int clumps = 60;
        for (int clump = 0; clump < clumps; ++clump) {
            const float front = float(clump) / clumps;
            const glm::vec2 inCrown = inDisc() * (1.05F - 0.3F * front);
            if (clump < 8)
                limb(fork, centre + inCrown * radii, 0.01F);
            const float size = clumpRadius * uniform(0.55F, 1.05F);
            for (int leaf = 0; leaf < 260; ++leaf) {
                const float reach = uniform(0.6F, 1.15F);
                const glm::vec2 inClump = inDisc() * reach;
                dab(centre + inCrown * radii + inClump * size * glm::vec2(1, 0.75F), leafRadius,
                    0.58F + 0.16F * front + 0.13F * inCrown.y + 0.2F * inClump.y + uniform(-0.1F, 0.1F),
                    0.6F * inCrown.x + 0.5F * inClump.x);
            }
        }
    }

    std::span<glm::u8vec4> m_texels;
    glm::vec2 m_scale;
    std::mt19937 m_engine;
};

} // namespace

std::vector<glm::u8vec4> paintCoverPictures()
{
    constexpr std::array kinds = {&CoverPainter::conifer, &CoverPainter::broadleaf, &CoverPainter::shrub,
                                  &CoverPainter::grass};
    constexpr std::size_t area = std::size_t{coverPictureSide} * coverPictureSide;
    // What is empty has a middling colour, since filtering mixes that in.
    std::vector<glm::u8vec4> texels(2 * kinds.size() * area, {175, 128, 0, 0});
    const auto paint = [&](std::size_t picture) {
        CoverPainter painter({&texels[picture * area], area}, coverWidths[picture / 2], std::uint32_t(picture));
        (painter.*kinds[picture / 2])();
    };
    parallelForEach(2 * kinds.size(), {}, paint, 1);
    return texels;
}

} // namespace tessera::ui
