// The work is vertices times keys, but only the largest shift counts. So vertices are taken in runs, and in each pose a
// run is passed over if a bound on its shifts is below the largest so far. The result is exact.

#include "subdivide/skinning/pose_error.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/vertices.h"
#include "model/animation.h"
#include "model/deformation.h"
#include "model/hierarchy.h"

#include <algorithm>
#include <cfloat>

namespace tessera::inline subdivision {
namespace {

/// Offsets, each with its weight in one pose.
using Morphs = std::vector<std::pair<std::span<const glm::vec3>, float>>;

/// Vertices that are numbered together, and so mostly lie together.
struct Run {
    std::span<const std::uint32_t> vertices;
    glm::dvec4 centre{0};
    double radius = 0;
    /// The most that each bone's weight changes by, largest first.
    std::vector<Influence> changes;
    /// The longest offset of each morph target.
    std::vector<double> morphReach;
};

class ShiftMeasure {
public:
    ShiftMeasure(const Mesh& mesh, const LimitedInfluences& limited, const JobControl& job)
        : m_mesh(mesh), m_limited(limited)
    {
        constexpr std::size_t runLength = 64;
        const std::span<const std::uint32_t> changed = limited.changed;
        m_runs.resize(chunkCount(changed.size(), runLength));
        parallelFor(changed.size(), runLength, job, [&](std::size_t begin, std::size_t end) {
            m_runs[begin / runLength] = makeRun(changed.subspan(begin, end - begin));
        });
    }

    /// The largest shift in this pose, or `soFar` if that is more.
    [[nodiscard]] double largest(const Deformation& deformation, double soFar, const JobControl& job) const
    {
        Morphs morphs;
        for (std::size_t target = 0; target < std::min(m_mesh.morphTargets.size(), deformation.morphWeights.size());
             ++target) {
            if (!offsetsOf(target).empty() && deformation.morphWeights[target] != 0)
                morphs.emplace_back(offsetsOf(target), deformation.morphWeights[target]);
        }
        constexpr std::size_t grain = 512;
        std::vector<double> found(chunkCount(m_runs.size(), grain) + 1, soFar);
        parallelFor(m_runs.size(), grain, job, [&](std::size_t begin, std::size_t end) {
            double most = soFar;
            for (const Run& run : std::span(m_runs).subspan(begin, end - begin)) {
                if (boundOf(run, deformation) > most)
                    most = std::max(most, largestIn(run, deformation, morphs));
            }
            found[begin / grain] = most;
        });
        return std::ranges::max(found);
    }

private:
    [[nodiscard]] std::span<const glm::vec3> offsetsOf(std::size_t target) const
    {
        return viewAs<glm::vec3>(m_mesh.morphTargets[target].find(attribute::position));
    }

    /// Calls visit(bone, new weight − old weight) for each bone that the vertex had.
    template <class Visit>
    void forEachChange(std::size_t vertex, const Visit& visit) const
    {
        const Influence* kept = &m_limited.influences[vertex * m_limited.width];
        const Influence* const keptEnd = kept + m_limited.width;
        for (const Influence& influence : influencesOf(m_mesh, vertex)) {
            const double now = kept != keptEnd && kept->bone == influence.bone ? (kept++)->weight : 0;
            visit(influence.bone, now - influence.weight);
        }
    }

    [[nodiscard]] Run makeRun(std::span<const std::uint32_t> vertices) const
    {
        Run run{.vertices = vertices, .morphReach = std::vector<double>(m_mesh.morphTargets.size())};
        for (const std::uint32_t vertex : vertices) {
            run.centre += glm::dvec4(m_mesh.positions[vertex], 1);
            forEachChange(vertex, [&](std::uint32_t bone, double change) {
                const auto found = std::ranges::find(run.changes, bone, &Influence::bone);
                Influence& most = found == run.changes.end() ? run.changes.emplace_back(Influence{bone, 0}) : *found;
                most.weight = std::max(most.weight, float(std::abs(change)));
            });
        }
        run.centre /= double(vertices.size());
        for (const std::uint32_t vertex : vertices)
            run.radius =
                std::max(run.radius, glm::distance(glm::dvec3(m_mesh.positions[vertex]), glm::dvec3(run.centre)));
        for (std::size_t target = 0; target < run.morphReach.size(); ++target) {
            const std::span<const glm::vec3> offsets = offsetsOf(target);
            for (std::size_t k = 0; !offsets.empty() && k < vertices.size(); ++k)
                run.morphReach[target] =
                    std::max(run.morphReach[target], glm::length(glm::dvec3(offsets[vertices[k]])));
        }
        std::ranges::sort(run.changes, std::greater(), &Influence::weight);
        return run;
    }

    /// A vertex's changes of weight sum to 0, so only how each bone differs from the first counts.
    static double boundOf(const Run& run, const Deformation& deformation)
    {
        double radius = run.radius;
        for (std::size_t target = 0; target < std::min(run.morphReach.size(), deformation.morphWeights.size());
             ++target)
            radius += run.morphReach[target] * std::abs(deformation.morphWeights[target]);
        double bound = 0;
        for (const Influence& change : std::span(run.changes).subspan(1)) {
            const glm::dmat4 apart = deformation.bones[change.bone] - deformation.bones[run.changes[0].bone];
            const double stretch =
                std::sqrt(glm::dot(apart[0], apart[0]) + glm::dot(apart[1], apart[1]) + glm::dot(apart[2], apart[2]));
            bound += change.weight * (glm::length(apart * run.centre) + stretch * radius);
        }
        return bound * (1 + 8 * FLT_EPSILON);
    }

    [[nodiscard]] double largestIn(const Run& run, const Deformation& deformation, const Morphs& morphs) const
    {
        double squared = 0;
        for (const std::size_t vertex : run.vertices) {
            glm::dvec4 position(m_mesh.positions[vertex], 1);
            for (const auto& [offsets, weight] : morphs)
                position += glm::dvec4(offsets[vertex] * weight, 0);
            glm::dvec3 shift(0);
            forEachChange(vertex, [&](std::uint32_t bone, double change) {
                shift += glm::dvec3(deformation.bones[bone] * position) * change;
            });
            squared = std::max(squared, glm::dot(shift, shift));
        }
        return std::sqrt(squared);
    }

    const Mesh& m_mesh;
    const LimitedInfluences& m_limited;
    std::vector<Run> m_runs;
};

} // namespace

double poseError(const Model& model, const std::vector<std::vector<LimitedInfluences>>& limited, const JobControl& job)
{
    std::vector<std::vector<ShiftMeasure>> measures(limited.size());
    for (std::size_t shape = 0; shape < limited.size(); ++shape) {
        for (std::size_t k = 0; k < limited[shape].size(); ++k)
            measures[shape].emplace_back(model.shapes[shape].primitives[k].mesh, limited[shape][k],
                                         withoutProgress(job));
    }
    std::vector<std::pair<const Clip*, double>> moments = {{nullptr, 0}};
    for (const Clip& clip : model.clips) {
        for (const double seconds : keyTimes(clip))
            moments.emplace_back(&clip, seconds);
    }
    double largest = 0;
    for (std::size_t index = 0; index < moments.size(); ++index) {
        checkpoint(job, double(index) / double(moments.size()));
        const Pose pose = samplePose(model, moments[index].first, moments[index].second);
        for (const Placement& placement : placements(model)) {
            const Deformation deformation = deformationOf(model, placement, pose);
            if (deformation.bones.empty())
                continue;
            for (const ShiftMeasure& measure : measures[placement.shape])
                largest = measure.largest(deformation, largest, withoutProgress(job));
        }
    }
    return largest;
}

} // namespace tessera::inline subdivision
