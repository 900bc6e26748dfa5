#include <tessera/subdivide.h>

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/vertices.h"
#include "model/animation.h"
#include "model/deformation.h"
#include "model/hierarchy.h"
#include "model/validation.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {
namespace {

/// A mesh's influences, limited.
struct LimitedInfluences {
    Buffer<Influence> influences;
    std::size_t width = 0;
    Buffer<std::uint32_t> changed;
};

void keepLargest(std::span<const Influence> influences, std::span<Influence> kept)
{
    // Ties go to the lower bone, so that copies at a seam agree.
    std::ranges::partial_sort_copy(influences, kept, [](const Influence& a, const Influence& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.bone < b.bone;
    });
    double sum = 0;
    for (const Influence& influence : kept)
        sum += influence.weight;
    for (Influence& influence : kept)
        influence.weight = float(influence.weight / sum);
    std::ranges::sort(kept, {}, &Influence::bone);
}

LimitedInfluences limit(const Mesh& mesh, std::size_t most, const JobControl& job)
{
    LimitedInfluences limited;
    for (std::uint32_t vertex = 0; mesh.influencesPerVertex > 0 && vertex < mesh.positions.size(); ++vertex) {
        const std::size_t count = influencesOf(mesh, vertex).size();
        limited.width = std::max(limited.width, std::min(count, most));
        if (count > most)
            limited.changed.push_back(vertex);
    }
    limited.influences.resize(mesh.positions.size() * limited.width);
    parallelForEach(limited.width > 0 ? mesh.positions.size() : 0, job, [&](std::size_t vertex) {
        const std::span<const Influence> all = influencesOf(mesh, vertex);
        const std::span<Influence> kept = std::span(limited.influences).subspan(vertex * limited.width, limited.width);
        if (all.size() > most)
            keepLargest(all, kept);
        else
            std::fill(std::ranges::copy(all, kept.begin()).out, kept.end(), Influence{0, 0});
    });
    return limited;
}

double largestShift(const Mesh& mesh, const LimitedInfluences& limited, const Deformation& deformation,
                    const JobControl& job)
{
    std::vector<std::pair<std::span<const glm::vec3>, float>> morphs;
    for (std::size_t target = 0; target < std::min(mesh.morphTargets.size(), deformation.morphWeights.size());
         ++target) {
        const Attribute* deltas = mesh.morphTargets[target].find(attribute::position);
        if (deltas && deformation.morphWeights[target] != 0)
            morphs.emplace_back(viewAs<glm::vec3>(deltas), deformation.morphWeights[target]);
    }
    constexpr std::size_t grain = 8192;
    std::vector<double> largest(pieceCount(limited.changed.size(), grain) + 1);
    parallelFor(limited.changed.size(), grain, job, [&](std::size_t begin, std::size_t end) {
        double squared = 0;
        for (const std::size_t vertex : std::span(limited.changed).subspan(begin, end - begin)) {
            glm::dvec4 position(mesh.positions[vertex], 1);
            for (const auto& [deltas, weight] : morphs)
                position += glm::dvec4(deltas[vertex] * weight, 0);
            glm::dvec3 shift(0);
            const Influence* kept = &limited.influences[vertex * limited.width];
            const Influence* const keptEnd = kept + limited.width;
            for (const Influence& influence : influencesOf(mesh, vertex)) {
                const double now = kept != keptEnd && kept->bone == influence.bone ? (kept++)->weight : 0;
                shift += glm::dvec3(deformation.bones[influence.bone] * position) * (now - influence.weight);
            }
            squared = std::max(squared, glm::dot(shift, shift));
        }
        largest[begin / grain] = squared;
    });
    return std::sqrt(std::ranges::max(largest));
}

double poseError(const Model& model, const std::vector<std::vector<LimitedInfluences>>& limited, const JobControl& job)
{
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
            const auto& primitives = model.shapes[placement.shape].primitives;
            for (std::size_t k = 0; k < primitives.size() && !deformation.bones.empty(); ++k)
                largest = std::max(largest, largestShift(primitives[k].mesh, limited[placement.shape][k], deformation,
                                                         withoutProgress(job)));
        }
    }
    return largest;
}

} // namespace

InfluenceReport limitInfluences(Model& model, std::size_t most, const JobControl& job)
{
    if (most == 0)
        throw OptionError("A vertex needs at least one influence.");
    validate(model, Validation::Geometry);
    InfluenceReport report;
    std::vector<std::vector<LimitedInfluences>> limited;
    for (const Shape& shape : model.shapes) {
        limited.emplace_back();
        for (const Primitive& primitive : shape.primitives) {
            const LimitedInfluences& added =
                limited.back().emplace_back(limit(primitive.mesh, most, withoutProgress(job)));
            report.maxInfluences = std::max(report.maxInfluences, added.width);
            report.changedVertices += added.changed.size();
        }
    }
    if (report.changedVertices > 0)
        report.poseError = poseError(model, limited, job);
    for (std::size_t shape = 0; shape < limited.size(); ++shape) {
        for (std::size_t k = 0; k < limited[shape].size(); ++k) {
            Mesh& mesh = model.shapes[shape].primitives[k].mesh;
            mesh.influences = std::move(limited[shape][k].influences);
            mesh.influencesPerVertex = limited[shape][k].width;
        }
    }
    return report;
}

} // namespace tessera
