#include "occlusion/vertex_fit.h"

#include "base/parallel.h"
#include "mesh/edges.h"

#include <algorithm>
#include <numeric>

namespace tessera::inline occlusion {
namespace {

/// How much a slope costs. With 0 the fit overshoots beside every shadow, and with 1 it is a plain average, and blurs.
constexpr float stiffness = 0.35F;
/// What ties the corners of a buried triangle together, next to those of a visible one.
constexpr float buriedTie = 0.01F;

class Fit {
public:
    Fit(const PosedScene& posedScene, const Wedges& wedges, std::span<const TriangleSamples> samples)
        : m_posedScene(posedScene), m_wedges(wedges), m_samples(samples), m_shades(wedges.size(), 0),
          m_isKnown(wedges.size()), m_ties(samples.size())
    {
        for (std::uint32_t triangle = 0; triangle < samples.size(); ++triangle) {
            const glm::vec3 sums = samples[triangle].squares + 2.0F * samples[triangle].products;
            m_ties[triangle] = stiffness / 12 * (sums.x + sums.y + sums.z + buriedTie * posedScene.areaOf(triangle));
        }
    }

    /// A wedge starts as the mean of the samples around it, or failing that with a neighbour's value. A part that is
    /// wholly buried is black.
    void guess()
    {
        for (std::uint32_t wedge = 0; wedge < m_wedges.size(); ++wedge)
            guessFromSamples(wedge);
        flood(false);
        flood(true);
        for (std::uint32_t wedge = 0; wedge < m_wedges.size(); ++wedge) {
            const auto hasArea = [&](std::uint32_t corner) { return m_ties[corner / 3] > 0; };
            if (!m_isKnown[wedge] && std::ranges::any_of(m_wedges.cornersAt(wedge), hasArea))
                m_shades[wedge] = 1;
        }
    }

    /// One sweep of Gauss-Seidel, kept within 0 and 1. Returns the largest change.
    float relax()
    {
        float largest = 0;
        for (std::uint32_t wedge = 0; wedge < m_wedges.size(); ++wedge) {
            float own = 0;
            float wanted = 0;
            for (const std::uint32_t corner : m_wedges.cornersAt(wedge)) {
                const TriangleSamples& samples = m_samples[corner / 3];
                const float tie = m_ties[corner / 3];
                const int k = int(corner % 3);
                own += samples.squares[k] + 2 * tie;
                wanted += samples.shades[k] - (samples.products[k] - tie) * m_shades[wedgeAfter(corner, 1)] -
                          (samples.products[(k + 2) % 3] - tie) * m_shades[wedgeAfter(corner, 2)];
            }
            const float shade = own > 0 ? std::clamp(wanted / own, 0.0F, 1.0F) : m_shades[wedge];
            largest = std::max(largest, std::abs(shade - m_shades[wedge]));
            m_shades[wedge] = shade;
        }
        return largest;
    }

    [[nodiscard]] float shadeOf(std::size_t vertex) const { return m_shades[m_wedges.ofVertices[vertex]]; }

private:
    [[nodiscard]] std::uint32_t wedgeAfter(std::uint32_t corner, std::uint32_t steps) const
    {
        return m_wedges.ofVertices[m_posedScene.triangles[corner / 3][int((corner + steps) % 3)]];
    }

    void guessFromSamples(std::uint32_t wedge)
    {
        float weight = 0;
        float shade = 0;
        for (const std::uint32_t corner : m_wedges.cornersAt(wedge)) {
            const TriangleSamples& samples = m_samples[corner / 3];
            const int k = int(corner % 3);
            weight += samples.squares[k] + samples.products[k] + samples.products[(k + 2) % 3];
            shade += samples.shades[k];
        }
        m_isKnown[wedge] = weight > 0;
        m_shades[wedge] = weight > 0 ? shade / weight : 0;
    }

    /// Breadth first, from the known wedges to their neighbours.
    void flood(bool acrossCreases)
    {
        std::vector<std::uint32_t> queue;
        for (std::uint32_t wedge = 0; wedge < m_wedges.size(); ++wedge) {
            if (m_isKnown[wedge])
                queue.push_back(wedge);
        }
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const std::uint32_t from = queue[next];
            const auto reach = [&](std::uint32_t wedge) {
                if (m_isKnown[wedge])
                    return;
                m_isKnown[wedge] = true;
                m_shades[wedge] = m_shades[from];
                queue.push_back(wedge);
            };
            for (const std::uint32_t corner : m_wedges.cornersAt(from)) {
                reach(wedgeAfter(corner, 1));
                reach(wedgeAfter(corner, 2));
            }
            if (acrossCreases)
                reach(m_wedges.nextAtPlace[from]);
        }
    }

    const PosedScene& m_posedScene;
    const Wedges& m_wedges;
    std::span<const TriangleSamples> m_samples;
    Buffer<float> m_shades;
    std::vector<bool> m_isKnown;
    /// For each triangle: how strongly its corners are drawn to one value.
    Buffer<float> m_ties;
};

} // namespace

Wedges::Wedges(const PosedScene& posedScene) : ofVertices(posedScene.positions.size())
{
    constexpr int mostCompared = 32;
    const Groups places = groupEqual(
        posedScene.positions.size(), [&](std::size_t vertex) { return hashOf(posedScene.positions[vertex]); },
        [&](std::size_t a, std::size_t b) { return posedScene.positions[a] == posedScene.positions[b]; });
    std::vector<glm::vec3> normals;
    const auto findAlike = [&](std::uint32_t wedge, const glm::vec3& normal) -> std::optional<std::uint32_t> {
        for (int tries = 0; tries < mostCompared; ++tries, wedge = nextAtPlace[wedge]) {
            if (normals[wedge] == normal || glm::dot(normals[wedge], normal) > 0.9F)
                return wedge;
        }
        return std::nullopt;
    };
    for (std::uint32_t vertex = 0; vertex < ofVertices.size(); ++vertex) {
        const std::uint32_t first = places.first[places.groupOf[vertex]];
        const auto alike = first == vertex ? std::nullopt : findAlike(ofVertices[first], posedScene.normals[vertex]);
        ofVertices[vertex] = alike.value_or(size());
        if (alike)
            continue;
        normals.push_back(posedScene.normals[vertex]);
        nextAtPlace.push_back(ofVertices[vertex]);
        std::swap(nextAtPlace[ofVertices[vertex]], nextAtPlace[ofVertices[first]]);
    }

    m_corners.resize(3 * posedScene.triangles.size());
    m_firstCorner = Buffer<std::uint32_t>(size() + 2, 0);
    for (std::size_t corner = 0; corner < m_corners.size(); ++corner)
        ++m_firstCorner[ofVertices[startOf(posedScene.triangles, corner)] + 2];
    std::partial_sum(m_firstCorner.begin(), m_firstCorner.end(), m_firstCorner.begin());
    for (std::uint32_t corner = 0; corner < m_corners.size(); ++corner)
        m_corners[m_firstCorner[ofVertices[startOf(posedScene.triangles, corner)] + 1]++] = corner;
}

Buffer<float> fitVertices(const PosedScene& posedScene, const Wedges& wedges, std::span<const TriangleSamples> samples,
                          const JobControl& job)
{
    constexpr int mostSweeps = 16;
    constexpr float settled = 0.001F;
    Fit fit(posedScene, wedges, samples);
    fit.guess();
    for (int sweep = 1; sweep <= mostSweeps && fit.relax() > settled; ++sweep)
        checkpoint(job, double(sweep) / mostSweeps);
    Buffer<float> open(posedScene.positions.size());
    for (std::size_t vertex = 0; vertex < open.size(); ++vertex)
        open[vertex] = 1 - fit.shadeOf(vertex);
    return open;
}

} // namespace tessera::inline occlusion
