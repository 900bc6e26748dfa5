#pragma once

#include <tessera/diagnostic.h>
#include <tessera/displace.h>
#include <tessera/job.h>
#include <tessera/model.h>

#include <filesystem>

// Link with Tessera::formats.

namespace tessera {

enum class Support { None, Partial, Full };

/// What a format can hold. The comments say what Partial means.
struct FormatCapabilities {
    Support normals = Support::None; ///< Those of faces.
    Support tangents = Support::None;
    Support texCoords = Support::None;       ///< The set that the texture uses.
    Support colors = Support::None;          ///< The first set.
    Support otherAttributes = Support::None; ///< Single numbers whose names start with an underscore.
    Support materials = Support::None;       ///< Their names.
    Support separateShapes = Support::None;
    Support hierarchy = Support::None; ///< That of the bones.
    Support skins = Support::None;
    Support clips = Support::None;        ///< Sampled at a frame rate.
    Support morphTargets = Support::None; ///< Their positions and normals, but not their animation.
};

struct FileFormat {
    /// In lower case: ".glb".
    std::string_view extension;
    /// "glTF". Formats that store the same things in different ways share it.
    std::string_view name;
    /// For a file dialog: "Binary glTF".
    std::string_view title;
    FormatCapabilities holds;
    /// Whether a model in this format takes ReadOptions::animations, and a file in it can be one of those.
    bool hasAnimationFiles = false;
    /// Whether the format says which way is up. If not, the options do.
    bool fixesUpAxis = false;
    /// Whether it is for slicers, which want a closed mesh that stands on −Z.
    bool isForPrinting = false;
    /// Whether it is a compiler's script, which names the files that hold the model. It is written with all of those.
    bool isScript = false;
    /// Whether it holds only the flexes of a model in another file, for ReadOptions::flexes.
    bool isFlexFile = false;
    /// Whether a model in this format takes those.
    bool takesFlexes = false;
};

/// Returns the length of a format's unit, or 0 if it has none.
[[nodiscard]] double metresPerUnit(const FileFormat& format);

/// Returns about how much room a triangle takes in a format, with normals and texture coordinates.
[[nodiscard]] double bytesPerTriangle(const FileFormat& format);

enum class FileAccess { Read, Write, ReadAsFlexes };

/// Returns the formats that readModel(), writeModel() or ReadOptions::flexes takes. Later releases may add more.
[[nodiscard]] std::vector<const FileFormat*> fileFormats(FileAccess access);

/// Returns the format that the path's extension names, in any letter case, or null if that is no model's. Tessera knows
/// some formats that it cannot read or write.
[[nodiscard]] const FileFormat* findFormat(const std::filesystem::path& path);

/// Returns the format that the path's extension names. Throws as readModel() or writeModel() would if they do not take
/// it.
const FileFormat& requireFormat(const std::filesystem::path& path, FileAccess access);

/// Throws LimitError if the path's format cannot hold that many bytes, which is worth knowing before they are made.
void requireRoomFor(double bytes, const std::filesystem::path& path);

enum class ColorEncoding { Srgb, Linear };

enum class HeightUnit { Metres, Feet, Kilometres };

struct ReadOptions {
    /// FBX, glTF or SMD files whose clips are added to a model in one of those formats. Bones are matched by name, and
    /// a file's only clip is named as the file. A folder stands for those in it.
    std::vector<std::filesystem::path> animations;
    /// How fast SMD's frames play.
    double fps = 30;
    std::uint64_t maxTriangles = defaultMaxTriangles;
    /// For a format that fixes none: by default Z for STL, and otherwise Y. The model is turned so that +Y is up.
    std::optional<UpAxis> up;
    /// How OBJ and PLY hold vertex colours. In a Model they are always linear.
    ColorEncoding vertexColors = ColorEncoding::Srgb;
    /// Further folders to look for textures and buffers in. A buffer must be in one of these or in the model's folder,
    /// or below them. Any other file that a model names may also be in one of `trustedFolders`, in a folder `textures`
    /// or `materials` beside the model's, or in the working folder if that holds the model and is not the home or root
    /// folder. Links are followed to where they lead.
    std::vector<std::filesystem::path> texturePaths;
    /// Allows neither the folders beside the model's nor the working folder.
    bool confine = false;
    /// VTA files for an SMD reference. Each frame but the first becomes a morph target.
    std::vector<std::filesystem::path> flexes;
    /// Folders that files may be read from, but that are not searched, such as that of a whole batch.
    std::vector<std::filesystem::path> trustedFolders;
    /// For readElevation(), where a file does not say.
    std::optional<HeightUnit> heightUnit;

    bool operator==(const ReadOptions&) const = default;
};

/// A model or an elevation file needs a file that ReadOptions does not allow to be read.
class OutsideFolderError : public FileError {
public:
    OutsideFolderError(const std::string& cause, std::filesystem::path place)
        : FileError(Diagnostic(DiagnosticCode::OutsideFolder, cause, place)
                        .withAdvice("If you trust it, name that place with {}.", {OptionId::TexturePaths})),
          folder(std::move(place))
    {
    }

    /// What ReadOptions::texturePaths would have to hold.
    std::filesystem::path folder;
};

struct ReadResult {
    Model model;
    Diagnostics warnings;
    /// SMD materials for which no image lies beside the file, as is usual.
    std::vector<std::string> missingTextures;
    /// Every file that was read, the model's own first.
    std::vector<std::filesystem::path> inputs;
};

/// Reads a file in the format that its extension names, and the local files that it refers to.
/// Throws FileError with the file, the place and the cause, LimitError, or OptionError.
[[nodiscard]] ReadResult readModel(const std::filesystem::path& path, const ReadOptions& options = {},
                                   const JobControl& job = {});

/// Parts of which an engine shows one at a time, such as a character's heads. It is shown by Node::visible.
struct BodyGroup {
    struct Choice {
        std::string name;
        /// −1 for one that shows nothing.
        int node = -1;
    };
    std::string name;
    std::vector<Choice> choices;
};

/// Returns the body groups of a model from a QC that have several choices. As the model is read, the first choice of
/// each is visible.
[[nodiscard]] std::vector<BodyGroup> bodyGroups(const Model& model);

/// Returns, for each group, the choice that the last of `wanted` to name it makes. Each is "GROUP=CHOICE", in any
/// letter case, with the choice's name or its number from 0. Throws OptionError, which lists the names, if one matches
/// nothing.
[[nodiscard]] std::vector<std::optional<std::size_t>> chooseBodies(std::span<const BodyGroup> groups,
                                                                   std::span<const std::string> wanted);

/// Returns which way is up in the numbers of the file that a model was read from. In the model itself, that is always
/// Y.
[[nodiscard]] UpAxis upInFile(const Model& model);

/// Returns the axis that is up when a model is written to a format that fixes none, unless WriteOptions::up says.
[[nodiscard]] UpAxis defaultUpAxis(const Model& model, const FileFormat& format);

enum class Engine { Source, GoldSrc };

/// Returns the engine that a model's file was for, if that was a QC or an SMD.
[[nodiscard]] std::optional<Engine> usualEngine(const Model& model);

/// Reads an image's numbers, with no colour management. Whole numbers are scaled so that the largest possible is 1, and
/// floating-point ones stay as they are. Colours give their brightness, and what is transparent is 0. Throws as
/// decodeImage() does. Damage that still leaves a picture is added to `warnings`.
[[nodiscard]] HeightMap readHeightMap(const std::filesystem::path& path, Diagnostics* warnings = nullptr);

struct WriteOptions {
    /// Reverse every triangle, and leave normals alone.
    bool flipWinding = false;
    /// For SMD: how often clips from other formats are sampled.
    double fps = 30;
    /// For SMD and QC: whose layout to write and limits to warn of. By default that of the model's QC, or GoldSrc's if
    /// it was read from an SMD without link lists and still needs none, and otherwise Source's.
    std::optional<Engine> engine;
    /// For a format that fixes none. A model from such a format is by default written as it was read. For any other
    /// model it is Z for STL, and otherwise Y.
    std::optional<UpAxis> up;
    /// Multiplies every length, those of skins, clips and morph targets too. From 1e-12 to 1e12. Between two formats
    /// that have a unit, lengths are converted as well. STL does not state its millimetres, so to or from STL this
    /// takes the place of that conversion.
    std::optional<double> scale;
    /// For OBJ and PLY.
    ColorEncoding vertexColors = ColorEncoding::Srgb;
    /// Asked, once all is ready, about files that would be replaced without having been named, and about a model that
    /// would lose something by being written over itself. If it says no, nothing is written and Cancelled is thrown.
    /// Without it, FileError is. It is not asked about the files that go with a named one which is replaced too.
    std::function<bool(const std::vector<std::filesystem::path>&)> mayReplace;
    /// Whether a file must never be replaced, such as a height map that the job has read. The files that the model was
    /// read from are protected without it.
    std::function<bool(const std::filesystem::path&)> isInUse;
    /// Treats the named file like any other, so that nothing is replaced unless `mayReplace` agrees.
    bool keepsExisting = false;
};

struct WriteReport {
    std::vector<std::filesystem::path> files;
    /// One line for each thing that the format could not hold.
    Diagnostics warnings;
    /// What a model's files hold. A format without nodes has a copy of a mesh for each time that it is placed.
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
};

/// Writes the format that the extension names, with the files that go beside it. Every influence is written as it is.
/// Earlier files are replaced only once all the new ones are whole. A QC that was read is written with its whole tree
/// into the folder of `path`, and lies deeper in that if it names files above its own. WriteReport::files starts with
/// it. Throws OptionError for another extension or a model that is not valid, FileError, or LimitError.
WriteReport writeModel(const Model& model, const std::filesystem::path& path, const WriteOptions& options = {},
                       const JobControl& job = {});

/// Puts a model under a root node that scales and turns it as converting it to the other's format would, so that the
/// two can be compared. It does nothing if they agree, or either was not read from a file. Throws OptionError.
void matchUnitsAndAxes(Model& model, const Model& reference);

/// Makes a model that a program has built like one that was read from an OBJ with that axis up. It must have only
/// shapes, and no source yet.
void adoptBareMeshes(Model& model, UpAxis up);

} // namespace tessera
