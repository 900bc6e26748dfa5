#include "bake/texel_walk.h"

#include "base/parallel.h"
#include "model/wrapping.h"

#include <algorithm>

namespace tessera::inline baking {
namespace {

/// A triangle in texels, whose middles are at whole coordinates.
using Outline = std::array<glm::dvec2, 3>;

double perpDot(const glm::dvec2& a, const glm::dvec2& b)
{
    return a.x * b.y - a.y * b.x;
}

double signedAreaOf(const Outline& outline)
{
    return perpDot(outline[1] - outline[0], outline[2] - outline[0]) / 2;
}

Outline outlineOf(const MappedMesh& mesh, const glm::uvec3& vertices, int size)
{
    constexpr double furthest = 1e12;
    Outline outline;
    for (int k = 0; k < 3; ++k) {
        const glm::dvec2 uv = glm::dmat3(mesh.transform) * glm::dvec3(mesh.texCoords[vertices[k]], 1);
        outline[k] = glm::length(uv) < furthest ? uv * double(size) - 0.5 : glm::dvec2(0);
    }
    return outline;
}

/// Where a row enters and leaves an outline. Triangles that share an edge find the same place on it.
std::pair<double, double> spanOfRow(const Outline& outline, double y)
{
    std::pair span(HUGE_VAL, -HUGE_VAL);
    for (int k = 0; k < 3; ++k) {
        const auto [top, bottom] = std::ranges::minmax(outline[k], outline[(k + 1) % 3], {}, &glm::dvec2::y);
        if (top.y <= y && y < bottom.y) {
            const double x = top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y);
            span = {std::min(span.first, x), std::max(span.second, x)};
        }
    }
    return span;
}

/// Calls visit(texel) for every `stride`th texel in each direction.
template <class Visit>
void scanOutline(const Outline& outline, double stride, const Visit& visit)
{
    const auto firstFrom = [&](double at) { return std::int64_t(std::ceil(at / stride)); };
    const auto [top, bottom] = std::minmax({outline[0].y, outline[1].y, outline[2].y});
    for (std::int64_t row = firstFrom(top); row < firstFrom(bottom); ++row) {
        const auto [left, right] = spanOfRow(outline, double(row) * stride);
        if (left >= right)
            continue;
        for (std::int64_t column = firstFrom(left); column < firstFrom(right); ++column)
            visit(glm::dvec2(column, row) * stride);
    }
}

glm::vec3 weightsIn(const Outline& outline, const glm::dvec2& point)
{
    const glm::dvec2 along = glm::dvec2(perpDot(point - outline[0], outline[2] - outline[0]),
                                        perpDot(outline[1] - outline[0], point - outline[0])) /
                             (2 * signedAreaOf(outline));
    // A little way in from the edge, where another surface may meet this one.
    return glm::mix(glm::clamp(glm::vec3(1 - along.x - along.y, along), 0.0F, 1.0F), glm::vec3(1.0F / 3), 0.001F);
}

/// Tells overlaps from neighbours, by what came to each texel first.
class Claims {
public:
    Claims(const BakedSurface& surface, int size) : m_surface(surface), m_first(std::size_t(size) * size, unclaimed) {}

    /// `fillsTexel` is false for a triangle that lies between the texels' middles.
    void add(const TexelSample& texel, bool fillsTexel)
    {
        std::uint32_t& first = m_first[texel.texel];
        m_area += texel.area;
        if (first == unclaimed)
            first = 2 * texel.samplePoint.triangle + fillsTexel;
        else if ((fillsTexel && first % 2 == 1) || areApart(first / 2, texel.samplePoint.triangle))
            m_sharedArea += texel.area;
    }

    [[nodiscard]] double sharedShare() const { return m_area > 0 ? std::min(1.0, 2 * m_sharedArea / m_area) : 0; }

private:
    static constexpr std::uint32_t unclaimed = UINT32_MAX;

    [[nodiscard]] bool areApart(std::uint32_t a, std::uint32_t b) const
    {
        float nearest = HUGE_VALF;
        for (int pair = 0; pair < 9; ++pair)
            nearest = std::min(nearest, glm::distance(m_surface.positions[m_surface.triangles[a][pair / 3]],
                                                      m_surface.positions[m_surface.triangles[b][pair % 3]]));
        return nearest > 0.05F;
    }

    const BakedSurface& m_surface;
    Buffer<std::uint32_t> m_first;
    double m_area = 0;
    double m_sharedArea = 0;
};

} // namespace

double forEachTexel(const BakedSurface& surface, std::span<const MappedMesh> meshes, int size, const JobControl& job,
                    const std::function<void(const TexelSample&, double)>& visit)
{
    constexpr double mostRepeats = 4;
    double texels = 0;
    for (const MappedMesh& mesh : meshes) {
        for (const glm::uvec3& vertices : mesh.triangles)
            texels += std::abs(signedAreaOf(outlineOf(mesh, vertices, size))) + 1;
    }
    // An odd one reaches other texels in each repeat of an image whose side is a power of 2.
    const double usualStride = 2 * std::floor(std::sqrt(texels / (mostRepeats * size * size) + 1) / 2) + 1;

    Claims claims(surface, size);
    double done = 0;
    for (const MappedMesh& mesh : meshes) {
        std::uint32_t next = mesh.firstTriangle;
        for (const glm::uvec3& vertices : mesh.triangles) {
            checkpoint(withoutProgress(job), 0);
            const std::uint32_t triangle = next++;
            const Outline outline = outlineOf(mesh, vertices, size);
            const double covered = std::abs(signedAreaOf(outline));
            const double extent = glm::distance(outline[0], outline[1]) + glm::distance(outline[0], outline[2]);
            const double stride = std::max(usualStride, std::floor(extent / (mostRepeats * size)));
            const float area = surface.areaOf(triangle);
            double visited = 0;
            const auto visitAt = [&](const glm::dvec2& at, const glm::vec3& weights, bool fillsTexel) {
                const auto texel = std::uint32_t(wrapTexel(std::llround(at.y), size, mesh.wrapV) * size +
                                                 wrapTexel(std::llround(at.x), size, mesh.wrapU));
                const TexelSample found{
                    {triangle, weights}, texel, area / float(std::max(covered / stride / stride, 1.0))};
                claims.add(found, fillsTexel);
                visit(found, (done + std::min(visited, covered)) / texels);
                visited += stride * stride;
            };
            if (area > 0 && covered > 0)
                scanOutline(outline, stride, [&](const glm::dvec2& at) { visitAt(at, weightsIn(outline, at), true); });
            if (area > 0 && visited == 0)
                visitAt((outline[0] + outline[1] + outline[2]) / 3.0, glm::vec3(1.0F / 3), false);
            done += covered + 1;
        }
    }
    return claims.sharedShare();
}

} // namespace tessera::inline baking
