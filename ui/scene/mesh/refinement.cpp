#include "scene/mesh/refinement.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "formats/smd/skeleton.h"
#include "skin/pose.h"
#include "subdivide/forecast.h"

#include <fmt/format.h>

namespace tessera::ui {

FileFormat Refinement::usualFormat() const
{
    return formatOf(input->path) == FileFormat::Smd ? FileFormat::Smd : FileFormat::Glb;
}

std::size_t Refinement::influenceLimit(FileFormat format) const
{
    return maxInfluences ? std::size_t(*maxInfluences) : defaultInfluenceLimit(input->model, format, engine);
}

Model Refinement::timedInput() const
{
    Model model = input->model;
    smd::setFrameRate(model, fps);
    return model;
}

void Refinement::requireRoomIn(const std::filesystem::path& path) const
{
    const Model& model = input->model;
    if (requireOutputFormat(path) <= FileFormat::Gltf) {

        const Forecast coming = forecast(model, options);
        if (coming.triangles <= double(options.maxTriangles))
            requireRoomFor(coming.leastFileBytes, path);
    } else if (!options.maxEdge) {
        double placed = 0;
        for (const Placement& placement : placements(model)) {
            for (const Primitive& primitive : model.shapes[placement.shape].primitives)
                placed += double(primitive.mesh.triangles.size());
        }
        requireTriangles(std::ldexp(placed, 2 * std::min(options.level, 100)), options.maxTriangles,
                         "Writing every instance");
    }
}

Refined Refinement::run(FileFormat format, const std::optional<OcclusionOptions>& occlusion,
                        const JobControl& job) const
{
    const double share = occlusion ? 0.1 : 1;
    Refined refined{subdivide(input->model, options, subJob(job, 0, 0.7 * share))};
    smd::setFrameRate(refined.model, fps);
    const bool holdsSkins = format <= FileFormat::Gltf || format == FileFormat::Smd;
    const std::size_t limit = holdsSkins || maxInfluences || engine ? influenceLimit(format) : SIZE_MAX;
    refined.influences = limitInfluences(refined.model, limit, subJob(job, 0.7 * share, share));
    if (const std::uint64_t changed = refined.influences.changedVertices; changed > 0) {
        refined.warnings.push_back(
            fmt::format("{} {} more influences than the limit of {}; the smallest are dropped, which moves the model "
                        "by at most {:.3g}. --max-influences raises the limit.",
                        groupDigits(double(changed)), changed == 1 ? "vertex has" : "vertices have", limit,
                        refined.influences.poseError));
    }
    // The SMD writer does this itself.
    if (const MeshCounts counts = countMeshes(refined.model); engine && format != FileFormat::Smd) {
        for (const std::string& passed :
             passedLimits(*engine, {double(counts.triangles), double(counts.vertices), input->joints.size(),
                                    refined.influences.maxInfluences}))
            refined.warnings.push_back(passed + ".");
    }
    if (occlusion && (format == FileFormat::Smd || format == FileFormat::Stl))
        refined.warnings.push_back(fmt::format("{} cannot hold vertex colours, so no ambient occlusion is baked.",
                                               format == FileFormat::Smd ? "SMD" : "STL"));
    else if (occlusion)
        bakeOcclusion(refined.model, *occlusion, subJob(job, share, 1));
    std::vector<int> placed(refined.model.shapes.size());
    for (const Placement& placement : placements(refined.model)) {
        if (occlusion && ++placed[placement.shape] == 2)
            refined.warnings.push_back(fmt::format("the mesh '{}' is placed several times and has one set of colours, "
                                                   "so it gets the mean of their occlusion.",
                                                   refined.model.shapes[placement.shape].name));
    }
    return refined;
}

WriteOptions Refinement::complete(WriteOptions writing) const
{
    writing.fps = fps;
    writing.engine = engine;
    return writing;
}

} // namespace tessera::ui
