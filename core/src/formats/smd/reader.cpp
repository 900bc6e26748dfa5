#include "base/parallel.h"
#include "base/text.h"
#include "formats/output.h"
#include "formats/smd/format.h"
#include "formats/smd/parser.h"

#include <algorithm>

namespace tessera::smd {
namespace {

/// The name as it is, and then with each extension that textures have.
std::optional<EncodedImage> findTexture(Input& input, std::string name)
{
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path file = std::filesystem::path(name).filename();
    std::vector<std::string> candidates = {file.string()};
    for (const std::string& stem : {file.string(), file.stem().string()}) {
        for (const char* extension : {".png", ".tga", ".jpg", ".jpeg", ".bmp"})
            candidates.push_back(stem + extension);
    }
    for (const std::string& candidate : candidates) {
        Input::FoundImage found = input.findImage(candidate);
        if (found.image)
            return std::move(found.image);
        if (!found.fault.empty())
            input.warn(fmt::format("the texture {} {}.", excerpt(candidate), found.fault));
    }
    return std::nullopt;
}

void addMeshes(Input& input, Parsed& parsed)
{
    Model& model = input.result.model;
    Shape& shape = model.shapes.emplace_back(Shape{input.path.stem().string()});
    for (std::size_t index = 0; index < parsed.meshes.size(); ++index) {
        shape.primitives.push_back({std::move(parsed.meshes[index]), int(index)});
        Material& material = model.materials.emplace_back(Material{parsed.materials[index]});
        if (auto image = findTexture(input, material.name)) {
            material.image = int(model.images.size());
            model.images.push_back(std::move(*image));
        } else {
            input.result.missingTextures.push_back(material.name);
        }
    }
}

void completeFirstFrame(Input& input, SmdSource& source)
{
    std::vector<std::string> missing;
    for (std::size_t bone = 0; bone < source.bones.size(); ++bone) {
        if (auto& keys = source.motion.keys[bone]; keys.empty() || keys[0].frame > 0) {
            keys.insert(keys.begin(), Motion::Key{0});
            missing.push_back(source.bones[bone].name);
        }
    }
    if (!missing.empty())
        input.warn(
            fmt::format("bones that the first frame leaves out are put at their parents: {}.", listNames(missing)));
}

Motion readAnimation(const std::filesystem::path& path, const SmdSource& reference, Input& main)
{
    const FileFormat& format = requireFormat(path, FileAccess::Read);
    Input input(path, main);
    if (format.extension != ".smd")
        input.fail("", "only an SMD file can be added as an animation. Export it as one.");
    Parsed parsed = parse(input);
    if (!parsed.meshes.empty() && main.result.model.shapes.empty())
        input.fail("", "this is the reference, and the model is an animation. Swap the two.");
    if (!parsed.meshes.empty())
        input.warn("only its frames are used, as it was given as an animation.");
    std::vector<std::string> unmatched;
    Motion motion = retarget(reference, parsed.source.bones, std::move(parsed.source.motion), unmatched);
    if (unmatched.size() == parsed.source.bones.size()) {
        input.fail("nodes", fmt::format("the animation has no bone in common with {}. Bones are matched by name; give "
                                        "one that was made for that model.",
                                        main.path.filename().string()));
    }
    if (!unmatched.empty())
        input.warn(fmt::format("bones that the reference lacks are left out: {}.", listNames(unmatched)));
    return motion;
}

} // namespace
} // namespace tessera::smd

void tessera::readSmd(Input& input)
{
    smd::Parsed parsed = smd::parse(input);
    const auto source = std::make_shared<smd::SmdSource>(std::move(parsed.source));
    smd::completeFirstFrame(input, *source);
    if (!parsed.meshes.empty())
        smd::addMeshes(input, parsed);
    for (const std::filesystem::path& path : input.options.animations)
        source->animations.push_back(smd::readAnimation(path, *source, input));
    source->fps = input.options.fps;
    addRig(input.result.model, *source);
    input.source = source;
}
