#include "scene/mesh/preview.h"

#include <tessera/inspect.h>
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

} // namespace

PreviewRef makePreview(const RefineRequest& request, const JobControl& job)
{
    assert(!request.options.occlusion || !request.options.bakes);
    RefineOptions options = request.options;
    options.addsNormals = true;
    Preview preview{request, refine(request.input->model, options, job)};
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

CageOverlay makeCageOverlay(const RefineRequest& request, const JobControl& job)
{
    CageOverlay overlay;
    const RefineResult cage = refine(request.input->model, request.options, job);
    for (const Shape& shape : cage.model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            const Polygons polygons = polygonsOf(primitive.mesh);
            std::vector<glm::uvec2> edges;
            for (std::size_t face = 0; face < polygons.size(); ++face) {
                const std::span<const std::uint32_t> corners = polygons[face];
                for (std::size_t k = 0; k < corners.size(); ++k)
                    edges.emplace_back(corners[k], corners[(k + 1) % corners.size()]);
            }
            overlay.push_back(linesOf(primitive.mesh, edges));
        }
    }
    return overlay;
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
