#include "subdivide/quads/averaged_vertices.h"

#include "base/parallel.h"

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

using Parents = std::span<const Net::Index>;

/// Calls visit(vertex, parents) for each vertex of the next level, from any thread.
template <class Visit>
void forEachChild(const Net& net, const JobControl& job, const Visit& visit)
{
    parallelForEach(net.pointCount(), job, [&](std::size_t vertex) {
        if (vertex < net.vertices)
            return visit(vertex, std::array{Net::Index(vertex)});
        if (vertex < net.facePoint(0))
            return visit(vertex, net.endsOf(vertex - net.vertices));
        visit(vertex, net.cornersOf(vertex - net.facePoint(0)));
    });
}

Attribute averageAttribute(const Attribute& coarse, const Net& net, const JobControl& job)
{
    const std::size_t width = coarse.components;
    Attribute fine{coarse.name, width, Buffer<float>(net.pointCount() * width), coarse.isDiscrete};
    const auto valuesOf = [&](Net::Index vertex) { return std::span(coarse.values).subspan(vertex * width, width); };
    const bool hasHandedness = coarse.name == attribute::tangent && width == 4;
    forEachChild(net, job, [&](std::size_t vertex, Parents parents) {
        float* out = &fine.values[vertex * width];
        // All the corners are equally near, and the lowest id is the same from both sides of an edge.
        if (coarse.isDiscrete) {
            std::ranges::copy(valuesOf(std::ranges::min(parents, std::ranges::lexicographical_compare, valuesOf)), out);
            return;
        }
        for (std::size_t k = 0; k < width; ++k) {
            double sum = 0;
            for (const Net::Index parent : parents)
                sum += coarse.values[parent * width + k];
            out[k] = float(sum / double(parents.size()));
        }
        if (hasHandedness)
            out[3] = out[3] < 0 ? -1 : 1;
    });
    return fine;
}

/// In order of bone. Valid until this thread's next call.
std::span<const Influence> meanInfluences(const Mesh& mesh, Parents parents)
{
    thread_local std::vector<Influence> storage;
    std::vector<Influence>& merged = storage;
    merged.clear();
    for (const Net::Index parent : parents) {
        for (const Influence& influence :
             std::span(mesh.influences).subspan(parent * mesh.influencesPerVertex, mesh.influencesPerVertex)) {
            if (influence.weight == 0)
                continue;
            auto place = std::ranges::lower_bound(merged, influence.bone, {}, &Influence::bone);
            if (place == merged.end() || place->bone != influence.bone)
                place = merged.insert(place, {influence.bone, 0});
            place->weight += influence.weight / float(parents.size());
        }
    }
    return merged;
}

void averageInfluences(const Mesh& coarse, const Net& net, Mesh& fine, const JobControl& job)
{
    std::size_t width = coarse.influencesPerVertex;
    for (std::size_t face = 0; face < net.faceCount(); ++face)
        width = std::max(width, meanInfluences(coarse, net.cornersOf(face)).size());
    fine.influencesPerVertex = width;
    fine.influences.resize(net.pointCount() * width);
    forEachChild(net, job, [&](std::size_t vertex, Parents parents) {
        Influence* out = &fine.influences[vertex * width];
        std::fill(std::ranges::copy(meanInfluences(coarse, parents), out).out, out + width, Influence{0, 0});
    });
}

} // namespace

Mesh averageVertices(const Mesh& coarse, const Net& net, const JobControl& job)
{
    Mesh fine;
    const auto average = [&](const Attribute& attribute) { return averageAttribute(attribute, net, job); };
    std::ranges::transform(coarse.attributes, std::back_inserter(fine.attributes), average);
    for (const MorphTarget& target : coarse.morphTargets)
        std::ranges::transform(
            target.deltas, std::back_inserter(fine.morphTargets.emplace_back(MorphTarget{.name = target.name}).deltas),
            average);
    if (coarse.influencesPerVertex > 0)
        averageInfluences(coarse, net, fine, job);
    return fine;
}

} // namespace tessera::inline subdivision
