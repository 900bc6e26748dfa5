#include <tessera/diagnostic.h>

#include <cassert>
#include <ostream>

namespace tessera {
namespace {

std::string memberNameOf(OptionId option)
{
    switch (option) {
    case OptionId::Animations:
        return "the option animations";
    case OptionId::Bodies:
        return "the option bodies";
    case OptionId::Budget:
        return "the option budget";
    case OptionId::CreaseAngle:
        return "the option creaseAngle";
    case OptionId::Displacement:
        return "the option displacement";
    case OptionId::DisplacementHeight:
        return "the displacement option height";
    case OptionId::Engine:
        return "the option engine";
    case OptionId::FitsLimits:
        return "the option fitsLimits";
    case OptionId::Flexes:
        return "the option flexes";
    case OptionId::FlipWinding:
        return "the option flipWinding";
    case OptionId::Fps:
        return "the option fps";
    case OptionId::HeightUnit:
        return "the option heightUnit";
    case OptionId::MaxError:
        return "the option maxError";
    case OptionId::MaxInfluences:
        return "the option maxInfluences";
    case OptionId::MaxTriangles:
        return "the option maxTriangles";
    case OptionId::MayReplace:
        return "the option mayReplace";
    case OptionId::Occlusion:
        return "the option occlusion";
    case OptionId::OcclusionDistance:
        return "the occlusion option distance";
    case OptionId::OcclusionMotionTargets:
        return "the occlusion option motionTargets";
    case OptionId::OcclusionTextureSize:
        return "the occlusion option textureSize";
    case OptionId::Scheme:
        return "the option scheme";
    case OptionId::Strength:
        return "the option strength";
    case OptionId::TexturePaths:
        return "the option texturePaths";
    }
    return {};
}

} // namespace

std::string_view nameOf(DiagnosticCode code)
{
    constexpr std::string_view names[] = {"input_loss",         "input_notice",    "missing_file",
                                          "output_loss",        "output_notice",   "engine_limit",
                                          "influences_dropped", "shape_unchanged", "error_not_reached",
                                          "occlusion",          "relief",          "planet_maps",
                                          "no_effect",          "rendering",       "failed",
                                          "invalid_option",     "limit",           "file",
                                          "outside_folder",     "unknown_unit",    "file_in_the_way",
                                          "out_of_memory",      "cancelled"};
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
    advised.m_text = advised.text(memberNameOf);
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
