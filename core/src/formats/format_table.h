#pragma once

#include <tessera/formats.h>

namespace tessera::inline formats {

class Input;
class Output;

/// Where a format puts Material::bakedOcclusionMap.
enum class OcclusionMaps { None, InBaseImage, OfTheirOwn };

/// What a material may have beside its base colour, as bits.
enum Finish : unsigned {
    Metal = 1,
    NormalMaps = 2,
    OwnOcclusionMaps = 4,
    Glow = 8,
    SpecularMaps = 16,
    BackFaces = 32,
    Translucency = 64,
    EveryFinish = 127,
};

/// All that is known of a format outside its own folder.
struct FormatRow {
    FileFormat format;
    /// Fills Input::result. Null if the format is only known by name, and `refusal` then tells the user so.
    void (*read)(Input&) = nullptr;
    std::string_view refusal;
    /// Null if it cannot be written.
    void (*write)(const Model&, Output&) = nullptr;

    /// What it holds of a model that was read from it, where that is more.
    std::optional<FormatCapabilities> holdsOfItsOwn;
    /// Its source keeps points and lines, so a file with nothing else is worth reading.
    bool keepsPoints = false;

    /// It does not say whether vertex colours are sRGB or linear, so the options do.
    bool mayEncodeColors = false;
    OcclusionMaps occlusionMaps = OcclusionMaps::None;
    unsigned finishes = 0;
    bool holdsCreases = false;
    /// Its viewers must show a mesh that has no normals with flat faces.
    bool isFlatWithoutNormals = false;
    /// How long a 1 is in a model that is read from it or written to it; 0 if that is not known.
    double metresPerUnit = 0;
    /// If it fixes no axis: the one that its users have up.
    UpAxis usualUp = UpAxis::Y;

    double bytesPerTriangle = 30;
    double maxBytes = HUGE_VAL;
    double maxTriangles = HUGE_VAL;
    /// What to do about passing one of those.
    std::string_view adviceIfTooLarge;
    /// For a game engine's format: the engine that a model suits. Null for any other.
    Engine (*usualEngine)(const Model&) = nullptr;
};

/// In the order in which dialogs and help list them. The first is the one to offer.
std::span<const FormatRow> formatTable();

/// Null if there is none for the extension.
const FormatRow* findRow(const std::filesystem::path& path);

/// Throws as requireFormat() does.
const FormatRow& requireRow(const std::filesystem::path& path, FileAccess access);

const FormatRow& rowOfFormat(const FileFormat& format);

} // namespace tessera::inline formats
