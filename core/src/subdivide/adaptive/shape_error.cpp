// The surface over a sub-triangle is sampled, and its error is the height of the samples above the sub-triangle. A
// sample may also drift sideways. That is no error where it drifts over a neighbour that lies in much the same plane,
// so a flat region stays coarse however unevenly a scheme moves its points. It counts at borders and folds, and as far
// as the surface may have doubled back.

#include "subdivide/adaptive/shape_error.h"

#include "base/parallel.h"
#include "mesh/vertices.h"
#include "model/bounds.h"

#include <algorithm>
#include <cfloat>
#include <utility>

namespace tessera::inline subdivision {

/// Sixteen samples, as weights of a sub-triangle's corners. The first three are the corners, and the next three the
/// middles of the edges.
struct SamplePattern {
    explicit SamplePattern(std::span<const glm::vec3> samples)
    {
        for (int lane = 0; lane < Lanes::count; ++lane) {
            const glm::vec3 sample = lane < 3   ? weightsOf(faceCorners[lane])
                                     : lane < 6 ? edgeMidpoint(lane - 3)
                                                : samples[std::size_t(lane - 6)];
            weights.set(lane, sample);
            for (int edge = 0; edge < 3; ++edge)
                isOnEdge[edge][lane] = sample[(edge + 2) % 3] == 0 ? 1 : 0;
        }
    }

    Vectors weights;
    std::array<Lanes, 3> isOnEdge;
};

namespace {

/// Adds a sample in each order of its weights.
void addSamples(std::vector<glm::vec3>& samples, std::array<float, 3> weights)
{
    std::ranges::sort(weights);
    do
        samples.emplace_back(weights[0], weights[1], weights[2]);
    while (std::ranges::next_permutation(weights).found);
}

/// With the middles, three on each edge and four inside. They miss at most 6% of a quadratic's peak.
std::vector<glm::vec3> sparseSamples()
{
    std::vector<glm::vec3> samples = {glm::vec3(1.0F / 3)};
    addSamples(samples, {0.75F, 0.25F, 0});
    addSamples(samples, {0.5F, 0.25F, 0.25F});
    return samples;
}

/// Thirty more, in the gaps.
std::vector<glm::vec3> denseSamples()
{
    std::vector<glm::vec3> samples;
    for (const glm::vec2 eighths : {glm::vec2(7, 1), {5, 3}, {6, 1}, {5, 2}, {4, 3}, {3, 3}})
        addSamples(samples, {eighths.x / 8, eighths.y / 8, 1 - (eighths.x + eighths.y) / 8});
    return samples;
}

/// The first is enough for an estimate.
const std::array<SamplePattern, 4>& patterns()
{
    static const std::vector<glm::vec3> more = denseSamples();
    static const std::array all = {SamplePattern(sparseSamples()), SamplePattern(std::span(more).first(10)),
                                   SamplePattern(std::span(more).subspan(10, 10)),
                                   SamplePattern(std::span(more).last(10))};
    return all;
}

glm::vec3 worstOnEdges(const Lanes& squared, const SamplePattern& pattern)
{
    return {largest(squared * pattern.isOnEdge[0]), largest(squared * pattern.isOnEdge[1]),
            largest(squared * pattern.isOnEdge[2])};
}

/// Halving that, and not splitting at the worst sample, leaves triangles long where the surface is straight.
glm::vec3 middleOfWorstEdge(const glm::vec3& errors)
{
    return edgeMidpoint(indexOfLargest(errors));
}

/// For each half-edge, the sine of the fold there, or 1 beyond a right angle and where it joins no two faces.
Buffer<float> findFoldSines(const BaseFaces& faces)
{
    struct Fold {
        std::uint32_t faces = 0;
        /// From the edge into the first two faces.
        std::array<glm::vec3, 2> inward{};
    };
    std::vector<Fold> ofEdges(faces.edges.count);
    std::vector<std::uint32_t> groupOfEdge(faces.edges.count);
    for (std::size_t halfEdge = 0; halfEdge < 3 * faces.size(); ++halfEdge) {
        if (faces.isCollapsed(halfEdge / 3))
            continue;
        const std::array<glm::vec3, 3> corners = faces.flatCorners(halfEdge / 3);
        const glm::vec3 along = unitOr(corners[(halfEdge + 1) % 3] - corners[halfEdge % 3], glm::vec3(0));
        const glm::vec3 toApex = corners[(halfEdge + 2) % 3] - corners[halfEdge % 3];
        const std::uint32_t edge = faces.edges.edgeOf[halfEdge];
        Fold& fold = ofEdges[edge];
        // Two groups have different coordinates, and may part.
        if (std::exchange(groupOfEdge[edge], faces[halfEdge / 3].group) != faces[halfEdge / 3].group && fold.faces > 0)
            ++fold.faces;
        if (fold.faces < 2)
            fold.inward[fold.faces] = unitOr(toApex - along * glm::dot(toApex, along), glm::vec3(0));
        ++fold.faces;
    }
    Buffer<float> folds(3 * faces.size(), 1);
    for (std::size_t halfEdge = 0; halfEdge < folds.size(); ++halfEdge) {
        if (faces.isCollapsed(halfEdge / 3))
            continue;
        const auto& [count, inward] = ofEdges[faces.edges.edgeOf[halfEdge]];
        if (count == 2 && glm::dot(inward[0], inward[1]) < 0)
            folds[halfEdge] = glm::length(glm::cross(inward[0], inward[1]));
    }
    return folds;
}

/// Coordinates are rounded by their own size, and bones' matrices by that of the model.
float findNoise(const MeshGroup& group)
{
    Box box;
    for (const Mesh* mesh : group.meshes) {
        for (const glm::dvec3 position : mesh->positions)
            box.add(position * group.scale);
    }
    const double furthest = glm::length(glm::max(-box.low, box.high));
    return std::max(FLT_MIN, float(FLT_EPSILON * (2 * furthest + 8 * glm::length(box.size()))));
}

/// A unit normal. For a triangle without area it is any that is square to it.
glm::vec3 planeThrough(const std::array<glm::vec3, 3>& corners)
{
    const glm::dvec3 first = corners[1] - corners[0];
    const glm::dvec3 second = corners[2] - corners[0];
    glm::dvec3 normal = glm::cross(first, second);
    const glm::dvec3 longer = glm::dot(first, first) > glm::dot(second, second) ? first : second;
    if (glm::dot(normal, normal) <= 1e-12 * glm::dot(longer, longer) * glm::dot(longer, longer))
        normal =
            glm::cross(longer, std::abs(longer.x) < std::abs(longer.y) ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0));
    const double length = glm::length(normal);
    return length > 0 ? normal * (1 / length) : glm::dvec3(0, 1, 0);
}

/// The surface's normal in the middle of a sub-triangle, from the parabolas through its corners and the middles of its
/// edges. The sub-triangle's own plane will not do: a thin one can stand on edge, and hide its error.
glm::vec3 normalOver(const Vectors& samples)
{
    const auto slopeTowards = [&](int corner) { return samples[corner] - 4.0F * samples[3 + (corner + 1) % 3]; };
    return planeThrough({slopeTowards(0), slopeTowards(1), slopeTowards(2)});
}

/// For each sample.
Lanes squaredDistances(const Vectors& samples, const SamplePattern& pattern, const std::array<glm::vec3, 3>& corners,
                       const glm::vec3& folds)
{
    glm::vec3 normal = normalOver(samples);
    if (glm::dot(normal, glm::cross(corners[1] - corners[0], corners[2] - corners[0])) < 0)
        normal = -normal;
    const Lanes heights =
        dot(samples, normal) - dot(pattern.weights, normal * glm::mat3(corners[0], corners[1], corners[2]));
    const Lanes squaredHeights = heights * heights;
    const bool isFlat = largest(squaredHeights) <= 1;
    const std::array apexWeights = {&pattern.weights.z, &pattern.weights.x, &pattern.weights.y};
    Lanes sideways = 0;
    for (int edge = 0; edge < 3; ++edge) {
        const glm::vec3 across = glm::cross(corners[(edge + 1) % 3] - corners[edge], normal);
        const glm::vec3 outward = across * (1 / std::max(glm::length(across), 1.0F));
        const float width = std::max(std::abs(glm::dot(corners[edge] - corners[(edge + 2) % 3], outward)), 1.0F);
        const Lanes drift = dot(samples, outward) - glm::dot(corners[edge], outward);
        // A parabola doubles back once it slips by a quarter of the width.
        const Lanes slip = drift + *apexWeights[edge] * width;
        const float doublingBack = isFlat ? 0 : std::min(1.0F, 4 * std::sqrt(largest(slip * slip)) / width);
        const Lanes atFold = max(drift, 0 - drift) * pattern.isOnEdge[edge] * folds[edge];
        const Lanes counted = max(atFold, max(drift * doublingBack, drift - width / 2));
        sideways = max(sideways, counted * counted);
    }
    return squaredHeights + sideways;
}

} // namespace

ShapeError::ShapeError(const BaseFaces& faces, const JobControl& job)
    : m_faces(faces), m_poses(faces, job), m_folds(findFoldSines(faces))
{
    for (const MeshGroup& group : faces.groups)
        m_noise.push_back(findNoise(group));
}

float ShapeError::noise() const
{
    return m_noise.empty() ? 0 : std::ranges::max(m_noise);
}

Lanes ShapeError::sample(const SubTriangle& subTriangle, std::span<const FacePose> poses, const SamplePattern& pattern,
                         const Positions* positions, float enough) const
{
    const auto& [a, b, c] = subTriangle.corners;
    const Vectors& weights = pattern.weights;
    const FacePoints points{weights.x * a.x + weights.y * b.x + weights.z * c.x,
                            weights.x * a.y + weights.y * b.y + weights.z * c.y};
    const Vectors rest = m_faces.surfaceOf(subTriangle.face).locate(m_faces[subTriangle.face].inGroup, points);
    glm::vec3 folds;
    for (int edge = 0; edge < 3; ++edge) {
        const int under =
            edgeWithZeroWeight(weightsOf(subTriangle.corners[edge]) + weightsOf(subTriangle.corners[(edge + 1) % 3]));
        folds[edge] = under < 0 ? 0 : m_folds[3 * subTriangle.face + std::size_t(under)];
    }
    const float perNoise = 1 / noiseOf(subTriangle);
    const float limit = std::max(1.0F, enough * perNoise);
    Lanes squared = 0;
    for (const FacePose& pose : poses) {
        const Vectors posed = pose.apply(m_faces, subTriangle.face, points, rest) * perNoise;
        Positions corners = {posed[0], posed[1], posed[2]};
        for (int k = 0; positions && k < 3; ++k)
            corners[k] += pose.atFirstCorner * ((*positions)[k] - rest[k]) * perNoise;
        squared = max(squared, squaredDistances(posed, pattern, corners, folds));
        if (largest(squared) > limit * limit)
            break;
    }
    return squared;
}

float ShapeError::errorOf(const SubTriangle& subTriangle, float squared) const
{
    return squared > 1 ? std::sqrt(squared) * noiseOf(subTriangle) : 0;
}

TriangleError ShapeError::estimate(const SubTriangle& subTriangle, float enough) const
{
    const Lanes squared = sample(subTriangle, m_poses.of(subTriangle.face), patterns()[0], nullptr, enough);
    const float error = errorOf(subTriangle, largest(squared));
    return error > enough ? TriangleError{error}
                          : TriangleError{error, middleOfWorstEdge(worstOnEdges(squared, patterns()[0]))};
}

TriangleError ShapeError::measure(const SubTriangle& subTriangle, const Positions* positions) const
{
    float worst = 0;
    glm::vec3 onEdges(0);
    for (const SamplePattern& pattern : patterns()) {
        const Lanes squared = sample(subTriangle, m_poses.of(subTriangle.face), pattern, positions, HUGE_VALF);
        worst = std::max(worst, largest(squared));
        onEdges = glm::max(onEdges, worstOnEdges(squared, pattern));
    }
    return {errorOf(subTriangle, worst), middleOfWorstEdge(onEdges)};
}

void ShapeError::measureOtherPoses(const Triangulation& mesh, OtherPoses& found, const JobControl& job) const
{
    if (!m_poses.hasOthers())
        return;
    const TrianglesByFace byFace(mesh, m_faces.size());
    found.triangleErrors.resize(mesh.size());
    found.trianglesOfFaces.resize(m_faces.size());
    const auto measureFace = [&](std::size_t face) {
        // No triangle of a face changes unless one is split.
        if (std::exchange(found.trianglesOfFaces[face], byFace[face].size()) == byFace[face].size())
            return;
        const std::vector<FacePose> poses = m_poses.othersOf(face);
        for (const Triangulation::Index triangle : byFace[face]) {
            checkpoint(job, 0);
            const SubTriangle subTriangle = mesh.subTriangleOf(triangle);
            const Lanes squared = poses.empty() ? 0 : sample(subTriangle, poses, patterns()[0], nullptr, HUGE_VALF);
            found.triangleErrors[triangle] = {errorOf(subTriangle, largest(squared)),
                                              middleOfWorstEdge(worstOnEdges(squared, patterns()[0]))};
        }
    };
    parallelForEach(m_faces.size(), job, measureFace, 16);
}

} // namespace tessera::inline subdivision
