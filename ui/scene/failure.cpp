#include "scene/failure.h"

#include <tessera/formats.h>

#include <new>
#include <utility>

namespace tessera::ui {
namespace {

/// The name comes from someone else's file, and the user is about to paste it into a command.
std::string quotedForShell(const std::string& word)
{
    if (word.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+:") == word.npos)
        return word;
    std::string quoted = "'";
    for (const char c : word)
        quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return quoted + "'";
}

} // namespace

std::string withFlagNames(std::string message)
{
    constexpr std::pair<std::string_view, std::string_view> flags[] = {
        {"the option animations", "--animation"},
        {"the option bodies", "--body"},
        {"the option budget", "--budget"},
        {"the option engine", "--target"},
        {"the option fitsLimits", "--fit-limits"},
        {"the option flexes", "--flex"},
        {"the option heightUnit", "--height-unit"},
        {"The option heightUnit", "--height-unit"},
        {"the option mayReplace", "--force"},
        {"the option maxError", "--max-error"},
        {"the option creaseAngle", "--crease-angle"},
        {"The option flipWinding", "--flip-winding"},
        {"the option fps", "--fps"},
        {"the occlusion option distance", "--ao-distance"},
        {"the occlusion option textureSize", "--ao-texture"},
        {"the displacement option height", "--displace-height"},
        {"the option scheme", "--scheme"},
        {"the option strength", "--strength"},
        {"the option texturePaths", "--texture-path"},
        {"The option maxInfluences", "--max-influences"},
        {"the option maxTriangles", "--max-triangles"}};
    // Advice is a last sentence that follows others. Those may quote names from the user's files.
    const std::size_t advice = message.rfind(". ");
    for (const auto& [option, flag] : flags) {
        if (const std::size_t at = message.find(option, advice); at != std::string::npos)
            message.replace(at, option.size(), flag);
    }
    return message;
}

std::string describeFailure(const std::exception& failure)
{
    if (dynamic_cast<const std::bad_alloc*>(&failure))
        return "There is not enough memory for this. Ask for less, or close other programs.";
    const std::string message = failure.what();
    if (const auto* outside = dynamic_cast<const OutsideFolderError*>(&failure))
        return message.substr(0, message.rfind(". ")) + ". If you trust it, add --texture-path " +
               quotedForShell(outside->folder.string());
    return withFlagNames(message);
}

} // namespace tessera::ui
