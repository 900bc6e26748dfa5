#pragma once

#include "frame/items.h"
#include "scene/loaded_model.h"

#include <tessera/pipeline.h>

namespace tessera::ui {

/// What a preview is made from. Unless it has baked maps, its occlusion is baked apart, so that a change of that needs
/// no new mesh.
struct RefineRequest {
    ModelRef input;
    RefineOptions options;

    bool operator==(const RefineRequest&) const = default;
};

/// A refined model, ready to be drawn. Meshes without normals have been given some.
struct Preview {
    RefineRequest request;
    RefineResult refined;
    ModelSummary summary;
    /// Shape k's primitives start here in lists that have an entry for every primitive.
    std::vector<std::size_t> firstOfShape;
    /// For each material: its pictures, and any occlusion that was traced along with its maps.
    std::vector<MapImages> maps;
    std::vector<ImageRef> tracedOcclusion;
};
using PreviewRef = std::shared_ptr<const Preview>;

PreviewRef makePreview(const RefineRequest& request, const JobControl& job);

// The two halves of that.
const Model& modelToRefine(const RefineRequest& request);
/// It shares the pictures of `alike`, if that is not null.
PreviewRef previewOf(const RefineRequest& request, RefineResult refined, const PreviewRef& alike,
                     const JobControl& job);

/// For each primitive, its open and its non-manifold edges as lines; null where there are none.
struct EdgeOverlay {
    std::vector<std::array<std::shared_ptr<const Mesh>, 2>> lines;
    std::array<std::uint64_t, 2> counts{};
};

EdgeOverlay makeEdgeOverlay(const PreviewRef& preview, const JobControl& job);

/// For each primitive, the edges of its faces as lines; null where there are none.
using CageOverlay = std::vector<std::shared_ptr<const Mesh>>;

/// Of the input, as the scheme sees it.
CageOverlay makeCageOverlay(const RefineRequest& request, const JobControl& job);

/// The vertices of these triangles, with only what moves them.
Mesh movingPartOf(const Mesh& mesh, std::span<const glm::uvec3> triangles);

} // namespace tessera::ui
