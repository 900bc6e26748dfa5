#include "base/parallel.h"
#include "base/text.h"
#include "formats/fbx/clips.h"
#include "formats/fbx/format.h"
#include "model/validation.h"

namespace tessera::fbx {
namespace {

void warnOfLostObjects(Document& document)
{
    struct Loss {
        std::string_view kind;
        std::string_view subclass;
        const char* what;
    };
    constexpr Loss losses[] = {{"Geometry", "NurbsSurface", "NURBS surfaces"},
                               {"Geometry", "Nurbs", "NURBS surfaces"},
                               {"Geometry", "Patch", "patches"},
                               {"Geometry", "NurbsCurve", "curves"},
                               {"Geometry", "Line", "curves"},
                               {"Constraint", "", "constraints"},
                               {"Deformer", "VertexCacheDeformer", "vertex caches"},
                               {"NodeAttribute", "Camera", "cameras"},
                               {"NodeAttribute", "Light", "lights"}};
    std::set<std::string> lost;
    for (const Object& object : document.objects) {
        for (const Loss& loss : losses) {
            if (object.is(loss.kind, loss.subclass))
                lost.insert(loss.what);
        }
    }
    if (!lost.empty())
        document.input.warn(fmt::format("these are not read from FBX: {}.", listNames({lost.begin(), lost.end()})));
}

void warnOfLostCurves(Document& document, const std::deque<Take>& takes)
{
    std::set<std::string> lost;
    for (const Take& take : takes) {
        for (const auto& [place, track] : take.tracks()) {
            std::vector<const Curve*> moving;
            track.addMovingCurves(moving);
            if (!moving.empty() && (place.first->is("Material") || place.first->is("Texture")))
                lost.insert("materials");
            if (!moving.empty() && track.property == "Visibility")
                lost.insert("visibility");
        }
    }
    if (!lost.empty())
        document.input.warn(
            fmt::format("the animation of these is left out: {}.", listNames({lost.begin(), lost.end()})));
}

void warnOfDualQuaternions(Input& input, std::span<const MeshNode> meshes)
{
    for (const MeshNode& mesh : meshes) {
        if (!mesh.skinning || mesh.skinning->dualQuaternionShares.empty())
            continue;
        const double distance = dualQuaternionDistance(input.result.model, mesh.node, *mesh.skinning, input.job);
        if (distance > 0)
            input.warn(
                fmt::format("{} is skinned with dual quaternions. With linear skinning, which takes their place, it "
                            "is up to {:.2g} m off.",
                            excerpt(mesh.source->object->name), distance));
    }
}

} // namespace
} // namespace tessera::fbx

void tessera::formats::readFbx(Input& input)
{
    using namespace fbx;
    Document document(input);
    std::deque<Take> takes;
    for (const Object& object : document.objects) {
        if (object.is("AnimationStack"))
            takes.emplace_back(document, object);
    }
    const Hierarchy hierarchy(document, takes);
    const std::vector<MeshNode> meshes = readShapes(document, hierarchy);
    bakeClips(document, hierarchy, meshes, takes);
    // Numbers that are each finite may still overflow together.
    try {
        validate(input.result.model, Validation::Conventions);
    } catch (const OptionError& error) {
        input.fail("", fmt::format("its numbers are too large to use. {}", error.what()));
    }
    warnOfLostObjects(document);
    warnOfLostCurves(document, takes);
    warnOfDualQuaternions(input, meshes);
}
