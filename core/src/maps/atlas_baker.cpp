#include "maps/atlas_baker.h"

#include "bake/gutters.h"
#include "base/attribute_view.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <atomic>

namespace tessera::inline maps {
namespace {

constexpr std::uint32_t noOwner = UINT32_MAX;

// Where a texel is sampled. Each second place is beside the one before.
constexpr std::array<glm::dvec2, 1> texelMiddle = {{{0.5, 0.5}}};
constexpr std::array<glm::dvec2, 4> rotatedGrid = {{{0.375, 0.125}, {0.125, 0.625}, {0.625, 0.875}, {0.875, 0.375}}};

/// For each texel, the triangle that it belongs to.
struct Owners {
    Buffer<std::uint32_t> triangles;
    double overlap;
};

Owners findOwners(const AtlasLayout& layout, int size, const JobControl& job)
{
    Buffer<std::uint32_t> inner(std::size_t(size) * size, noOwner);
    const double overlap = layout.forEachTexel(size, job, [&](const TexelSample& sample, double) {
        // A triangle that lies between the texels' middles comes with its own middle.
        if (inner[sample.texel] == noOwner || sample.samplePoint.weights != glm::vec3(1.0F / 3))
            inner[sample.texel] = sample.samplePoint.triangle;
    });
    // A filter at a chart's border reads the next texel too, so that is baked and not merely copied.
    Buffer<std::uint32_t> all = inner;
    parallelForEach(all.size(), job, [&](std::size_t texel) {
        float nearest = 0;
        if (inner[texel] != noOwner)
            return;
        forEachNear(std::uint32_t(texel), size, [&](std::uint32_t near, float weight) {
            if (inner[near] != noOwner && weight > nearest) {
                nearest = weight;
                all[texel] = inner[near];
            }
        });
    });
    return {std::move(all), overlap};
}

/// Returns the share that the one behind has in the result.
float putOver(Look& front, const Look& behind)
{
    const float showing = behind.color.a * (1 - front.color.a);
    const float alpha = front.color.a + showing;
    const float share = alpha > 0 ? showing / alpha : 0;
    front = {{glm::mix(glm::vec3(front.color), glm::vec3(behind.color), share), alpha},
             glm::mix(front.finish, behind.finish, share),
             glm::mix(front.emission, behind.emission, share)};
    return share;
}

/// One triangle of the atlas, ready to bake its texels.
class TriangleBaker {
public:
    TriangleBaker(const AtlasLayout& layout, std::span<const TexelSource> sources, std::uint32_t triangle, int size,
                  std::span<const glm::dvec2> offsets)
        : m_size(size), m_offsets(offsets)
    {
        const auto [number, own] = layout.joined.origin(triangle);
        const Mesh& mesh = *layout.meshes[number];
        const glm::uvec3 corners = mesh.triangles[own];
        const auto texCoords = texCoordsOf(mesh, 0);
        const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
        const auto tangents = viewAs<glm::vec4>(mesh.find(attribute::tangent));
        for (int k = 0; k < 3; ++k) {
            m_inImage[k] = {glm::dvec2(texCoords[corners[k]]) * m_size, 0};
            m_normals[k] = normals[corners[k]];
            m_tangents[k] = tangents[corners[k]];
        }
        m_handedness = tangents[corners.x].w;
        const glm::dmat2 sides(glm::dvec2(m_inImage[1] - m_inImage[0]), glm::dvec2(m_inImage[2] - m_inImage[0]));
        const double texels = std::abs(glm::determinant(sides));
        m_toWeights = texels > 0 ? glm::inverse(sides) : glm::dmat2(NAN);
        m_sampleArea =
            float(glm::length(areaNormal(mesh.positions, corners)) / std::max(texels, 2.0) / double(offsets.size()));
        m_source = sources[number];
        m_triangle = own;
    }

    struct Result {
        Look look;
        /// In tangent space.
        glm::vec3 normal{0};
        bool isFound = false;
    };

    Result bake(const glm::ivec2& texel)
    {
        // The image may repeat.
        glm::dvec2 corner = texel;
        if (const glm::dvec2 away = (glm::dvec2(m_inImage * glm::dvec3(1.0 / 3)) - corner) / m_size;
            std::max(std::abs(away.x), std::abs(away.y)) > 0.5)
            corner += nearestRepeat(corner, glm::round(away));
        Result result;
        glm::vec3 unweighted(0);
        const auto samples = float(m_offsets.size());
        for (std::size_t sample = 0; sample < m_offsets.size(); ++sample) {
            const Result seen = sampleAt(weightsAt(corner + m_offsets[sample]), sample % 2 == 1);
            result.isFound |= seen.isFound;
            result.normal += seen.normal;
            unweighted += glm::vec3(seen.look.color) / samples;
            result.look.color += glm::vec4(glm::vec3(seen.look.color), 1) * (seen.look.color.a / samples);
            result.look.finish += seen.look.finish / samples;
            result.look.emission += seen.look.emission / samples;
        }
        glm::vec4& color = result.look.color;
        color = {color.a > 0 ? glm::vec3(color) / color.a : unweighted, color.a};
        // Engines store only x and y, and take z to be above 0.
        result.normal = roughUnitOr({result.normal.x, result.normal.y, std::max(result.normal.z, 0.05F)}, {0, 0, 1});
        return result;
    }

private:
    static constexpr int mostLayers = 8;

    Result sampleAt(const glm::vec3& weights, bool isBesideLast)
    {
        const auto pointIn = [&](const PartLink& link) {
            return SamplePoint{link.firstTriangle + m_triangle, weights};
        };
        const auto follow = [&](const PartLink& link, const Projection::Place& last) {
            return isBesideLast ? link.projection->findBeside(pointIn(link), last)
                                : link.projection->find(pointIn(link), last);
        };
        const auto& [ofShape, ofLook] = m_source;
        m_onShape = follow(ofShape, m_onShape);
        glm::vec3 normal = ofShape.projection->fine.normalAt(m_onShape.point, m_sampleArea);
        Result seen{.isFound = m_onShape.isFound};
        if (const Projection* projection = ofLook.projection) {
            m_onLook = projection == ofShape.projection ? m_onShape : follow(ofLook, m_onLook);
            seen.look = projection->fine.lookAt(m_onLook.point, m_sampleArea);
            std::optional<Projection::Place> layer = m_onLook;
            for (int count = 0; count < mostLayers && seen.look.color.a < 0.999F &&
                                (layer = projection->findBehind(pointIn(ofLook), *layer));
                 ++count) {
                const float share = putOver(seen.look, projection->fine.lookAt(layer->point, m_sampleArea));
                if (projection == ofShape.projection)
                    normal = glm::mix(normal, projection->fine.normalAt(layer->point, m_sampleArea), share);
            }
        }
        seen.normal = seen.isFound ? inTangentSpace(normal, weights) : glm::vec3(0, 0, 1);
        return seen;
    }

    /// How far to move a point by whole images to bring it nearest to the triangle, given a guess.
    [[nodiscard]] glm::dvec2 nearestRepeat(const glm::dvec2& point, const glm::dvec2& guess) const
    {
        std::pair best(HUGE_VAL, glm::dvec2(0));
        for (int step = 0; step < 9; ++step) {
            const glm::dvec2 shift = (guess + glm::dvec2(step % 3 - 1, step / 3 - 1)) * m_size;
            if (const double distance = closestOnTriangle({point + shift + 0.5, 0}, m_inImage).distance;
                distance < best.first)
                best = {distance, shift};
        }
        return best.second;
    }

    /// Of the nearest point of the triangle.
    [[nodiscard]] glm::vec3 weightsAt(const glm::dvec2& point) const
    {
        const glm::dvec2 along = m_toWeights * (point - glm::dvec2(m_inImage[0]));
        const glm::dvec3 weights(1 - along.x - along.y, along);
        // A little way in from the edge, where another surface may meet this one.
        return weights.x >= 0 && weights.y >= 0 && weights.z >= 0
                   ? weights
                   : glm::mix(closestOnTriangle({point, 0}, m_inImage).weights, glm::dvec3(1.0 / 3), 1e-3);
    }

    /// MikkTSpace's frame is interpolated and not made square again, so it is inverted as it is.
    [[nodiscard]] glm::vec3 inTangentSpace(const glm::vec3& direction, const glm::vec3& weights) const
    {
        const glm::vec3 normal = m_normals * weights;
        const glm::vec3 tangent = m_tangents * weights;
        const glm::vec3 bitangent = glm::cross(normal, tangent) * m_handedness;
        const glm::mat3 cofactors(glm::cross(bitangent, normal), glm::cross(normal, tangent),
                                  glm::cross(tangent, bitangent));
        return roughUnitOr(direction * cofactors * m_handedness, {0, 0, 1});
    }

    double m_size;
    std::span<const glm::dvec2> m_offsets;
    glm::dmat3 m_inImage{0};
    glm::dmat2 m_toWeights{0};
    glm::mat3 m_normals{0};
    glm::mat3 m_tangents{0};
    float m_handedness;
    float m_sampleArea;
    TexelSource m_source;
    std::uint32_t m_triangle;
    Projection::Place m_onShape{};
    Projection::Place m_onLook{};
};

Texel encode(const TriangleBaker::Result& result, float brightest)
{
    const auto bytesOf = [](const auto& values) { return glm::clamp(values, 0.0F, 1.0F) * 255.0F + 0.5F; };
    const auto srgbOf = [](const glm::vec3& color) {
        return glm::u8vec3(encodeSrgb(color.r), encodeSrgb(color.g), encodeSrgb(color.b));
    };
    // The little more keeps a flat normal from flickering between 127 and 128.
    return {{srgbOf(result.look.color), bytesOf(result.look.color.a)},
            bytesOf(result.normal / 2.0F + 0.5002F),
            bytesOf(result.look.finish),
            srgbOf(result.look.emission / brightest)};
}

/// Those that stand out from the mean of their neighbours, across or down. Elsewhere more samples would change nothing.
std::vector<std::uint32_t> findContrast(std::span<const Texel> texels, std::span<const std::uint32_t> covered,
                                        std::span<const std::uint32_t> owners, int size)
{
    constexpr int noticeable = 6;
    const auto standsOut = [&](std::size_t texel, std::size_t step) {
        if (texel < step || texel + step >= texels.size() || owners[texel - step] == noOwner ||
            owners[texel + step] == noOwner)
            return false;
        const auto bytesAt = [&](std::size_t at) { return reinterpret_cast<const std::uint8_t*>(&texels[at]); };
        int most = 0;
        for (std::size_t k = 0; k < sizeof(Texel); ++k)
            most =
                std::max(most, std::abs(bytesAt(texel - step)[k] + bytesAt(texel + step)[k] - 2 * bytesAt(texel)[k]));
        return most > 2 * noticeable;
    };
    std::vector<std::uint32_t> found;
    std::ranges::copy_if(covered, std::back_inserter(found),
                         [&](std::uint32_t texel) { return standsOut(texel, 1) || standsOut(texel, size); });
    return found;
}

} // namespace

BakedAtlas bakeAtlas(const AtlasLayout& layout, std::span<const TexelSource> sources, int size, float brightest,
                     const JobControl& job)
{
    const Owners owners = findOwners(layout, size, withoutProgress(job));
    std::vector<std::uint32_t> covered;
    for (std::uint32_t texel = 0; texel < owners.triangles.size(); ++texel) {
        if (owners.triangles[texel] != noOwner)
            covered.push_back(texel);
    }
    BakedAtlas atlas{.brightest = brightest, .covered = covered.size(), .overlap = owners.overlap};
    Buffer<Texel> texels(owners.triangles.size(), encode({.normal = {0, 0, 1}}, brightest));
    std::atomic<std::size_t> missed = 0;
    const auto bakeTexels = [&](std::span<const std::uint32_t> some, std::span<const glm::dvec2> offsets,
                                const JobControl& part) {
        parallelFor(some.size(), 8192, part, [&](std::size_t begin, std::size_t end) {
            std::optional<TriangleBaker> baker;
            for (std::size_t index = begin; index < end; ++index) {
                const std::uint32_t texel = some[index];
                if (index == begin || owners.triangles[texel] != owners.triangles[some[index - 1]])
                    baker.emplace(layout, sources, owners.triangles[texel], size, offsets);
                const TriangleBaker::Result result = baker->bake(glm::ivec2(texel % size, texel / size));
                texels[texel] = encode(result, brightest);
                if (!result.isFound && offsets.size() == 1)
                    ++missed;
                if (index == 0)
                    atlas.anyLook = result.look;
            }
        });
    };
    bakeTexels(covered, texelMiddle, subJob(job, 0, 0.6));
    bakeTexels(findContrast(texels, covered, owners.triangles, size), rotatedGrid, subJob(job, 0.6, 1));
    atlas.missed = missed;
    fillGutters(std::span(texels), size, std::move(covered), withoutProgress(job));
    atlas.texels = makeImage(glm::ivec2(size), std::move(texels));
    return atlas;
}

} // namespace tessera::inline maps
