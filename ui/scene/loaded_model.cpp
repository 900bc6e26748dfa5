#include "scene/loaded_model.h"

#include "scene/path_texts.h"

#include <tessera/inspect.h>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace tessera::ui {
namespace {

std::vector<std::string> distinct(std::vector<std::string> names, const char* kind)
{
    std::set<std::string> taken;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index].empty())
            names[index] = fmt::format("{}{}", kind, index);
        while (!taken.insert(names[index]).second)
            names[index] += fmt::format("_{}", index);
    }
    return names;
}

} // namespace

std::vector<std::filesystem::path> ReadOptions::*memberFor(ListOf list)
{
    return list == ListOf::Animations ? &ReadOptions::animations
           : list == ListOf::Flexes   ? &ReadOptions::flexes
                                      : &ReadOptions::texturePaths;
}

std::vector<const FileFormat*> formatsFor(ListOf list)
{
    if (list == ListOf::Flexes)
        return fileFormats(FileAccess::ReadAsFlexes);
    std::vector<const FileFormat*> formats = fileFormats(FileAccess::Read);
    std::erase_if(formats,
                  [&](const FileFormat* format) { return list == ListOf::Folders || !format->hasAnimationFiles; });
    return formats;
}

std::string morphNameOf(const Mesh& mesh, std::size_t target)
{
    const std::string& name = mesh.morphTargets[target].name;
    return name.empty() ? std::to_string(target) : name;
}

LoadedModel::LoadedModel(Model opened, Use use)
    : model(std::move(opened)), summary(summarize(model)), levels(countLevels(model)), parts(listParts(model)),
      bodyGroups(tessera::bodyGroups(model))
{
    size = sizeAtRest(model);
    longestSide = std::max({size.x, size.y, size.z});
    if (use == Use::Viewing)
        longestEdge = tessera::longestEdge(model);
    for (const Clip& clip : model.clips)
        clipNames.push_back(clip.name);
    for (const int joint : summary.joints)
        jointNames.push_back(model.nodes[joint].name);
    std::set<std::string> seen;
    for (const Part& part : parts) {
        const Mesh& mesh = model.shapes[part.shape].primitives[part.primitive].mesh;
        for (std::size_t target = 0; target < mesh.morphTargets.size(); ++target) {
            if (seen.insert(morphNameOf(mesh, target)).second)
                morphNames.push_back(morphNameOf(mesh, target));
        }
    }
    clipNames = distinct(std::move(clipNames), "animation");
    jointNames = distinct(std::move(jointNames), "bone");
}

bool LoadedModel::takes(ListOf list) const
{
    const FileFormat* format = findFormat(path);
    return format && (list == ListOf::Flexes ? format->takesFlexes : format->hasAnimationFiles);
}

std::shared_ptr<LoadedModel> readLoadedModel(const std::string& path, const ReadOptions& options, LoadedModel::Use use,
                                             const JobControl& job, Diagnostics& warnings)
{
    ReadResult read = readModel(path, options, job);
    warnings.insert(warnings.end(), read.warnings.begin(), read.warnings.end());
    auto loaded = std::make_shared<LoadedModel>(std::move(read.model), use);
    loaded->path = path;
    loaded->options = options;
    loaded->inputs = textsOf(read.inputs);
    loaded->missingTextures = read.missingTextures;
    loaded->lacksFiles = !read.missingTextures.empty() ||
                         std::ranges::count(read.warnings, DiagnosticCode::MissingFile, &Diagnostic::code) > 0;
    return loaded;
}

} // namespace tessera::ui
