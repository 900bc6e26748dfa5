#include "subdivide/skinning/limit_influences.h"

#include "base/buffers.h"
#include "base/parallel.h"
#include "mesh/influences.h"
#include "mesh/vertices.h"
#include "model/validation.h"
#include "subdivide/skinning/pose_error.h"

#include <tessera/error.h>

#include <algorithm>
#include <cassert>

namespace tessera {
namespace {

/// Both are in order of bone.
void keepLargest(std::span<const Influence> influences, std::span<Influence> kept)
{
    double sum = 0;
    auto out = kept.begin();
    for (std::size_t index = 0; index < influences.size(); ++index) {
        if (rankByWeight(influences, index) < kept.size()) {
            *out++ = influences[index];
            sum += influences[index].weight;
        }
    }
    for (Influence& influence : kept)
        influence.weight = float(influence.weight / sum);
}

std::size_t countKept(std::span<const Influence> influences, std::size_t most, float least)
{
    if (least <= 0)
        return std::min(most, influences.size());
    const auto isHeavy = [&](const Influence& influence) { return influence.weight >= least; };
    const auto heavy = std::size_t(std::ranges::count_if(influences, isHeavy));
    return std::min(std::clamp<std::size_t>(heavy, 1, most), influences.size());
}

/// All but the influences themselves.
LimitedInfluences survey(const Mesh& mesh, std::size_t most, float least, const JobControl& job)
{
    if (mesh.influencesPerVertex <= most && (least <= 0 || mesh.influencesPerVertex <= 1))
        return {.width = mostInfluences(mesh)};
    constexpr std::size_t grain = 65536;
    const std::size_t vertices = mesh.positions.size();
    std::vector<LimitedInfluences> pieces(chunkCount(vertices, grain));
    parallelFor(vertices, grain, job, [&](std::size_t begin, std::size_t end) {
        LimitedInfluences piece;
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const std::span<const Influence> all = influencesOf(mesh, vertex);
            const std::size_t count = countKept(all, most, least);
            piece.width = std::max(piece.width, count);
            if (count < all.size())
                piece.changed.push_back(std::uint32_t(vertex));
        }
        pieces[begin / grain] = std::move(piece);
    });
    LimitedInfluences whole;
    for (const LimitedInfluences& piece : pieces) {
        whole.width = std::max(whole.width, piece.width);
        append(whole.changed, piece.changed);
    }
    return whole;
}

bool changesNothing(const LimitedInfluences& limited, const Mesh& mesh)
{
    return limited.changed.empty() && limited.width == mesh.influencesPerVertex;
}

LimitedInfluences limit(const Mesh& mesh, std::size_t most, float least, const JobControl& job)
{
    LimitedInfluences limited = survey(mesh, most, least, job);
    if (changesNothing(limited, mesh))
        return limited;
    limited.influences.resize(mesh.positions.size() * limited.width);
    parallelForEach(limited.width > 0 ? mesh.positions.size() : 0, job, [&](std::size_t vertex) {
        const std::span<const Influence> all = influencesOf(mesh, vertex);
        const std::span<Influence> kept = std::span(limited.influences).subspan(vertex * limited.width, limited.width);
        const std::size_t count = countKept(all, most, least);
        for (std::size_t place = 0; place < kept.size(); ++place)
            kept[place] = place < count ? all[place] : Influence{0, 0};
        if (count < all.size())
            keepLargest(all, kept.first(count));
    });
    return limited;
}

} // namespace

InfluenceReport limitInfluences(Model& model, std::size_t most, const JobControl& job)
{
    if (most == 0)
        throw OptionError("A vertex needs at least one influence.");
    validate(model, Validation::Geometry);
    return limitInfluencesOfValid(model, most, 0, job);
}

InfluenceReport subdivision::limitInfluencesOfValid(Model& model, std::size_t most, float least, const JobControl& job)
{
    assert(most > 0);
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
            if (changesNothing(limited[shape][k], mesh))
                continue;
            mesh.influences = std::move(limited[shape][k].influences);
            mesh.influencesPerVertex = limited[shape][k].width;
        }
    }
    return report;
}

} // namespace tessera
