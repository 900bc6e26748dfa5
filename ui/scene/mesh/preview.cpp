#include "scene/mesh/preview.h"

#include "base/parallel.h"
#include "scene/mesh/sample/sample_model.h"
#include "scene/model_file.h"

#include <tessera/image_codec.h>
#include <tessera/inspect.h>

#include <cassert>

namespace tessera::ui {
namespace {

/// Each line is the first side of a triangle. Null for none.
std::shared_ptr<const Mesh> linesOf(const Mesh& mesh, std::span<const glm::uvec2> edges)
{
    Buffer<glm::uvec3> lines;
    for (const glm::uvec2& edge : edges)
        lines.push_back({edge, edge.y});
    return lines.empty() ? nullptr : std::make_shared<const Mesh>(movingPartOf(mesh, lines));
}

} // namespace

Mesh movingPartOf(const Mesh& mesh, std::span<const glm::uvec3> triangles)
{
    Mesh result = extractTriangles(mesh, triangles);
    result.attributes.clear();
    return result;
}

PreviewRef makePreview(const RefineRequest& request, const JobControl& job)
{
    assert(request.options.mapSize || !request.options.occlusion || !request.options.bakes);
    RefineOptions options = request.options;
    options.addsNormals = true;
    return previewOf(request, refine(modelToRefine(request), options, job), nullptr, job);
}

const Model& modelToRefine(const RefineRequest& request)
{
    const bool needsFiles = request.options.mapSize && request.input == sampleModel();
    return (needsFiles ? encodedSampleModel() : request.input)->model;
}

PreviewRef previewOf(const RefineRequest& request, RefineResult refined, const PreviewRef& alike, const JobControl& job)
{
    Preview preview{request, std::move(refined)};
    preview.summary = summarize(preview.refined.model);
    preview.firstOfShape = {0};
    for (const Shape& shape : preview.refined.model.shapes)
        preview.firstOfShape.push_back(preview.firstOfShape.back() + shape.primitives.size());
    const Model& model = preview.refined.model;
    if (alike && alike->maps.size() == model.materials.size()) {
        preview.maps = alike->maps;
        preview.tracedOcclusion = alike->tracedOcclusion;
        return std::make_shared<const Preview>(std::move(preview));
    }
    Diagnostics saidOnOpening;
    preview.maps = request.options.mapSize ? decodeMaps(model, request.input->path, withoutProgress(job), saidOnOpening)
                                           : request.input->maps;
    preview.maps.resize(model.materials.size());
    for (const Material& material : model.materials) {
        const SharedImageFile& file = material.bakedOcclusionMap.image;
        preview.tracedOcclusion.push_back(file ? asTexture(decodeImage(*file, Decoding::Texture).image, {}, true)
                                               : nullptr);
    }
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

} // namespace tessera::ui
