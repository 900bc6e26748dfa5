#include <tessera/formats.h>

#include "formats/file_format.h"
#include "formats/writers.h"

#include <tessera/error.h>

namespace tessera {
namespace {

struct FormatEntry {
    const char* extension;
    void (*write)(const Model&, Output&);
};

/// In the order of FileFormat.
constexpr FormatEntry formats[] = {
    {".glb", writeGlb}, {".gltf", writeGltf}, {".obj", writeObj}, {".ply", writePly}, {".stl", writeStl},
};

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

void requireRoomFor(double bytes, const std::filesystem::path& path)
{
    if (formatOf(path) == FileFormat::Glb && bytes > UINT32_MAX) {
        throw LimitError(fmt::format(
            "{}: this needs {:.1f} GiB, and the limit of a GLB is 4 GiB. Write .gltf or .ply, or ask for less.",
            path.string(), bytes / (1 << 30)));
    }
}

WriteReport writeModel(const Model& model, const std::filesystem::path& path, const WriteOptions& options,
                       const JobControl& job)
{
    const FormatEntry& format = formats[std::size_t(requireOutputFormat(path))];
    Output output(path, options, job);
    format.write(model, output);
    return output.commit();
}

} // namespace tessera
