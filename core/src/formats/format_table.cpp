// A new format is a folder beside this file and a row here. Dialogs, help, warnings of losses, the manual's table and
// the fuzz targets are all made from the rows.

#include "formats/format_table.h"

#include "formats/3mf/format.h"
#include "formats/fbx/format.h"
#include "formats/gltf/format.h"
#include "formats/obj/format.h"
#include "formats/ply/format.h"
#include "formats/smd/format.h"
#include "formats/stl/format.h"

namespace tessera::inline formats {
namespace {

using enum Support;

constexpr FormatCapabilities gltfHolds{.normals = Full,
                                       .tangents = Full,
                                       .texCoords = Full,
                                       .colors = Full,
                                       .otherAttributes = Full,
                                       .materials = Full,
                                       .separateShapes = Full,
                                       .hierarchy = Full,
                                       .skins = Full,
                                       .clips = Full,
                                       .morphTargets = Full};

constexpr FileFormat gltfFormat(std::string_view extension, std::string_view title)
{
    return {.extension = extension,
            .name = "glTF",
            .title = title,
            .holds = gltfHolds,
            .hasAnimationFiles = true,
            .fixesUpAxis = true};
}

constexpr FormatCapabilities smdHolds{.normals = Full,
                                      .texCoords = Partial,
                                      .materials = Full,
                                      .hierarchy = Partial,
                                      .skins = Full,
                                      .clips = Partial,
                                      .morphTargets = Partial};

/// Version 3 has further texture coordinates, and a script's references are files of their own.
constexpr FormatCapabilities smdHoldsOfItsOwn(Support separateShapes)
{
    FormatCapabilities holds = smdHolds;
    holds.texCoords = Full;
    holds.separateShapes = separateShapes;
    return holds;
}

constexpr FormatRow rows[] = {
    {.format = gltfFormat(".glb", "Binary glTF"),
     .read = readGltf,
     .write = writeGlb,
     .keepsPoints = true,
     .occlusionMaps = OcclusionMaps::OfTheirOwn,
     .finishes = EveryFinish,
     .isFlatWithoutNormals = true,
     .metresPerUnit = 1,
     .maxBytes = UINT32_MAX,
     .adviceIfTooLarge = "Write .gltf or .ply, or ask for less."},

    {.format = gltfFormat(".gltf", "glTF"),
     .read = readGltf,
     .write = writeGltf,
     .keepsPoints = true,
     .occlusionMaps = OcclusionMaps::OfTheirOwn,
     .finishes = EveryFinish,
     .isFlatWithoutNormals = true,
     .metresPerUnit = 1},

    // An avatar is a GLB whose extensions refer to nodes, materials and morph targets, all of which keep their numbers.
    {.format = gltfFormat(".vrm", "VRM avatar"),
     .read = readGltf,
     .write = writeVrm,
     .keepsPoints = true,
     .occlusionMaps = OcclusionMaps::OfTheirOwn,
     .finishes = EveryFinish,
     .isFlatWithoutNormals = true,
     .metresPerUnit = 1,
     .maxBytes = UINT32_MAX,
     .adviceIfTooLarge = "Ask for less."},

    {.format = {".obj",
                "OBJ",
                "Wavefront OBJ",
                {.normals = Full, .texCoords = Partial, .colors = Partial, .materials = Full, .separateShapes = Full}},
     .read = readObj,
     .write = writeObj,
     .mayEncodeColors = true,
     .occlusionMaps = OcclusionMaps::InBaseImage,
     .finishes = Metal | NormalMaps | Glow | SpecularMaps | Translucency,
     .holdsCreases = true,
     .bytesPerTriangle = 95},

    {.format =
         {".ply", "PLY", "PLY", {.normals = Full, .texCoords = Partial, .colors = Partial, .otherAttributes = Partial}},
     .read = readPly,
     .write = writePly,
     .mayEncodeColors = true},

    {.format =
         {.extension = ".stl", .name = "STL", .title = "STL", .holds = {.normals = Partial}, .isForPrinting = true},
     .read = readStl,
     .write = writeStl,
     .metresPerUnit = 0.001,
     .usualUp = UpAxis::Z,
     .bytesPerTriangle = 50,
     .maxTriangles = UINT32_MAX,
     .adviceIfTooLarge = "Write PLY."},

    {.format = {.extension = ".3mf",
                .name = "3MF",
                .title = "3D Manufacturing Format",
                .holds = {.normals = Partial, .texCoords = Partial, .colors = Partial, .materials = Full},
                .fixesUpAxis = true,
                .isForPrinting = true},
     .read = read3mf,
     .write = write3mf,
     // The objects of a build plate stay apart. The meshes of any other model are one object, or a slicer would drop
     // each onto the bed.
     .holdsOfItsOwn =
         FormatCapabilities{
             .normals = Partial, .texCoords = Partial, .colors = Partial, .materials = Full, .separateShapes = Full},
     .metresPerUnit = 0.001,
     .bytesPerTriangle = 15,
     .maxTriangles = INT32_MAX,
     .adviceIfTooLarge = "Write PLY."},

    {.format = {.extension = ".smd",
                .name = "SMD",
                .title = "Studiomdl Data",
                .holds = smdHolds,
                .hasAnimationFiles = true,
                .fixesUpAxis = true,
                .takesFlexes = true},
     .read = readSmd,
     .write = writeSmd,
     .holdsOfItsOwn = smdHoldsOfItsOwn(None),
     .occlusionMaps = OcclusionMaps::InBaseImage,
     .finishes = NormalMaps | BackFaces | Translucency,
     .bytesPerTriangle = 240,
     .usualEngine = usualSmdEngine},

    {.format = {.extension = ".qc",
                .name = "QC",
                .title = "Studiomdl script",
                .holds = smdHolds,
                .fixesUpAxis = true,
                .isScript = true},
     .read = readQc,
     .write = writeQc,
     .holdsOfItsOwn = smdHoldsOfItsOwn(Full),
     .finishes = NormalMaps | BackFaces | Translucency,
     .bytesPerTriangle = 240,
     .usualEngine = usualSmdEngine},

    {.format = {.extension = ".fbx", .name = "FBX", .title = "FBX", .hasAnimationFiles = true, .fixesUpAxis = true},
     .read = readFbx,
     .metresPerUnit = 1},

    {.format = {.extension = ".vta", .name = "VTA", .title = "Vertex animation", .isFlexFile = true},
     .refusal = "a VTA holds only the flexes of a model. Open its QC, or give it to its reference SMD with the option "
                "flexes."},
};

} // namespace

std::span<const FormatRow> formatTable()
{
    return rows;
}

} // namespace tessera::inline formats
