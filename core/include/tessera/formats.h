#pragma once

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
    Support clips = Support::None; ///< Sampled at a frame rate.
    Support morphTargets = Support::None;
};

struct FileFormat {
    /// In lower case: ".glb".
    std::string_view extension;
    /// "glTF". Formats that store the same things in different ways share it.
    std::string_view name;
    /// For a file dialog: "Binary glTF".
    std::string_view title;
    FormatCapabilities holds;
    /// Whether animations are files of their own in this format, for ReadOptions::animations.
    bool hasAnimationFiles = false;
    /// Whether the format says which way is up. If not, the options do.
    bool fixesUpAxis = false;
    /// Whether it is for slicers, which want a closed mesh that stands on −Z.
    bool isForPrinting = false;
};

enum class FileAccess { Read, Write };

/// Those that readModel() or writeModel() takes. Later releases may add more.
[[nodiscard]] std::vector<const FileFormat*> fileFormats(FileAccess access);

/// By the extension, in any letter case; null if it is no model's. Tessera knows some that it cannot read or write.
[[nodiscard]] const FileFormat* findFormat(const std::filesystem::path& path);

/// The same, but it throws as readModel() or writeModel() would if they do not take that extension.
const FileFormat& requireFormat(const std::filesystem::path& path, FileAccess access);

/// Throws LimitError if the path's format cannot hold that many bytes, which is worth knowing before they are made.
void requireRoomFor(double bytes, const std::filesystem::path& path);

enum class ColorEncoding { Srgb, Linear };

struct ReadOptions {
    /// SMD animations for an SMD reference, whose bones they match by name. Each becomes a clip named as its file.
    std::vector<std::filesystem::path> animations;
    /// How fast SMD's frames play.
    double fps = 30;
    std::uint64_t maxTriangles = defaultMaxTriangles;
    /// For a format that fixes none. The model is turned so that +Y is up.
    UpAxis up = UpAxis::Y;
    /// How OBJ and PLY hold vertex colours. In a Model they are always linear.
    ColorEncoding vertexColors = ColorEncoding::Srgb;
    /// Further folders to look for textures and buffers in. A buffer that is neither in one of these nor in the model's
    /// folder, or below them, is refused. An image or material library from elsewhere is named in a warning.
    std::vector<std::filesystem::path> texturePaths;
    /// Refuse those too. Links are followed to where they lead.
    bool confine = false;

    bool operator==(const ReadOptions&) const = default;
};

/// A model needs a file that ReadOptions does not allow to be read.
class OutsideFolderError : public FileError {
public:
    OutsideFolderError(const std::string& message, std::filesystem::path place)
        : FileError(message), folder(std::move(place))
    {
    }

    /// What ReadOptions::texturePaths would have to hold.
    std::filesystem::path folder;
};

struct ReadResult {
    Model model;
    std::vector<std::string> warnings;
    /// SMD materials for which no image lies beside the file, as is usual.
    std::vector<std::string> missingTextures;
    /// Every file that was read, the model's own first.
    std::vector<std::filesystem::path> inputs;
};

/// Reads a file in the format that its extension names, and the local files that it refers to.
/// Throws FileError with the file, the place and the cause, LimitError, or OptionError.
[[nodiscard]] ReadResult readModel(const std::filesystem::path& path, const ReadOptions& options = {},
                                   const JobControl& job = {});

/// An image's numbers, with no colour management: whole ones scaled so that the largest possible is 1, and
/// floating-point ones as they are. Colours give their brightness, and what is transparent is 0. Throws FileError.
[[nodiscard]] HeightMap readHeightMap(const std::filesystem::path& path);

enum class Engine { Source, GoldSrc };

struct WriteOptions {
    /// Reverse every triangle, and leave normals alone.
    bool flipWinding = false;
    /// For SMD: how often clips from other formats are sampled.
    double fps = 30;
    /// For SMD: whose layout to write and limits to warn of. By default GoldSrc's if the model was read from an SMD
    /// without link lists and still needs none, and otherwise Source's.
    std::optional<Engine> engine;
    /// For a format that fixes none.
    UpAxis up = UpAxis::Y;
    /// Multiplies every length, those of skins, clips and morph targets too. From 1e-12 to 1e12.
    double scale = 1;
    /// For OBJ and PLY.
    ColorEncoding vertexColors = ColorEncoding::Srgb;
    /// Asked, once all is ready, if files beside the main one would be replaced. If it says no, nothing is written and
    /// Cancelled is thrown. Without it they are replaced, and named in a warning.
    std::function<bool(const std::vector<std::filesystem::path>&)> mayReplace;
};

struct WriteReport {
    std::vector<std::filesystem::path> files;
    /// One line for each thing that the format could not hold.
    std::vector<std::string> warnings;
};

/// Writes the format that the extension names, with the files that go beside it. Every influence is written as it is.
/// Earlier files are replaced only once all the new ones are whole.
/// Throws OptionError for another extension or a model that is not valid, FileError, or LimitError.
WriteReport writeModel(const Model& model, const std::filesystem::path& path, const WriteOptions& options = {},
                       const JobControl& job = {});

} // namespace tessera
