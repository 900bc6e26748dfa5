#include <tessera/formats.h>

#include "formats/file_format.h"
#include "formats/input.h"
#include "formats/source.h"
#include "formats/writers.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {
namespace {

struct FormatEntry {
    const char* extension;
    void (*read)(Input&);
    void (*write)(const Model&, Output&);
};

/// In the order of FileFormat.
constexpr FormatEntry formats[] = {
    {".glb", readGltf, writeGlb}, {".gltf", readGltf, writeGltf}, {".obj", readObj, writeObj},
    {".ply", readPly, writePly},  {".stl", readStl, writeStl},    {".smd", readSmd, writeSmd},
};

void requireFrameRate(double fps)
{
    if (!(fps >= 0.001 && fps <= 10000))
        throw OptionError("The frame rate must be from 0.001 to 10,000.");
}

/// Puts right what writers and viewers rely on, and files get wrong.
void repair(Input& input)
{
    for (Shape& shape : input.result.model.shapes) {
        for (Primitive& primitive : shape.primitives) {
            repairDirections(primitive.mesh);
            Attribute* colors = primitive.mesh.find(attribute::color);
            if (colors && std::ranges::any_of(colors->values, [](float value) { return value < 0 || value > 1; })) {
                input.warn("vertex colours outside 0 to 1 are clamped.");
                for (float& value : colors->values)
                    value = std::clamp(value, 0.0F, 1.0F);
            }
        }
    }
}

} // namespace

std::optional<FileFormat> formatOf(const std::filesystem::path& path)
{
    for (std::size_t index = 0; index < std::size(formats); ++index) {
        if (lowerExtension(path) == formats[index].extension)
            return FileFormat(index);
    }
    return std::nullopt;
}

FileFormat requireOutputFormat(const std::filesystem::path& path)
{
    if (const auto format = formatOf(path))
        return *format;
    throw OptionError(path.string() + ": the extension picks the format. Use .glb, .gltf, .obj, .ply, .stl or .smd.");
}

FileFormat requireInputFormat(const std::filesystem::path& path)
{
    if (const auto format = formatOf(path))
        return *format;
    throw FileError(
        path.string() +
        (lowerExtension(path) == ".vta"
             ? ": VTA flex files are not supported yet. Give the reference SMD alone."
             : ": this is no kind of model that Tessera reads. Give it .glb, .gltf, .obj, .ply, .stl or .smd."));
}

void requireRoomFor(double bytes, const std::filesystem::path& path)
{
    if (formatOf(path) == FileFormat::Glb && bytes > UINT32_MAX) {
        throw LimitError(fmt::format(
            "{}: this needs {:.1f} GiB, and the limit of a GLB is 4 GiB. Write .gltf or .ply, or ask for less.",
            path.string(), bytes / (1 << 30)));
    }
}

ReadResult readModelBytes(const std::filesystem::path& path, std::string bytes, const ReadOptions& options,
                          const JobControl& job)
{
    const FileFormat format = requireInputFormat(path);
    requireFrameRate(options.fps);
    if (format != FileFormat::Smd && !options.animations.empty())
        throw OptionError(path.string() + ": animation files can be added only to an SMD reference. Leave them out.");
    Input input(path, std::move(bytes), options, job);
    if (input.bytes.empty())
        input.fail("", "the file is empty. Export or copy it again.");
    formats[std::size_t(format)].read(input);
    const Model& model = input.result.model;
    if (countMeshes(model).triangles == 0 && model.clips.empty() && (format > FileFormat::Gltf || model.shapes.empty()))
        input.fail("", "the file holds no faces. Export it as a mesh.");
    repair(input);
    if (const auto source = std::const_pointer_cast<ModelSource>(model.source)) {
        source->files = {path};
        source->files.insert(source->files.end(), options.animations.begin(), options.animations.end());
        source->files.insert(source->files.end(), input.companions.begin(), input.companions.end());
    }
    return std::move(input.result);
}

ReadResult readModel(const std::filesystem::path& path, const ReadOptions& options, const JobControl& job)
{
    requireInputFormat(path);
    return readModelBytes(path, readFile(path), options, job);
}

WriteReport writeModel(const Model& model, const std::filesystem::path& path, const WriteOptions& options,
                       const JobControl& job)
{
    const FormatEntry& format = formats[std::size_t(requireOutputFormat(path))];
    requireFrameRate(options.fps);
    if (const FileFormat kind = requireOutputFormat(path);
        kind > FileFormat::Gltf && kind != FileFormat::Smd && countMeshes(model).triangles == 0)
        throw FileError(path.string() + ": the model has no triangles, and this format holds nothing else. Give an SMD "
                                        "animation with --animation, after its reference.");
    Output output(path, options, job);
    // A file that is being replaced gives up the files that belong to it. Any other still needs them.
    if (std::error_code ignored; model.source && !model.source->files.empty() &&
                                 !std::filesystem::equivalent(model.source->files[0], path, ignored))
        output.spared = model.source->files;
    format.write(model, output);
    return output.commit();
}

} // namespace tessera
