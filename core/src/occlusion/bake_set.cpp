#include "occlusion/bake_set.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/grouping.h"
#include "model/animation.h"
#include "model/deformation.h"

#include <tessera/error.h>
#include <tessera/inspect.h>

#include <algorithm>
#include <map>

namespace tessera::inline occlusion {

BakeSet::BakeSet(const Model& baked, const OcclusionOptions& chosen, const JobControl& job)
    : model(baked), options(chosen), opacities(baked, job), device(job.threads), firstOfShape{0}
{
    for (const Shape& shape : model.shapes)
        firstOfShape.push_back(firstOfShape.back() + shape.primitives.size());
    std::vector<bool> takesPart(firstOfShape.back());
    const std::vector<Part> parts = listParts(model);
    const std::vector<bool> isChosen = chooseParts(model, {}, options.ignore);
    for (std::size_t part = 0; part < parts.size(); ++part)
        takesPart[firstOfShape[parts[part].shape] + parts[part].primitive] = isChosen[part];

    for (const Placement& placement : shownPlacements(model)) {
        std::size_t number = firstOfShape[placement.shape];
        for (const Primitive& primitive : model.shapes[placement.shape].primitives) {
            if (!takesPart[number++])
                continue;
            const Mesh& mesh = primitive.mesh;
            if (vertexCount + mesh.positions.size() > INT32_MAX ||
                triangleCount + mesh.triangles.size() > INT32_MAX / 2)
                throw LimitError("Occlusion can be baked for at most a billion placed triangles. Ask for less.");
            members.push_back({placement, &primitive, number - 1, vertexCount, triangleCount});
            vertexCount += std::uint32_t(mesh.positions.size());
            triangleCount += std::uint32_t(mesh.triangles.size());
        }
    }
    if (options.scope == OcclusionScope::Part)
        giveEachPartAScope();
}

/// A body that has several materials is several parts, which share the vertices along their borders.
void BakeSet::giveEachPartAScope()
{
    Buffer<glm::vec3> positions;
    Buffer<std::uint32_t> owners;
    for (std::uint32_t member = 0; member < members.size(); ++member) {
        for (const glm::vec3& position : members[member].primitive->mesh.positions) {
            positions.push_back(position);
            owners.push_back(member);
        }
    }
    const auto placeOf = [&](std::size_t vertex) {
        const Placement& placement = members[owners[vertex]].placement;
        return mixHash(mixHash(placement.shape, std::uint32_t(placement.node)), std::uint32_t(placement.instance));
    };
    const Groups alike = groupEqual(
        positions.size(), [&](std::size_t vertex) { return mixHash(hashOf(positions[vertex]), placeOf(vertex)); },
        [&](std::size_t a, std::size_t b) { return positions[a] == positions[b] && placeOf(a) == placeOf(b); });
    DisjointSets joined(members.size());
    for (std::size_t vertex = 0; vertex < owners.size(); ++vertex)
        joined.join(owners[vertex], owners[alike.first[alike.groupOf[vertex]]]);
    std::map<std::uint32_t, std::uint32_t> scopes;
    for (std::size_t member = 0; member < members.size(); ++member)
        members[member].scope = scopes.emplace(joined.leader(member), scopes.size()).first->second;
    scopeCount = std::uint32_t(scopes.size());
}

const BakeSet::Member& BakeSet::memberOf(std::uint32_t triangle) const
{
    return *(std::ranges::upper_bound(members, triangle, {}, &Member::firstTriangle) - 1);
}

std::vector<Buffer<float>> BakeSet::meanOfMembers(std::span<const float> values) const
{
    std::vector<Buffer<float>> means(firstOfShape.back());
    std::vector<int> seen(means.size());
    for (const Member& member : members) {
        Buffer<float>& mean = means[member.number];
        if (++seen[member.number] == 1)
            mean = Buffer<float>(member.primitive->mesh.positions.size(), 0);
        const float share = 1 / float(seen[member.number]);
        for (std::size_t vertex = 0; vertex < mean.size(); ++vertex)
            mean[vertex] = std::lerp(mean[vertex], values[member.firstVertex + vertex], share);
    }
    return means;
}

std::optional<double> BakeSet::groundIn(int clip, const JobControl& job) const
{
    if (!options.ground || clip < 0)
        return std::nullopt;
    constexpr std::size_t moments = 16;
    std::vector<double> lowest(moments, HUGE_VAL);
    const auto findLowest = [&](std::size_t moment) {
        const Pose pose =
            samplePose(model, &model.clips[clip], duration(model.clips[clip]) * double(moment) / (moments - 1));
        for (const Member& member : members) {
            const Mesh mesh = deformed(member.primitive->mesh, deformationOf(model, member.placement, pose));
            for (const glm::vec3& position : mesh.positions)
                lowest[moment] = std::min<double>(lowest[moment], position.y);
        }
    };
    parallelForEach(moments, withoutProgress(job), findLowest, 1);
    return std::ranges::min(lowest);
}

} // namespace tessera::inline occlusion
