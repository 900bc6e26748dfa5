#include "scene/failure.h"

#include "scene/setting_table.h"

#include <tessera/error.h>

#include <new>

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

std::string settingNameOf(OptionId option)
{
    switch (option) {
    case OptionId::Animations:
        return "animation";
    case OptionId::Bodies:
        return "body";
    case OptionId::Budget:
        return "budget";
    case OptionId::CreaseAngle:
        return "crease-angle";
    case OptionId::Displacement:
        return "displace";
    case OptionId::DisplacementHeight:
        return "displace-height";
    case OptionId::Engine:
        return "target";
    case OptionId::FitsLimits:
        return "fit-limits";
    case OptionId::Flexes:
        return "flex";
    case OptionId::FlipWinding:
        return "flip-winding";
    case OptionId::Fps:
        return "fps";
    case OptionId::HeightUnit:
        return "height-unit";
    case OptionId::MaxError:
        return "max-error";
    case OptionId::MaxInfluences:
        return "max-influences";
    case OptionId::MaxTriangles:
        return "max-triangles";
    case OptionId::MayReplace:
        return "force";
    case OptionId::Occlusion:
        return "ao";
    case OptionId::OcclusionDistance:
        return "ao-distance";
    case OptionId::OcclusionMotionTargets:
        return "ao-animate";
    case OptionId::OcclusionTextureSize:
        return "ao-texture";
    case OptionId::Scheme:
        return "scheme";
    case OptionId::Strength:
        return "strength";
    case OptionId::TexturePaths:
        return "texture-path";
    }
    return {};
}

Diagnostic diagnosticOf(const std::exception& failure)
{
    if (const auto* error = dynamic_cast<const Error*>(&failure))
        return error->diagnostic();
    if (dynamic_cast<const std::bad_alloc*>(&failure))
        return {DiagnosticCode::OutOfMemory,
                "There is not enough memory for this. Ask for less, or close other programs."};
    return {DiagnosticCode::Failed, failure.what()};
}

std::string withFlags(const Diagnostic& diagnostic)
{
    if (diagnostic.code() == DiagnosticCode::OutsideFolder)
        return diagnostic.cause() + " If you trust it, add --texture-path " +
               quotedForShell(diagnostic.path().string());
    return withLabels(diagnostic, {});
}

std::string withLabels(const Diagnostic& diagnostic, std::span<const SettingTable* const> tables)
{
    return diagnostic.text([&](OptionId option) {
        for (const SettingTable* table : tables) {
            if (const Setting* setting = table->find(settingNameOf(option)))
                return "“" + setting->label + "”";
        }
        return "--" + settingNameOf(option);
    });
}

} // namespace tessera::ui
