#include "base/files.h"
#include "base/text.h"
#include "formats/format_table.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

bool allows(const FormatRow& row, FileAccess access)
{
    if (access == FileAccess::ReadAsFlexes)
        return row.format.isFlexFile;
    return access == FileAccess::Read ? row.read != nullptr : row.write != nullptr;
}

} // namespace

const FormatRow* formats::findRow(const std::filesystem::path& path)
{
    const std::string extension = lowerExtension(path);
    for (const FormatRow& row : formatTable()) {
        if (row.format.extension == extension)
            return &row;
    }
    return nullptr;
}

const FormatRow& formats::requireRow(const std::filesystem::path& path, FileAccess access)
{
    const FormatRow* row = findRow(path);
    if (row && allows(*row, access))
        return *row;
    const std::string extensions = listAlternatives(fileFormats(access), &FileFormat::extension);
    if (access == FileAccess::Write)
        throw OptionError(fmt::format("{}: the extension picks the format. Use {}.", path.string(), extensions));
    if (access == FileAccess::ReadAsFlexes)
        throw FileError(
            fmt::format("{}: flexes are read from {} only. Export them as that.", path.string(), extensions));
    if (row)
        throw FileError(fmt::format("{}: {}", path.string(), row->refusal));
    throw FileError(
        fmt::format("{}: this is no kind of model that Tessera reads. Give it {}.", path.string(), extensions));
}

std::vector<const FileFormat*> fileFormats(FileAccess access)
{
    std::vector<const FileFormat*> formats;
    for (const FormatRow& row : formatTable()) {
        if (allows(row, access))
            formats.push_back(&row.format);
    }
    return formats;
}

const FileFormat* findFormat(const std::filesystem::path& path)
{
    const FormatRow* row = findRow(path);
    return row ? &row->format : nullptr;
}

const FormatRow& formats::rowOfFormat(const FileFormat& format)
{
    return requireRow("any" + std::string(format.extension), FileAccess::Read);
}

double metresPerUnit(const FileFormat& format)
{
    return rowOfFormat(format).metresPerUnit;
}

double bytesPerTriangle(const FileFormat& format)
{
    return rowOfFormat(format).bytesPerTriangle;
}

const FileFormat& requireFormat(const std::filesystem::path& path, FileAccess access)
{
    return requireRow(path, access).format;
}

void requireRoomFor(double bytes, const std::filesystem::path& path)
{
    const FormatRow* row = findRow(path);
    if (!row || bytes <= row->maxBytes)
        return;
    constexpr double gibibyte = 1 << 30;
    std::string kind(row->format.extension.substr(1));
    std::ranges::transform(kind, kind.begin(), [](char c) { return c >= 'a' ? char(c - 'a' + 'A') : c; });
    throw LimitError(fmt::format("{}: this needs {:.1f} GiB, and the limit of a {} is {:.3g} GiB. {}", path.string(),
                                 bytes / gibibyte, kind, row->maxBytes / gibibyte, row->adviceIfTooLarge));
}

} // namespace tessera
