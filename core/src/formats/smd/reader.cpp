#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/smd/format.h"
#include "formats/smd/parser.h"
#include "formats/smd/textures.h"
#include "formats/smd/vta.h"

#include <algorithm>

namespace tessera::smd {
namespace {

/// Only the last part of a name counts, as a lone file does not say where its folders start.
std::optional<Texture> findBesideOrInPaths(Input& input, const std::string& material)
{
    const std::string name = material.substr(material.find_last_of("/\\") + 1);
    std::optional<Texture> texture = findTexture(input, {input.path.parent_path()}, name);
    for (const std::filesystem::path& folder : input.options.texturePaths)
        texture = texture ? std::move(texture) : findTexture(input, {folder}, name);
    return texture;
}

void addMeshes(Input& input, Parsed& parsed)
{
    Shape& shape = input.result.model.shapes.emplace_back(Shape{input.path.stem().string()});
    for (std::size_t index = 0; index < parsed.meshes.size(); ++index) {
        shape.primitives.push_back({std::move(parsed.meshes[index]), int(index)});
        addMaterial(input, parsed.materials[index], findBesideOrInPaths(input, parsed.materials[index]));
    }
}

void readFlexes(const std::filesystem::path& path, Input& main)
{
    if (main.result.model.shapes.empty())
        main.fail("", "this is an animation, and flexes need a reference. Name that as the model.");
    requireFormat(path, FileAccess::ReadAsFlexes);
    Input input(path, main);
    addFlexes(input, main.result.model.shapes[0], parseVta(input));
}

/// A folder may hold the files of other models too, which are passed over.
enum class Naming { ByItself, ByItsFolder };

std::optional<Motion> readAnimation(const std::filesystem::path& path, Naming naming, const SmdSource& reference,
                                    Input& main)
{

    Input input(path, main);

    Parsed parsed = parse(input);
    if (!parsed.meshes.empty() && naming == Naming::ByItsFolder)
        return std::nullopt;
    if (!parsed.meshes.empty() && main.result.model.shapes.empty())
        input.fail("", "this is the reference, and the model is an animation. Swap the two.");
    if (!parsed.meshes.empty())
        input.warn("only its frames are used, as it was given as an animation.");
    std::vector<std::string> unmatched;
    Motion motion = retarget(reference, parsed.source.bones, std::move(parsed.source.motion), unmatched);
    if (unmatched.size() == parsed.source.bones.size()) {
        const std::string cause = "the animation has no bone in common with " + main.path.filename().string();
        if (naming == Naming::ByItself)
            input.fail("nodes", cause + ". Bones are matched by name; give one that was made for that model.");
        input.warn(cause + ", so it is left out.");
        return std::nullopt;
    }
    if (!unmatched.empty())
        input.warn(fmt::format("bones that the reference lacks are left out: {}.", listNames(unmatched)));
    return motion;
}

/// In order of name.
std::vector<std::filesystem::path> smdFilesIn(const std::filesystem::path& folder, const Input& main)
{
    std::vector<std::filesystem::path> files;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        const std::filesystem::path& path = entry.path();
        if (lowerExtension(path) == ".smd" && !path.filename().string().starts_with('.') &&
            std::filesystem::is_regular_file(path, ignored) && !std::filesystem::equivalent(path, main.path, ignored))
            files.push_back(path);
    }
    std::ranges::sort(files);
    return files;
}

void addAnimations(const std::filesystem::path& path, SmdSource& reference, Input& main)
{
    std::error_code ignored;
    const Naming naming = std::filesystem::is_directory(path, ignored) ? Naming::ByItsFolder : Naming::ByItself;
    const std::size_t before = reference.animations.size();
    for (const std::filesystem::path& file : naming == Naming::ByItself ? std::vector{path} : smdFilesIn(path, main)) {
        checkpoint(withoutProgress(main.job), 0);
        if (std::optional<Motion> motion = readAnimation(file, naming, reference, main))
            reference.animations.push_back(std::move(*motion));
    }
    if (reference.animations.size() == before)
        throw FileError(fmt::format("{}: this folder has no SMD animation for {}. Check the name.", path.string(),
                                    main.path.filename().string()));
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
    // Its own format's frames keep their exact numbers.
    for (const std::filesystem::path& path : input.options.animations) {
        if (lowerExtension(path) != ".smd" && smd::smdFilesIn(path, input).empty())
            continue;
        smd::addAnimations(path, *source, input);
        input.addedAnimations.insert(path);
    }
    for (const std::filesystem::path& path : input.options.flexes)
        smd::readFlexes(path, input);
    source->hasFlexes = !input.options.flexes.empty();
    source->engine = source->hasLinkLists || source->hasFlexes ? Engine::Source : Engine::GoldSrc;
    source->fps = input.options.fps;
    addRig(input.result.model, *source);
    input.source = source;
}
