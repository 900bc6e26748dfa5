#include "subdivide/limit_influences.h"

#include "base/parallel.h"
#include "mesh/vertices.h"
#include "model/validation.h"
#include "subdivide/pose_error.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {
namespace {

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

std::size_t countKept(std::span<const Influence> influences, std::size_t most, float least)
{
    const auto isHeavy = [&](const Influence& influence) { return influence.weight >= least; };
    const auto heavy = std::size_t(std::ranges::count_if(influences, isHeavy));
    return std::min(std::clamp<std::size_t>(heavy, 1, most), influences.size());
}

LimitedInfluences limit(const Mesh& mesh, std::size_t most, float least, const JobControl& job)
{
    LimitedInfluences limited;
    for (std::uint32_t vertex = 0; mesh.influencesPerVertex > 0 && vertex < mesh.positions.size(); ++vertex) {
        const std::span<const Influence> all = influencesOf(mesh, vertex);
        const std::size_t count = countKept(all, most, least);
        limited.width = std::max(limited.width, count);
        if (count < all.size())
            limited.changed.push_back(vertex);
    }
    limited.influences.resize(mesh.positions.size() * limited.width);
    parallelForEach(limited.width > 0 ? mesh.positions.size() : 0, job, [&](std::size_t vertex) {
        const std::span<const Influence> all = influencesOf(mesh, vertex);
        const std::span<Influence> kept = std::span(limited.influences).subspan(vertex * limited.width, limited.width);
        const std::size_t count = countKept(all, most, least);
        if (count < all.size())
            keepLargest(all, kept.first(count));
        else
            std::ranges::copy(all, kept.begin());
        std::ranges::fill(kept.subspan(count), Influence{0, 0});
    });
    return limited;
}

} // namespace

InfluenceReport limitInfluences(Model& model, std::size_t most, const JobControl& job)
{
    return limitInfluences(model, most, 0, job);
}

InfluenceReport limitInfluences(Model& model, std::size_t most, float least, const JobControl& job)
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
                limited.back().emplace_back(limit(primitive.mesh, most, least, withoutProgress(job)));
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
