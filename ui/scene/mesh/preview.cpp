#include "scene/mesh/preview.h"

#include "base/parallel.h"

#include <tessera/inspect.h>
#include <tessera/occlusion.h>
#include <tessera/pose.h>

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <utility>

namespace tessera::ui {
namespace {

/// The vertices of these triangles, with only what moves them.
Mesh movingPartOf(const Mesh& mesh, std::span<const glm::uvec3> triangles)
{
    Mesh result = extractTriangles(mesh, triangles);
    result.attributes.clear();
    return result;
}

/// Each line is the first side of a triangle. Null for none.
std::shared_ptr<const Mesh> linesOf(const Mesh& mesh, std::span<const glm::uvec2> edges)
{
    Buffer<glm::uvec3> lines;
    for (const glm::uvec2& edge : edges)
        lines.push_back({edge, edge.y});
    return lines.empty() ? nullptr : std::make_shared<const Mesh>(movingPartOf(mesh, lines));
}

/// Enough vertices to bound a mesh by.
Mesh thinned(const Mesh& mesh)
{
    Buffer<glm::uvec3> dots;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); vertex += 1 + mesh.positions.size() / 5000)
        dots.push_back(glm::uvec3(std::uint32_t(vertex)));
    return movingPartOf(mesh, dots);
}

bool lacksNormals(const Shape& shape)
{
    return std::ranges::any_of(shape.primitives, [](const Primitive& primitive) {
        return !primitive.mesh.triangles.empty() && !primitive.mesh.find(attribute::normal);
    });
}

/// Normals are guessed first, as those of the finer mesh would show the old triangles.
RefineResult refineWithNormals(const Model& model, const RefineOptions& options, const JobControl& job)
{
    if (std::ranges::none_of(model.shapes, lacksNormals))
        return refine(model, options, job);
    Model shaded = model;
    addMissingNormals(shaded);
    return refine(shaded, options, job);
}

} // namespace

PreviewRef makePreview(const RefineRequest& request, const JobControl& job)
{
    assert(!request.options.occlusion);
    Preview preview{request, refineWithNormals(request.input->model, request.options, job)};
    preview.summary = summarize(preview.refined.model);
    std::size_t primitives = 0;
    for (const Shape& shape : preview.refined.model.shapes)
        preview.firstOfShape.push_back(std::exchange(primitives, primitives + shape.primitives.size()));
    preview.firstOfShape.push_back(primitives);
    return std::make_shared<const Preview>(std::move(preview));
}

EdgeOverlay makeEdgeOverlay(const PreviewRef& preview, const JobControl& job)
{
    const Model& model = preview->refined.model;
    EdgeOverlay overlay;
    overlay.lines.resize(preview->firstOfShape.back());
    for (const EdgeFaults& faults : findEdgeFaults(model, job)) {
        const Mesh& mesh = model.shapes[faults.shape].primitives[faults.primitive].mesh;
        overlay.lines[preview->firstOfShape[faults.shape] + faults.primitive] = {linesOf(mesh, faults.open),
                                                                                 linesOf(mesh, faults.nonManifold)};
        overlay.counts[0] += faults.open.size();
        overlay.counts[1] += faults.nonManifold.size();
    }
    return overlay;
}

BakedOcclusion bake(const BakeRequest& request, const JobControl& job)
{
    const Model& model = request.preview->refined.model;
    const double seconds = request.everyFrame ? duration(model.clips[request.options.clip]) : 0;
    // A long clip on a fine mesh gets fewer frames, so that they stay within 256 MiB.
    const double affordable = std::max(2.0, double(256 << 20) / double(request.preview->summary.vertices + 1));
    BakedOcclusion result{
        request,
        std::size_t(std::min({std::round(seconds * *request.preview->request.options.fps) + 1, affordable, 1000.0}))};

    std::vector<Buffer<std::uint8_t>> bytes(request.preview->firstOfShape.back());
    for (std::size_t frame = 0; frame < result.frames; ++frame) {
        OcclusionOptions options = request.options;
        if (result.frames > 1)
            options.seconds = seconds * double(frame) / double(result.frames - 1);
        const auto fractions = computeOcclusion(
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
        poses.push_back(poseAt(model, clip, clip < 0 ? 0 : duration(model.clips[clip]) * moment / moments));
    std::vector<std::vector<Mesh>> thinnedShapes;
    for (const Shape& shape : model.shapes) {
        std::vector<Mesh>& meshes = thinnedShapes.emplace_back();
        for (const Primitive& primitive : shape.primitives)
            meshes.push_back(thinned(primitive.mesh));
    }
    std::vector<glm::dvec3> points;
    for (const Pose& pose : poses) {
        for (const PosedShape& placed : poseShapes(model, pose)) {
            for (const Mesh& few : thinnedShapes[placed.shape]) {
                const Mesh moved = deformed(few, placed.deformation);
                points.insert(points.end(), moved.positions.begin(), moved.positions.end());
            }
        }
    }
    for (const int joint : points.empty() ? summarize(model).joints : std::vector<int>()) {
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
