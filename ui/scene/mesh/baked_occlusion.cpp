#include "scene/mesh/baked_occlusion.h"

#include "base/parallel.h"

#include <tessera/pose.h>

#include <algorithm>

namespace tessera::ui {
namespace {

using OpenBytes = Buffer<std::uint8_t>;

void appendAsBytes(std::span<const float> open, OpenBytes& bytes)
{
    for (const float value : open)
        bytes.push_back(std::uint8_t(std::lround(value * 255)));
}

std::shared_ptr<const OpenBytes> sharedUnlessEmpty(OpenBytes bytes)
{
    return bytes.empty() ? nullptr : std::make_shared<const OpenBytes>(std::move(bytes));
}

ImageRef asPicture(const Occlusion::Map& baked)
{
    const auto grey = [](std::uint8_t open) { return glm::u8vec4(glm::u8vec3(open), 255); };
    return asTexture(transformImage<glm::u8vec4>(baked.open, grey), {}, true);
}

std::vector<SkinnedItem::Occlusion> showStill(const Model& model, const Occlusion& occlusion)
{
    std::vector<ImageRef> images;
    std::ranges::transform(occlusion.images, std::back_inserter(images), asPicture);
    std::vector<SkinnedItem::Occlusion> shown;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            const Occlusion::OfPrimitive& baked = occlusion.primitives[shown.size()];
            OpenBytes bytes;
            appendAsBytes(baked.open, bytes);
            shown.push_back({sharedUnlessEmpty(std::move(bytes))});
            if (baked.image < 0)
                continue;
            shown.back().image = images[baked.image];
            shown.back().mapping = occlusion.images[baked.image].mappingFor(
                primitive.material < 0 ? Material() : model.materials[primitive.material]);
        }
    }
    return shown;
}

BakedOcclusion bakeEveryFrame(const BakeRequest& request, const JobControl& job)
{
    const Model& model = request.preview->refined.model;
    const double seconds = duration(model.clips[request.options.clip]);
    // A long clip on a fine mesh gets fewer frames, so that they stay within 256 MiB.
    const double affordable = std::max(2.0, double(256 << 20) / double(request.preview->summary.vertices + 1));
    const double frames =
        std::floor(std::min({std::round(seconds * *request.preview->request.options.fps) + 1, affordable, 1000.0}));
    BakedOcclusion result{request, std::size_t(frames)};

    std::vector<OpenBytes> bytes(request.preview->firstOfShape.back());
    for (std::size_t frame = 0; frame < result.frames; ++frame) {
        OcclusionOptions options = request.options;
        options.seconds = seconds * double(frame) / std::max(frames - 1, 1.0);
        Occlusion occlusion =
            traceOcclusion(model, options, subJob(job, double(frame) / frames, double(frame + 1) / frames));
        for (std::size_t primitive = 0; primitive < bytes.size(); ++primitive) {
            bytes[primitive].reserve(result.frames * occlusion.primitives[primitive].open.size());
            appendAsBytes(occlusion.primitives[primitive].open, bytes[primitive]);
        }
        result.warnings = std::move(occlusion.warnings);
    }
    for (OpenBytes& ofPrimitive : bytes)
        result.ofPrimitives.push_back({sharedUnlessEmpty(std::move(ofPrimitive))});
    return result;
}

} // namespace

BakeRequest nextPass(const BakeRequest& wanted, const BakeRequest& shown)
{
    constexpr int growth = 4;
    constexpr int fewestRays = 8;
    BakeRequest pass = wanted;
    pass.options.rays = shown.options.rays;
    const int rays =
        pass == shown ? growth * shown.options.rays : std::max(wanted.options.rays / (growth * growth), fewestRays);
    pass.options.rays = 2 * rays > wanted.options.rays ? wanted.options.rays : rays;
    return pass;
}

BakedOcclusion bake(const BakeRequest& request, const JobControl& job)
{
    if (request.everyFrame)
        return bakeEveryFrame(request, job);
    const Model& model = request.preview->refined.model;
    Occlusion occlusion = traceOcclusion(model, request.options, job);
    BakedOcclusion result{request, 1, showStill(model, occlusion), std::nullopt, occlusion.warnings};
    if (occlusion.motionError)
        result.inMotion = std::move(occlusion);
    return result;
}

std::vector<SkinnedItem::Occlusion> BakedOcclusion::at(int clip, double seconds) const
{
    const Model& model = request.preview->refined.model;
    std::vector<SkinnedItem::Occlusion> shown = ofPrimitives;
    if (inMotion) {
        const std::vector<Buffer<float>> open = occlusionAt(model, *inMotion, clip, seconds);
        for (std::size_t primitive = 0; primitive < shown.size(); ++primitive) {
            OpenBytes bytes;
            appendAsBytes(open[primitive], bytes);
            shown[primitive].frames = sharedUnlessEmpty(std::move(bytes));
        }
    }
    const double length = clip < 0 ? 0 : duration(model.clips[clip]);
    for (SkinnedItem::Occlusion& ofPrimitive : shown)
        ofPrimitive.frame = length > 0 ? std::clamp(seconds / length, 0.0, 1.0) * double(frames - 1) : 0;
    return shown;
}

} // namespace tessera::ui
