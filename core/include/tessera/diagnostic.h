#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

namespace tessera {

/// What a warning or an error is about. Later releases may add codes.
enum class DiagnosticCode {
    /// Part of a file was not read, or was changed in reading.
    InputLoss,
    /// Something was repaired or assumed in reading, and nothing was lost.
    InputNotice,
    /// A file that a model or a scene names is not there.
    MissingFile,
    /// The output's format cannot hold part of the model.
    OutputLoss,
    /// The output is whole, but may not be what was meant.
    OutputNotice,
    /// The result passes a limit of a game engine, or comes near one.
    EngineLimit,
    /// Skin weights were dropped to keep within the limit on influences.
    InfluencesDropped,
    /// Triangles were asked for that cannot change the shape.
    ShapeUnchanged,
    /// The result is further from the surface than was asked for.
    ErrorNotReached,
    /// The baked maps or occlusion, the relief or the planet's maps are unlikely to be what was meant.
    Bake,
    Occlusion,
    Relief,
    PlanetMaps,
    /// An option or a setting does not apply, and was left out.
    NoEffect,
    /// A picture could not show all that it should.
    Rendering,

    /// An error that has no more specific code.
    Failed,
    InvalidOption,
    Limit,
    File,
    /// A file is outside the folders that may be read. The path is the folder to allow.
    OutsideFolder,
    /// An elevation file does not state the unit of its heights.
    UnknownUnit,
    /// A file would be replaced without having been named.
    FileInTheWay,
    OutOfMemory,
    Cancelled,
};

/// The options that advice can name. Each is the member of that name in one of the library's structs of options.
enum class OptionId {
    Animations,
    Bake,
    Bodies,
    Budget,
    CreaseAngle,
    Displacement,
    DisplacementHeight,
    Engine,
    Faces,
    FitsLimits,
    Flexes,
    FlipWinding,
    Fps,
    HeightUnit,
    MaxError,
    MaxInfluences,
    MaxTriangles,
    MayReplace,
    Occlusion,
    OcclusionDistance,
    OcclusionMotionTargets,
    OcclusionTextureSize,
    Scheme,
    Strength,
    TexturePaths,
    Unwrap,
};

/// Returns the code's name in JSON reports, such as "missing_file".
[[nodiscard]] std::string_view nameOf(DiagnosticCode code);

/// Returns the name that the option has as a flag and in a scene file, such as "max-error".
[[nodiscard]] std::string nameOf(OptionId option);

/// A warning or an error: one line for the user in UTF-8, and what a program needs to know of it.
class Diagnostic {
public:
    /// `cause` says what has happened, in one or more sentences.
    Diagnostic(DiagnosticCode code, std::string cause, std::filesystem::path path = {});

    /// Returns a copy that ends with advice. Each "{}" in the sentence stands for the next of the options.
    [[nodiscard]] Diagnostic withAdvice(std::string sentence, std::vector<OptionId> options) const;
    /// Returns a copy whose text starts with `prefix`. The path is replaced unless the given one is empty.
    [[nodiscard]] Diagnostic withPrefix(const std::string& prefix, const std::filesystem::path& path = {}) const;

    [[nodiscard]] DiagnosticCode code() const { return m_code; }
    /// Returns the file that it is about, or an empty path.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    /// Returns the options that its advice names.
    [[nodiscard]] const std::vector<OptionId>& options() const { return m_options; }
    /// Returns the text without the advice.
    [[nodiscard]] const std::string& cause() const { return m_cause; }
    /// Returns the whole line, in which options have the library's names, as in "the option maxTriangles".
    [[nodiscard]] const std::string& text() const { return m_text; }
    /// Returns the whole line with your own names for the options, such as flags or the labels of controls.
    [[nodiscard]] std::string text(const std::function<std::string(OptionId)>& nameOfOption) const;

    /// It stands for its text wherever a string is wanted.
    operator const std::string&() const { return m_text; }
    bool operator==(const Diagnostic&) const = default;

private:
    DiagnosticCode m_code;
    std::string m_cause;
    std::string m_advice;
    std::vector<OptionId> m_options;
    std::filesystem::path m_path;
    std::string m_text;
};

using Diagnostics = std::vector<Diagnostic>;

std::ostream& operator<<(std::ostream& stream, const Diagnostic& diagnostic);

} // namespace tessera
