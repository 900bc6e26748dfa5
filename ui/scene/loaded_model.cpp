#include "scene/loaded_model.h"

#include <tessera/inspect.h>

#include <fmt/format.h>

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

LoadedModel::LoadedModel(Model opened)
    : model(std::move(opened)), summary(summarize(model)), longestEdge(tessera::longestEdge(model)),
      longestSide(tessera::longestSide(model)), parts(listParts(model))
{
    for (const Clip& clip : model.clips)
        clipNames.push_back(clip.name);
    for (const int joint : summary.joints)
        jointNames.push_back(model.nodes[joint].name);
    clipNames = distinct(std::move(clipNames), "animation");
    jointNames = distinct(std::move(jointNames), "bone");
}

bool LoadedModel::takesAnimations() const
{
    const FileFormat* format = findFormat(path);
    return format && format->hasAnimationFiles;
}

} // namespace tessera::ui
