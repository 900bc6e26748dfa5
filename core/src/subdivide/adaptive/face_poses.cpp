// A model may have thousands of poses, and a triangle is measured dozens of times. So they are sifted twice:
//
// 1. How a face curves depends, nearly linearly, on how its bones stand to each other. For each pair of bones that
//    share a face, only the outermost poses are kept, and likewise for the morph weights.
// 2. Each face is posed in those of its own pairs, and keeps the few in which it curves most somewhere, in some
//    direction. A long thin triangle can be wrong in a pose that curves its face little, so the finished triangles are
//    measured once in the others too.

#include "subdivide/adaptive/face_poses.h"

#include "base/parallel.h"
#include "mesh/vertices.h"
#include "model/bounds.h"
#include "model/counts.h"

#include <algorithm>
#include <cfloat>
#include <map>
#include <numeric>

namespace tessera::inline subdivision {

/// Two bones of a shape. The same one twice stands for how that bone stretches.
struct BonePair {
    std::size_t shape;
    std::uint32_t first;
    std::uint32_t second;

    auto operator<=>(const BonePair&) const = default;
};

namespace {

/// Empty unless the face's weights are interpolated over a polygon that is more than the face.
std::span<const std::uint32_t> polygonOf(const BaseFaces& faces, std::size_t face)
{
    const PolygonDomains* domains = faces.domainsOf(face);
    const auto outline = domains ? domains->outlineOf(faces[face].inGroup.index) : std::span<const std::uint32_t>();
    return outline.size() > 3 ? outline : std::span<const std::uint32_t>();
}

/// For a face of a polygon, each has its weight at the face's first corner, and its least and greatest on the polygon.
std::vector<BoneWeights> bonesOnPolygon(const BaseFaces& faces, std::size_t face)
{
    const Mesh& mesh = faces.meshOf(face);
    std::vector<BoneWeights> bones;
    for (const Influence& mean : meanInfluencesOf(mesh, polygonOf(faces, face))) {
        glm::dvec3 weights(weightAt(mesh, faces.verticesOf(face).x, mean.bone));
        for (const std::uint32_t vertex : polygonOf(faces, face)) {
            weights.y = std::min<double>(weights.y, weightAt(mesh, vertex, mean.bone));
            weights.z = std::max<double>(weights.z, weightAt(mesh, vertex, mean.bone));
        }
        bones.push_back({mean.bone, weights});
    }
    return bones;
}

/// A face's bones, those whose weights vary most first. One without influences follows bone −1.
std::vector<BoneWeights> bonesOf(const BaseFaces& faces, std::size_t face)
{
    const Mesh& mesh = faces.meshOf(face);
    if (mesh.influencesPerVertex == 0)
        return {{UINT32_MAX, glm::dvec3(1)}};
    const std::span<const BoneWeights> merged = mergeBones(mesh, faces.verticesOf(face));
    std::vector<BoneWeights> bones =
        polygonOf(faces, face).empty() ? std::vector(merged.begin(), merged.end()) : bonesOnPolygon(faces, face);
    const auto variation = [](const BoneWeights& bone) {
        const glm::dvec3& weights = bone.atCorners;
        return std::max({weights.x, weights.y, weights.z}) - std::min({weights.x, weights.y, weights.z});
    };
    std::ranges::stable_sort(bones, std::greater(), variation);
    return bones;
}

std::vector<BonePair> pairsOf(std::size_t shape, std::span<const BoneWeights> bones)
{
    // Any bone may be the only one that moves, so each is paired with the first.
    constexpr std::size_t pairedWithAll = 4;
    std::vector<BonePair> pairs;
    if (!bones.empty())
        pairs.push_back({shape, bones[0].bone, bones[0].bone});
    for (std::size_t second = 1; second < bones.size(); ++second) {
        for (const BoneWeights& first : bones.first(second < pairedWithAll ? second : 1))
            pairs.push_back(
                {shape, std::min(first.bone, bones[second].bone), std::max(first.bone, bones[second].bone)});
    }
    return pairs;
}

} // namespace

/// The first sifting.
class FacePoses::Candidates {
public:
    Candidates(const BaseFaces& faces, const JobControl& job)
        : m_faces(faces), m_shapePoses(faces.model, subJob(job, 0, 0.5))
    {
        for (std::size_t face = 0; face < faces.size(); ++face) {
            for (const BonePair& pair : pairsOf(faces.shapeOf(face), bonesOf(faces, face))) {
                Box& box = m_joints[pair].box;
                for (int k = 0; k < 3; ++k)
                    box.add(faces.meshOf(face).positions[faces.verticesOf(face)[k]]);
            }
        }
        std::vector<std::pair<const BonePair, Joint>*> joints;
        for (auto& entry : m_joints)
            joints.push_back(&entry);
        parallelForEach(
            joints.size(), subJob(job, 0.5, 1),
            [&](std::size_t index) { siftFor(joints[index]->first, joints[index]->second); }, 4);
        for (std::size_t shape = 0; shape < faces.model.shapes.size(); ++shape)
            m_ofMorphs.push_back(siftMorphs(shape));
    }

    /// The first is at rest.
    [[nodiscard]] std::vector<FacePose> of(std::size_t face) const
    {
        const std::size_t shape = m_faces.shapeOf(face);
        const std::vector<BoneWeights> bones = bonesOf(m_faces, face);
        const std::vector<std::uint32_t> targets = m_faces.surfaceOf(face).targetsOf(m_faces[face].inGroup);
        std::vector<std::uint32_t> chosen = targets.empty() ? std::vector<std::uint32_t>{0} : m_ofMorphs[shape];
        for (const BonePair& pair : pairsOf(shape, bones))
            std::ranges::copy(m_joints.at(pair).shapePoses, std::back_inserter(chosen));
        std::ranges::sort(chosen);
        chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());

        const std::span<const ShapePose> shapePoses = m_shapePoses.inClips(shape);
        std::vector<FacePose> poses;
        poses.reserve(chosen.size() + targets.size());
        for (const std::uint32_t shapePose : chosen)
            poses.push_back(poseOf(face, shapePoses[shapePose], bones, targets));
        for (const std::uint32_t target : targets)
            poses.push_back(poseOf(face, m_shapePoses.fullyMorphed(shapePoses[0], target), bones, targets));
        return poses;
    }

private:
    /// Where the faces of a pair of bones are, and the poses that matter there.
    struct Joint {
        Box box;
        std::vector<std::uint32_t> shapePoses;
    };

    void siftFor(const BonePair& pair, Joint& joint) const
    {
        const glm::dvec4 centre((joint.box.low + joint.box.high) / 2.0, 1);
        const double radius = glm::length(joint.box.size()) / 2;
        const std::span<const ShapePose> shapePoses = m_shapePoses.inClips(pair.shape);
        std::vector<float> features;
        glm::dmat4x3 atRest(0);
        double largest = 0;
        double largestChange = 0;
        for (const ShapePose& shapePose : shapePoses) {
            // Multiplying by the transpose takes out how the two turn together.
            const glm::dmat4 first = m_shapePoses.matrixOf(shapePose, int(pair.first));
            const glm::dmat4 apart = pair.first == pair.second
                                         ? glm::dmat4(glm::dmat3(first))
                                         : m_shapePoses.matrixOf(shapePose, int(pair.second)) - first;
            const glm::dmat4x3 relative = glm::transpose(glm::dmat3(first)) *
                                          glm::dmat4x3(apart[0] * radius, apart[1] * radius, apart[2] * radius,
                                                       pair.first == pair.second ? glm::dvec4(0) : apart * centre);
            if (features.empty())
                atRest = relative;
            largest = std::max(largest, glm::dot(first[0], first[0]) * radius);
            for (int k = 0; k < 12; ++k) {
                features.push_back(float(relative[k / 3][k % 3] - atRest[k / 3][k % 3]));
                largestChange = std::max(largestChange, double(std::abs(features.back())));
            }
        }
        const double unnoticed = (pair.first == pair.second ? 0.02 : 1e-5) * largest;
        joint.shapePoses = largestChange > unnoticed ? findExtremePoints(features, 12) : std::vector<std::uint32_t>{0};
    }

    [[nodiscard]] std::vector<std::uint32_t> siftMorphs(std::size_t shape) const
    {
        const std::size_t targets = morphTargetCount(m_faces.model.shapes[shape]);
        if (targets == 0)
            return {0};
        std::vector<float> features;
        for (const ShapePose& shapePose : m_shapePoses.inClips(shape)) {
            for (std::size_t target = 0; target < targets; ++target)
                features.push_back(target < shapePose.morphWeights.size() ? shapePose.morphWeights[target] : 0);
        }
        return findExtremePoints(features, targets);
    }

    [[nodiscard]] FacePose poseOf(std::size_t face, const ShapePose& shapePose, std::span<const BoneWeights> bones,
                                  std::span<const std::uint32_t> targets) const
    {
        const glm::dvec4 origin(m_faces.meshOf(face).positions[m_faces.verticesOf(face).x], 1);
        glm::dmat3 atFirstCorner(0);
        std::array change = {glm::dmat4x3(0), glm::dmat4x3(0)};
        glm::dmat4x3 reference(0);
        FacePose pose;
        const std::span<const std::uint32_t> polygon = polygonOf(m_faces, face);
        std::vector<glm::dmat4x3> onPolygon(polygon.size(), glm::dmat4x3(0));
        for (const BoneWeights& bone : bones) {
            glm::dmat4x3 matrix = m_shapePoses.matrixOf(shapePose, int(bone.bone));
            matrix[3] = matrix * origin;
            // Each corner's weights sum to 1 but for rounding, which must not count as a change.
            if (&bone == bones.data())
                reference = matrix;
            atFirstCorner += glm::dmat3(matrix) * bone.atCorners[0];
            for (int corner = 1; corner < 3; ++corner)
                change[corner - 1] += (matrix - reference) * (bone.atCorners[corner] - bone.atCorners[0]);
            for (std::size_t corner = 0; corner < polygon.size() && bones.size() > 1; ++corner)
                onPolygon[corner] += (matrix - reference) *
                                     (weightAt(m_faces.meshOf(face), polygon[corner], bone.bone) - bone.atCorners[0]);
            pose.bends |= bone.atCorners != glm::dvec3(bone.atCorners[0]);
        }
        pose.atFirstCorner = atFirstCorner;
        pose.change = {glm::mat4x3(change[0]), glm::mat4x3(change[1])};
        if (pose.bends && !polygon.empty()) {
            pose.onPolygon.assign(onPolygon.begin(), onPolygon.end());
            pose.onPolygon.emplace_back(std::accumulate(onPolygon.begin(), onPolygon.end(), glm::dmat4x3(0)) /
                                        double(polygon.size()));
        }
        for (const std::uint32_t target : targets) {
            if (target < shapePose.morphWeights.size() && shapePose.morphWeights[target] != 0)
                pose.morphs.emplace_back(target, shapePose.morphWeights[target]);
        }
        return pose;
    }

    const BaseFaces& m_faces;
    ShapePoses m_shapePoses;
    std::map<BonePair, Joint> m_joints;
    /// For each shape.
    std::vector<std::vector<std::uint32_t>> m_ofMorphs;
};

namespace {

/// For each quarter of a face: how far the surface leaves its plane along its edges and along its medians, and how far
/// each edge bends in any direction, which counts at borders and folds.
using Curvatures = std::array<float, 4 * 9>;

Curvatures curvaturesOf(const Vectors& lattice)
{
    // Three corners, and then the middles of the edges that start at them.
    constexpr int quarters[4][6] = {
        {0, 2, 9, 1, 6, 5}, {2, 4, 11, 3, 8, 7}, {9, 11, 14, 10, 13, 12}, {2, 11, 9, 7, 10, 6}};
    Curvatures curvatures{};
    float* out = curvatures.data();
    for (const auto& at : quarters) {
        const glm::vec3 area = glm::cross(lattice[at[1]] - lattice[at[0]], lattice[at[2]] - lattice[at[0]]);
        const glm::vec3 normal = unitOr(area, glm::vec3(0));
        glm::vec3 heights;
        for (int edge = 0; edge < 3; ++edge) {
            const glm::vec3 start = lattice[at[edge]];
            const glm::vec3 end = lattice[at[(edge + 1) % 3]];
            const glm::vec3 bulge = lattice[at[3 + edge]] - (start + end) / 2.0F;
            heights[edge] = glm::dot(bulge, normal);
            *out++ = std::abs(heights[edge]);
            *out++ = glm::length(glm::cross(bulge, end - start)) / std::max(glm::distance(start, end), FLT_MIN);
        }
        for (int edge = 0; edge < 3; ++edge)
            *out++ = std::abs(2 * (heights.x + heights.y + heights.z) - 3 * heights[edge]) / 3;
    }
    return curvatures;
}

/// The second sifting. Again and again, it takes the pose that is best where those taken fall shortest.
std::vector<FacePose> keepMostCurved(const BaseFaces& faces, std::size_t face, const std::vector<FacePose>& candidates)
{
    constexpr std::size_t mostKept = 12;
    constexpr float closeEnough = 0.05F;
    if (candidates.size() == 1)
        return candidates;
    static const FacePoints points = latticePoints();
    const Vectors rest = faces.surfaceOf(face).locate(faces[face].inGroup, points);
    std::vector<Curvatures> ofCandidates;
    std::array<std::size_t, Curvatures().size()> bestAt{};
    Curvatures best{};
    for (const FacePose& pose : candidates) {
        const Curvatures& own = ofCandidates.emplace_back(curvaturesOf(pose.apply(faces, face, points, rest)));
        for (std::size_t probe = 0; probe < own.size(); ++probe) {
            if (own[probe] > best[probe]) {
                best[probe] = own[probe];
                bestAt[probe] = ofCandidates.size() - 1;
            }
        }
    }
    std::vector<FacePose> kept;
    Curvatures shortfalls = best;
    do {
        const std::size_t chosen = bestAt[std::size_t(std::ranges::max_element(shortfalls) - shortfalls.begin())];
        kept.push_back(candidates[chosen]);
        for (std::size_t probe = 0; probe < best.size(); ++probe)
            shortfalls[probe] = std::min(shortfalls[probe], best[probe] - ofCandidates[chosen][probe]);
    } while (kept.size() < mostKept && std::ranges::max(shortfalls) > closeEnough * std::ranges::max(best));
    return kept;
}

} // namespace

Vectors FacePose::apply(const BaseFaces& faces, std::size_t face, const FacePoints& points, const Vectors& rest) const
{
    Vectors morphed = rest;
    for (const auto& [target, weight] : morphs)
        morphed = morphed + faces.surfaceOf(face).morphOffsets(faces[face].inGroup, target, points) * weight;
    const Vectors posed = transformed(atFirstCorner, morphed);
    if (!bends)
        return posed;
    if (!onPolygon.empty()) {
        Vectors shifts{0, 0, 0};
        for (int lane = 0; lane < points.count; ++lane) {
            const PolygonWeights at =
                faces.domainsOf(face)->weightsAt(faces[face].inGroup.index, weightsOf(points[lane]));
            const glm::vec4 point(morphed[lane], 1);
            glm::vec3 shift = onPolygon.back() * point * float(at.ofMean);
            for (int k = 0; k < 3; ++k)
                shift += onPolygon[at.corners[k]] * point * float(at.ofCorners[k]);
            shifts.set(lane, shift);
        }
        return posed + shifts;
    }
    return posed + (transformed(change[0], morphed) + change[0][3]) * points.u +
           (transformed(change[1], morphed) + change[1][3]) * points.v;
}

FacePoses::FacePoses(const BaseFaces& faces, const JobControl& job)
    : m_candidates(std::make_unique<const Candidates>(faces, subJob(job, 0, 0.4))),
      m_ofBatches(chunkCount(faces.size(), facesPerBatch)), m_ranges(faces.size())
{
    parallelFor(faces.size(), facesPerBatch, subJob(job, 0.4, 1), [&](std::size_t begin, std::size_t end) {
        std::vector<FacePose>& batch = m_ofBatches[begin / facesPerBatch];
        for (std::size_t face = begin; face < end; ++face) {
            const std::vector<FacePose> all = m_candidates->of(face);
            const std::vector<FacePose> own = keepMostCurved(faces, face, all);
            if (own.size() < all.size())
                m_hasOthers = true;
            // The faces of a rigid part all have the same.
            if (face == begin || !std::ranges::equal(own, of(face - 1)))
                batch.insert(batch.end(), own.begin(), own.end());
            m_ranges[face] = {batch.size() - own.size(), own.size()};
        }
    });
}

FacePoses::~FacePoses() = default;

std::vector<FacePose> FacePoses::othersOf(std::size_t face) const
{
    std::vector<FacePose> others = m_candidates->of(face);
    std::erase_if(others, [&](const FacePose& pose) { return std::ranges::count(of(face), pose) > 0; });
    return others;
}

std::span<const FacePose> FacePoses::of(std::size_t face) const
{
    return std::span(m_ofBatches[face / facesPerBatch]).subspan(m_ranges[face].x, m_ranges[face].y);
}

} // namespace tessera::inline subdivision
