#include "scene/mesh/preview.h"

#include "base/parallel.h"
#include "mesh/mesh_groups.h"
#include "mesh/normals.h"
#include "occlusion/open_fractions.h"
#include "skin/pose.h"

#include <cfloat>
#include <utility>

namespace tessera::ui {
namespace {

/// Only what moves the vertices.
std::shared_ptr<const Mesh> linesOf(const Mesh& mesh, std::span<const glm::uvec3> lines)
{
    if (lines.empty())
        return nullptr;
    Mesh result = extractTriangles(mesh, lines);
    result.attributes.clear();
    return std::make_shared<const Mesh>(std::move(result));
}

/// Enough vertices to bound a mesh by.
Mesh thinned(const Mesh& mesh)
{
    Buffer<std::uint32_t> kept;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); vertex += 1 + mesh.positions.size() / 5000)
        kept.push_back(std::uint32_t(vertex));
    Mesh result = gatherVertices(mesh, kept);
    result.attributes.clear();
    return result;
}

} // namespace

PreviewRef makePreview(const Refinement& refinement, const JobControl& job)
{
    // Normals are guessed first, as those of the finer mesh would show the old triangles.
    Refinement shaded = refinement;
    if (lacksNormals(refinement.input->model)) {
        auto copy = std::make_shared<LoadedModel>(*refinement.input);
        addGuessedNormals(copy->model);
        shaded.input = copy;
    }
    Preview preview{refinement, shaded.run(refinement.usualFormat(), std::nullopt, job)};
    std::size_t primitives = 0;
    for (const Shape& shape : preview.refined.model.shapes)
        preview.firstOfShape.push_back(std::exchange(primitives, primitives + shape.primitives.size()));
    preview.firstOfShape.push_back(primitives);
    return std::make_shared<const Preview>(std::move(preview));
}

EdgeOverlay makeEdgeOverlay(const PreviewRef& preview, const JobControl& job)
{
    EdgeOverlay faults;
    faults.lines.resize(preview->firstOfShape.back());
    for (const MeshGroup& group : findMeshGroups(preview->refined.model)) {
        checkpoint(job, 0);
        const WeldedSurface surface(group.meshes);
        for (std::size_t member = 0; member < group.meshes.size(); ++member) {
            const Mesh& mesh = *group.meshes[member];
            std::array<Buffer<glm::uvec3>, 2> lines;
            for (std::size_t side = 0; side < 3 * mesh.triangles.size(); ++side) {
                const std::size_t welded = 3 * surface.firstFace[member] + side;
                const EdgeUse& use = surface.uses[surface.edges.groupOf[welded]];
                if (use.count != 0 && use.count != 2 && use.sides[0] == welded)
                    lines[use.count > 2].push_back(
                        {startOf(mesh.triangles, side), glm::uvec2(endOf(mesh.triangles, side))});
            }
            for (std::size_t kind = 0; kind < 2; ++kind) {
                faults
                    .lines[preview->firstOfShape[group.members[member].shape] + group.members[member].primitive][kind] =
                    linesOf(mesh, lines[kind]);
                faults.counts[kind] += lines[kind].size();
            }
        }
    }
    return faults;
}

BakedOcclusion bake(const BakeRequest& request, const JobControl& job)
{
    const Model& model = request.preview->refined.model;
    const double seconds = request.everyFrame ? duration(model.clips[request.options.clip]) : 0;
    // A long clip on a fine mesh gets fewer frames, so that they stay within 256 MiB.
    const double affordable = std::max(2.0, double(256 << 20) / double(countMeshes(model).vertices + 1));
    BakedOcclusion result{request, std::size_t(std::min({std::round(seconds * request.preview->refinement.fps) + 1,
                                                         affordable, 1000.0}))};

    std::vector<Buffer<std::uint8_t>> bytes(request.preview->firstOfShape.back());
    for (std::size_t frame = 0; frame < result.frames; ++frame) {
        OcclusionOptions options = request.options;
        if (result.frames > 1)
            options.seconds = seconds * double(frame) / double(result.frames - 1);
        const auto fractions = openFractions(
            model, options,
            subJob(job, double(frame) / double(result.frames), double(frame + 1) / double(result.frames)));
        for (std::size_t primitive = 0; primitive < bytes.size(); ++primitive) {
            bytes[primitive].reserve(result.frames * fractions[primitive].size());
            for (const float open : fractions[primitive])
                bytes[primitive].push_back(std::uint8_t(std::lround(open * 255)));
        }
    }
    for (Buffer<std::uint8_t>& ofPrimitive : bytes)
        result.open.push_back(std::make_shared<const Buffer<std::uint8_t>>(std::move(ofPrimitive)));
    return result;
}

Bounds findBounds(const Model& model, int clip)
{
    constexpr int moments = 12;
    std::vector<Pose> poses;
    for (int moment = 0; moment <= (clip < 0 ? 0 : moments); ++moment)
        poses.push_back(clip < 0 ? poseAt(model)
                                 : poseAt(model, &model.clips[clip], duration(model.clips[clip]) * moment / moments));
    std::vector<glm::dvec3> points;
    for (const Placement& placement : placements(model)) {
        for (const Primitive& primitive : model.shapes[placement.shape].primitives) {
            const Mesh few = thinned(primitive.mesh);
            for (const Pose& pose : poses) {
                const Mesh posed = deformed(few, deformationOf(model, placement, pose));
                points.insert(points.end(), posed.positions.begin(), posed.positions.end());
            }
        }
    }
    for (const int joint : points.empty() ? jointNodes(model) : std::vector<int>()) {
        for (const Pose& pose : poses)
            points.emplace_back(pose.world[joint][3]);
    }
    glm::dvec3 low(DBL_MAX);
    glm::dvec3 high(-DBL_MAX);
    for (const glm::dvec3& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    Bounds bounds{(low + high) / 2.0, 0};
    for (const glm::dvec3& point : points)
        bounds.radius = std::max(bounds.radius, glm::distance(point, bounds.centre));
    return bounds.radius > 0 && std::isfinite(bounds.radius) ? bounds : Bounds();
}

} // namespace tessera::ui
