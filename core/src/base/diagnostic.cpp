#include <tessera/diagnostic.h>

#include <algorithm>
#include <cassert>
#include <ostream>

namespace tessera {
namespace {

struct OptionNames {
    OptionId id;
    const char* setting;
    const char* member;
};

constexpr OptionNames optionNames[] = {
    {OptionId::Animations, "animation", "the option animations"},
    {OptionId::Bake, "bake", "the option mapSize"},
    {OptionId::Bodies, "body", "the option bodies"},
    {OptionId::Budget, "budget", "the option budget"},
    {OptionId::CreaseAngle, "crease-angle", "the option creaseAngle"},
    {OptionId::Displacement, "displace", "the option displacement"},
    {OptionId::DisplacementHeight, "displace-height", "the displacement option height"},
    {OptionId::Engine, "target", "the option engine"},
    {OptionId::Faces, "faces", "the displacement option faces"},
    {OptionId::FitsLimits, "fit-limits", "the option fitsLimits"},
    {OptionId::Flexes, "flex", "the option flexes"},
    {OptionId::FlipWinding, "flip-winding", "the option flipWinding"},
    {OptionId::Fps, "fps", "the option fps"},
    {OptionId::HeightUnit, "height-unit", "the option heightUnit"},
    {OptionId::MaxError, "max-error", "the option maxError"},
    {OptionId::MaxInfluences, "max-influences", "the option maxInfluences"},
    {OptionId::MaxTriangles, "max-triangles", "the option maxTriangles"},
    {OptionId::MayReplace, "force", "the option mayReplace"},
    {OptionId::Occlusion, "ao", "the option occlusion"},
    {OptionId::OcclusionDistance, "ao-distance", "the occlusion option distance"},
    {OptionId::OcclusionMotionTargets, "ao-animate", "the occlusion option motionTargets"},
    {OptionId::OcclusionTextureSize, "ao-texture", "the occlusion option textureSize"},
    {OptionId::Scheme, "scheme", "the option scheme"},
    {OptionId::Strength, "strength", "the option strength"},
    {OptionId::TexturePaths, "texture-path", "the option texturePaths"},
    {OptionId::Unwrap, "unwrap", "the option unwraps"},
};
static_assert(std::size(optionNames) == std::size_t(OptionId::Unwrap) + 1);

const OptionNames& namesOf(OptionId option)
{
    return *std::ranges::find(optionNames, option, &OptionNames::id);
}

} // namespace

std::string nameOf(OptionId option)
{
    return namesOf(option).setting;
}

std::string_view nameOf(DiagnosticCode code)
{
    constexpr std::string_view names[] = {"input_loss",
                                          "input_notice",
                                          "missing_file",
                                          "output_loss",
                                          "output_notice",
                                          "engine_limit",
                                          "influences_dropped",
                                          "shape_unchanged",
                                          "error_not_reached",
                                          "bake",
                                          "occlusion",
                                          "relief",
                                          "planet_maps",
                                          "no_effect",
                                          "rendering",
                                          "failed",
                                          "invalid_option",
                                          "limit",
                                          "file",
                                          "outside_folder",
                                          "unknown_unit",
                                          "file_in_the_way",
                                          "out_of_memory",
                                          "cancelled"};
    static_assert(std::size(names) == std::size_t(DiagnosticCode::Cancelled) + 1);
    return names[std::size_t(code)];
}

Diagnostic::Diagnostic(DiagnosticCode code, std::string cause, std::filesystem::path path)
    : m_code(code), m_cause(std::move(cause)), m_path(std::move(path)), m_text(m_cause)
{
}

Diagnostic Diagnostic::withAdvice(std::string sentence, std::vector<OptionId> options) const
{
    Diagnostic advised = *this;
    advised.m_advice = std::move(sentence);
    advised.m_options = std::move(options);
    advised.m_text = advised.text([](OptionId option) { return namesOf(option).member; });
    return advised;
}

Diagnostic Diagnostic::withPrefix(const std::string& prefix, const std::filesystem::path& path) const
{
    Diagnostic prefixed = *this;
    prefixed.m_cause.insert(0, prefix);
    prefixed.m_text.insert(0, prefix);
    prefixed.m_path = path.empty() ? m_path : path;
    return prefixed;
}

std::string Diagnostic::text(const std::function<std::string(OptionId)>& nameOfOption) const
{
    if (m_advice.empty())
        return m_cause;
    std::string advice = m_advice;
    std::size_t place = 0;
    for (const OptionId option : m_options) {
        place = advice.find("{}", place);
        assert(place != std::string::npos);
        const std::string name = nameOfOption(option);
        advice.replace(place, 2, name);
        place += name.size();
    }
    if (advice[0] >= 'a' && advice[0] <= 'z')
        advice[0] = char(advice[0] - 'a' + 'A');
    return m_cause + ' ' + advice;
}

std::ostream& operator<<(std::ostream& stream, const Diagnostic& diagnostic)
{
    return stream << diagnostic.text();
}

} // namespace tessera
