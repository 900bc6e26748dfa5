#include "formats/animation_files.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "model/hierarchy.h"
#include "model/retargeting.h"

namespace tessera::inline formats {
namespace {

namespace fs = std::filesystem;

/// Returns how many it has added.
std::size_t addClipsOf(Input& input, const fs::path& path)
{
    if (!requireFormat(path, FileAccess::Read).hasAnimationFiles)
        throw FileError(path.string() +
                        ": only an FBX, glTF or SMD file can be added as an animation. Export it as one.");
    ReadOptions options = input.options;
    options.animations.clear();
    options.flexes.clear();
    const JobControl job = withoutProgress(input.job);
    const ReadResult read = readModel(path, options, job);
    for (const fs::path& file : read.inputs)
        input.finder->remember(file);
    Model& model = input.result.model;
    Retargeted found = retargetClips(read.model, model, job);
    std::erase_if(found.clips, [](const Clip& clip) { return clip.channels.empty(); });
    if (!found.clips.empty() && !found.unmatched.empty())
        input.warn(fmt::format("it lacks these bones of {}, which are left out: {}.", path.filename().string(),
                               listNames(found.unmatched)));
    for (Clip& clip : found.clips) {
        // Mixamo calls every clip "mixamo.com".
        const std::string name = found.clips.size() == 1 ? path.stem().string() : clip.name;
        clip.name = name;
        for (int number = 2; std::ranges::count(model.clips, clip.name, &Clip::name) > 0; ++number)
            clip.name = fmt::format("{} {}", name, number);
        for (const Channel& channel : clip.channels) {
            if (Node& node = model.nodes[channel.node]; node.matrix)
                setLocalMatrix(node, localMatrix(node));
        }
        model.clips.push_back(std::move(clip));
    }
    return found.clips.size();
}

} // namespace

void addAnimationFile(Input& input, const fs::path& path)
{
    std::error_code ignored;
    const bool hasSmdsAlready = input.addedAnimations.contains(path);
    if (!fs::is_directory(path, ignored)) {
        if (!hasSmdsAlready && addClipsOf(input, path) == 0)
            throw FileError(fmt::format("{}: it has no clip that moves a bone of {}. Bones are matched by name; give "
                                        "one that was made for that model.",
                                        path.string(), input.path.filename().string()));
        return;
    }
    std::set<fs::path> files;
    for (const auto& entry : fs::directory_iterator(path, ignored)) {
        const FileFormat* format = findFormat(entry.path());
        if (!format || !format->hasAnimationFiles || entry.path().filename().string().starts_with('.') ||
            !entry.is_regular_file(ignored) || (hasSmdsAlready && lowerExtension(entry.path()) == ".smd") ||
            fs::equivalent(entry.path(), input.path, ignored))
            continue;
        if (fs::equivalent(path / input.path.filename(), input.path, ignored) &&
            entry.path().stem() == input.path.stem())
            input.warn(fmt::format("{} is taken to be made from it, and gives no clips. Name that file to add them.",
                                   entry.path().filename().string()));
        else
            files.insert(entry.path());
    }
    std::size_t added = 0;
    for (const fs::path& file : files) {
        try {
            added += addClipsOf(input, file);
        } catch (const FileError& error) {
            input.warn(fmt::format("an animation is left out. {}", error.what()));
        }
    }
    if (added == 0 && !hasSmdsAlready)
        throw FileError(fmt::format("{}: this folder has no animation for {}. Check the name.", path.string(),
                                    input.path.filename().string()));
}

} // namespace tessera::inline formats
