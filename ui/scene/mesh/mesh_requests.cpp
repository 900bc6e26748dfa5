#include "scene/mesh/mesh_requests.h"

#include <utility>

namespace tessera::ui {
namespace {

Displacement withSlidersOf(Displacement relief, const Displacement& other)
{
    relief.height = other.height;
    relief.mid = other.mid;
    relief.tile = other.tile;
    relief.margin = other.margin;
    return relief;
}

std::optional<RefineRequest> simplifiedDraft(const RefineRequest& wanted, const PreviewRef& shown)
{
    RefineRequest draft = wanted;
    draft.options.simplification->isFast = true;
    draft.options.simplification->measuresError = false;
    // A change of the bake alone leaves the last maps on show.
    if (shown && wanted.options.mapSize && shown->request.options.simplification == wanted.options.simplification)
        return std::nullopt;
    if (tracesWithMaps(draft.options))
        draft.options.occlusion.reset();
    draft.options.mapSize.reset();
    draft.options.unwraps.reset();
    draft.options.fineModel = nullptr;
    // An error has to be measured, so it has no quick draft.
    const bool isNeeded =
        shown && shown->request != wanted && shown->request != draft && !draft.options.simplification->maxError;
    return isNeeded ? std::optional(draft) : std::nullopt;
}

} // namespace

bool tracesWithMaps(const RefineOptions& options)
{
    return options.mapSize && options.occlusion && !options.occlusion->motionTargets;
}

RefineOptions withoutBake(RefineOptions options)
{
    if (tracesWithMaps(options))
        return options;
    const std::optional<OcclusionOptions> occlusion = std::exchange(options.occlusion, std::nullopt);
    if (!occlusion || occlusion->textureSize || !(options.subdivision.budget || occlusion->maxError))
        return options;
    OcclusionOptions& steering = options.occlusion.emplace(*occlusion);
    steering.rays = 1;
    steering.strength = 1;
    if (steering.motionTargets)
        steering.motionTargets = 1;
    options.bakes = false;
    return options;
}

BakeRequest bakeFor(const PreviewRef& preview, OcclusionOptions options, const MeshSettings& settings)
{
    const bool everyFrame =
        settings.aoClip && settings.clipIndex() >= 0 && !options.motionTargets && !options.textureSize;
    options.strength = 1;
    options.maxError.reset();
    if (preview->refined.report.atlas)
        options.texCoordSet = preview->refined.report.atlasSet;
    if (everyFrame) {
        options.clip = settings.clipIndex();
        options.seconds = 0;
    }
    return {preview, std::move(options), everyFrame};
}

RefineRequest cageOf(const RefineRequest& wanted)
{
    const SubdivideOptions& options = wanted.options.subdivision;
    const bool hasPolygons = options.scheme == Scheme::CatmullClark;
    return {wanted.input,
            {.subdivision = {.scheme = hasPolygons ? options.scheme : Scheme::Linear,
                             .level = 0,
                             .creaseAngle = hasPolygons ? options.creaseAngle : std::nullopt,
                             .joinsTriangles = options.joinsTriangles},
             .maxInfluences = SIZE_MAX,
             .weld = wanted.options.weld,
             .bodies = wanted.options.bodies}};
}

RefineRequest unrefined(const RefineRequest& wanted, const MeshSettings& settings)
{
    // Its error is that to the same surface.
    RefineRequest before =
        settings.colorBy == MeshColoring::Error && !settings.simplifies() ? forErrorCurves(wanted) : cageOf(wanted);
    before.options.fps = wanted.options.fps;
    return before;
}

bool isDragged(RefineRequest from, const RefineRequest& to)
{
    if (from.options.simplification && to.options.simplification)
        return from.input == to.input && !from.options.simplification->measuresError;
    SubdivideOptions& options = from.options.subdivision;
    std::optional<OcclusionOptions>& occlusion = from.options.occlusion;
    const bool isSlow = options.budget || options.maxError || occlusion || options.displacement;
    if (occlusion && to.options.occlusion)
        occlusion->maxError = to.options.occlusion->maxError;
    if (options.displacement && to.options.subdivision.displacement)
        options.displacement = withSlidersOf(*options.displacement, *to.options.subdivision.displacement);
    options.budget = to.options.subdivision.budget;
    options.maxError = to.options.subdivision.maxError;
    return isSlow && from == to;
}

std::optional<RefineRequest> draftBefore(const RefineRequest& wanted, const PreviewRef& shown)
{
    if (wanted.options.simplification)
        return simplifiedDraft(wanted, shown);
    const std::optional<Displacement>& relief = wanted.options.subdivision.displacement;
    if (!shown || shown->request.input != wanted.input || !relief || !followsError(wanted.options) ||
        wanted.options.fitsLimits || wanted.options.mapSize)
        return std::nullopt;
    const std::optional<Displacement>& before = shown->request.options.subdivision.displacement;
    if (!before || before == relief || withSlidersOf(*before, *relief) != relief)
        return std::nullopt;
    RefineRequest draft = wanted;
    SubdivideOptions& options = draft.options.subdivision;
    draft.options.occlusion.reset();
    draft.options.choosesError = false;
    options.maxError.reset();
    options.budget.reset();
    if (options.scheme == Scheme::Linear || options.scheme == Scheme::Curved)
        options.maxEdge = wanted.input->longestSide / 40;
    else
        options.level = int(std::max(0.0, std::log2(4e4 / double(wanted.input->summary.triangles + 1)) / 2));
    const bool fits = options.maxEdge != 0.0 && options.maxTriangles >= defaultMaxTriangles;
    return fits ? std::optional(draft) : std::nullopt;
}

} // namespace tessera::ui
