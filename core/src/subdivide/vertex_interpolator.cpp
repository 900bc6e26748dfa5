#include "subdivide/vertex_interpolator.h"

#include "mesh/vertices.h"
#include "subdivide/quads/polygon_domain.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cassert>
#include <map>

namespace tessera::inline subdivision {
namespace {

/// Writes finish(blend, weights) for `N` adjacent floats of each vertex, which are `stride` floats apart.
template <int N, class Finish>
void blend(const float* coarse, float* fine, std::size_t stride, const glm::uvec3& corners, const VertexRun& run,
           const Finish& finish)
{
    using Values = glm::vec<N, double>;
    Values at[3];
    for (int corner = 0; corner < 3; ++corner) {
        for (int k = 0; k < N; ++k)
            at[corner][k] = coarse[corners[corner] * stride + k];
    }
    fine += run.firstVertex * stride;
    for (const glm::vec3& weights : run.weights) {
        const Values values =
            finish(at[0] * double(weights.x) + at[1] * double(weights.y) + at[2] * double(weights.z), at[0]);
        for (int k = 0; k < N; ++k)
            fine[k] = float(values[k]);
        fine += stride;
    }
}

/// A tie goes to the lower values, so that both triangles of an edge agree.
void copyNearest(const float* coarse, float* fine, std::size_t components, const glm::uvec3& corners,
                 const VertexRun& run)
{
    const auto valuesAt = [&](int corner) { return std::span(coarse + corners[corner] * components, components); };
    fine += run.firstVertex * components;
    for (const glm::vec3& weights : run.weights) {
        int nearest = 0;
        for (int corner = 1; corner < 3; ++corner) {
            if (weights[corner] > weights[nearest] ||
                (weights[corner] == weights[nearest] &&
                 std::ranges::lexicographical_compare(valuesAt(corner), valuesAt(nearest))))
                nearest = corner;
        }
        fine = std::ranges::copy(valuesAt(nearest), fine).out;
    }
}

/// Opposite directions cancel, and then one of them has to do.
glm::dvec3 direction(const glm::dvec3& blended, const glm::dvec3& fallback)
{
    const double squared = glm::dot(blended, blended);
    return squared > 1e-20 ? blended * double(1 / std::sqrt(float(squared))) : fallback;
}

} // namespace

std::span<const BoneWeights> mergeBones(const Mesh& mesh, const glm::uvec3& corners)
{
    thread_local std::vector<BoneWeights> storage;
    std::vector<BoneWeights>& merged = storage;
    merged.clear();
    std::span<const Influence> lists[] = {influencesOf(mesh, corners.x), influencesOf(mesh, corners.y),
                                          influencesOf(mesh, corners.z)};
    for (;;) {
        BoneWeights next{UINT32_MAX, glm::dvec3(0)};
        for (const auto& list : lists)
            next.bone = list.empty() ? next.bone : std::min(next.bone, list[0].bone);
        if (next.bone == UINT32_MAX)
            return merged;
        for (int k = 0; k < 3; ++k) {
            if (!lists[k].empty() && lists[k][0].bone == next.bone) {
                next.atCorners[k] = lists[k][0].weight;
                lists[k] = lists[k].subspan(1);
            }
        }
        merged.push_back(next);
    }
}

std::vector<Influence> meanInfluencesOf(const Mesh& mesh, std::span<const std::uint32_t> vertices)
{
    std::map<std::uint32_t, double> sums;
    for (const std::uint32_t vertex : vertices) {
        for (const Influence& influence : influencesOf(mesh, vertex))
            sums[influence.bone] += influence.weight;
    }
    std::vector<Influence> means;
    means.reserve(sums.size());
    for (const auto& [bone, sum] : sums)
        means.push_back({bone, float(sum / double(vertices.size()))});
    return means;
}

std::size_t mostBonesOnATriangle(const Mesh& mesh)
{
    std::size_t most = mesh.influencesPerVertex;
    for (std::size_t face = 0; most > 0 && face < mesh.triangles.size(); ++face)
        most = std::max(most, mergeBones(mesh, mesh.triangles[face]).size());
    return most;
}

VertexInterpolator::VertexInterpolator(const Mesh& coarse, Mesh& fine, std::size_t vertices, Positions positions,
                                       const PolygonDomains* polygons)
    : m_coarse(coarse), m_fine(fine), m_polygons(polygons)
{
    assert(vertices >= coarse.positions.size() && fine.attributes.empty() && fine.morphTargets.empty());
    using Kind = Array::Kind;
    if (positions == Positions::Blend) {
        fine.positions.resize(vertices);
        add({reinterpret_cast<const float*>(coarse.positions.data()), reinterpret_cast<float*>(fine.positions.data()),
             3, Kind::Plain});
    }
    const auto inherit = [&](const Attribute& old, std::vector<Attribute>& list) {
        return list
            .emplace_back(Attribute{old.name, old.components, Buffer<float>(vertices * old.components), old.isDiscrete})
            .values.data();
    };
    for (const Attribute& old : coarse.attributes) {
        add({old.values.data(), inherit(old, fine.attributes), old.components,
             old.name == attribute::normal    ? Kind::Normal
             : old.name == attribute::tangent ? Kind::Tangent
             : old.isDiscrete                 ? Kind::Discrete
                                              : Kind::Plain});
    }
    for (const MorphTarget& target : coarse.morphTargets) {
        MorphTarget& added = fine.morphTargets.emplace_back(MorphTarget{.name = target.name});
        for (const Attribute& old : target.deltas) {
            float* values = inherit(old, added.deltas);
            if (positions != Positions::Leave || old.name != attribute::position)
                add({old.values.data(), values, old.components, Kind::Plain});
        }
    }

    std::size_t width = mostBonesOnATriangle(coarse);
    for (std::size_t polygon = 0; polygons && width > 0 && polygon < polygons->outlines.size(); ++polygon)
        width = std::max(width, meanInfluencesOf(coarse, polygons->outlines[polygon]).size());
    fine.influencesPerVertex = width;
    fine.influences.resize(vertices * width);
    for (std::size_t vertex = 0; width > 0 && vertex < coarse.positions.size(); ++vertex) {
        Influence* out = fine.influences.data() + vertex * width;
        std::fill(std::ranges::copy(influencesOf(coarse, vertex), out).out, out + width, Influence{0, 0});
    }
}

void VertexInterpolator::add(const Array& array)
{
    std::copy_n(array.coarse, m_coarse.positions.size() * array.components, array.fine);
    m_arrays.push_back(array);
}

void VertexInterpolator::fill(const VertexRun& run) const
{
    assert(run.face < m_coarse.triangles.size() && run.firstVertex >= m_coarse.positions.size());
    if (m_polygons && m_polygons->outlineOf(run.face).size() > 3) {
        fillOnPolygon(run);
        return;
    }
    const glm::uvec3 corners = m_coarse.triangles[run.face];
    const auto asItIs = [](const auto& blended, const auto&) { return blended; };
    const auto tangent = [](const glm::dvec4& blended, const glm::dvec4& fallback) {
        return glm::dvec4(direction(blended, fallback), blended.w < 0 ? -1 : 1);
    };
    for (const auto& [coarse, fine, components, kind] : m_arrays) {
        if (kind == Array::Kind::Normal) {
            blend<3>(coarse, fine, 3, corners, run, [](const auto& a, const auto& b) { return direction(a, b); });
        } else if (kind == Array::Kind::Tangent) {
            blend<4>(coarse, fine, 4, corners, run, tangent);
        } else if (kind == Array::Kind::Discrete) {
            copyNearest(coarse, fine, components, corners, run);
        } else if (components == 3) {
            blend<3>(coarse, fine, 3, corners, run, asItIs);
        } else if (components == 2) {
            blend<2>(coarse, fine, 2, corners, run, asItIs);
        } else {
            for (std::size_t k = 0; k < components; ++k)
                blend<1>(coarse + k, fine + k, components, corners, run, asItIs);
        }
    }
    if (m_fine.influencesPerVertex > 0)
        fillInfluences(run);
}

void VertexInterpolator::fillOnPolygon(const VertexRun& run) const
{
    const std::span<const std::uint32_t> outline = m_polygons->outlineOf(run.face);
    std::vector<PolygonWeights> points;
    for (const glm::vec3& weights : run.weights)
        points.push_back(m_polygons->weightsAt(run.face, weights));
    const auto blendAt = [&](const PolygonWeights& point, double mean, const auto& valueOf) {
        const auto& [own, next, previous] = point.corners;
        const glm::dvec3 values(valueOf(outline[own]), valueOf(outline[next]), valueOf(outline[previous]));
        return float(glm::dot(values, point.ofCorners) + mean * point.ofMean);
    };
    for (const Array& array : m_arrays) {
        if (array.kind == Array::Kind::Discrete) {
            copyNearest(array.coarse, array.fine, array.components, m_coarse.triangles[run.face], run);
            continue;
        }
        float* const first = array.fine + run.firstVertex * array.components;
        for (std::size_t k = 0; k < array.components; ++k) {
            const auto valueOf = [&](std::uint32_t vertex) { return array.coarse[vertex * array.components + k]; };
            double mean = 0;
            for (const std::uint32_t vertex : outline)
                mean += valueOf(vertex) / double(outline.size());
            for (std::size_t point = 0; point < points.size(); ++point)
                first[point * array.components + k] = blendAt(points[point], mean, valueOf);
        }
        for (std::size_t point = 0; array.kind != Array::Kind::Plain && point < points.size(); ++point) {
            float* const value = first + point * array.components;
            const glm::vec3 unit =
                direction(glm::make_vec3(value), glm::make_vec3(array.coarse + outline[0] * array.components));
            std::copy_n(&unit.x, 3, value);
            if (array.kind == Array::Kind::Tangent)
                value[3] = value[3] < 0 ? -1 : 1;
        }
    }
    const std::vector<Influence> means = meanInfluencesOf(m_coarse, outline);
    Influence* out = m_fine.influences.data() + run.firstVertex * m_fine.influencesPerVertex;
    for (const PolygonWeights& point : points) {
        Influence* const end = out + m_fine.influencesPerVertex;
        for (const Influence& mean : means) {
            const auto weightOf = [&](std::uint32_t vertex) { return weightAt(m_coarse, vertex, mean.bone); };
            *out = {mean.bone, blendAt(point, mean.weight, weightOf)};
            out += out->weight > 0 ? 1 : 0;
        }
        while (out != end)
            *out++ = {0, 0};
    }
}

void VertexInterpolator::fillInfluences(const VertexRun& run) const
{
    const std::span<const BoneWeights> bones = mergeBones(m_coarse, m_coarse.triangles[run.face]);
    assert(bones.size() <= m_fine.influencesPerVertex);
    Influence* out = m_fine.influences.data() + run.firstVertex * m_fine.influencesPerVertex;
    for (const glm::vec3& weights : run.weights) {
        Influence* const end = out + m_fine.influencesPerVertex;
        for (const BoneWeights& bone : bones) {
            *out = {bone.bone, float(glm::dot(bone.atCorners, glm::dvec3(weights)))};
            out += out->weight > 0 ? 1 : 0;
        }
        while (out != end)
            *out++ = {0, 0};
    }
}

} // namespace tessera::inline subdivision
