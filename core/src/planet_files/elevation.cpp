#include "base/files.h"
#include "base/height_image.h"
#include "base/parallel.h"
#include "base/text.h"
#include "images/pixels.h"
#include "planet_files/holes.h"
#include "planet_files/raster_file.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

using planet::RasterFile;

constexpr std::string_view extensions[] = {".tif", ".tiff", ".hgt", ".nc",  ".grd", ".img", ".asc", ".bil", ".flt",
                                           ".dem", ".dt0",  ".dt1", ".dt2", ".lbl", ".jp2", ".xyz", ".bt"};

/// Those that may well hold elevation, but are not read.
constexpr std::string_view unreadExtensions[] = {".zip", ".gz", ".gpkg", ".vrt", ".cub", ".dat", ".adf", ".sdat"};

enum class Container { Other, Png, Tiff };

Container containerOf(const std::filesystem::path& path)
{
    const std::string start = firstBytesOf(path);
    using namespace std::string_view_literals;
    const bool isTiff = std::ranges::any_of(std::array{"II*"sv, "II+"sv, "MM\0*"sv, "MM\0+"sv},
                                            [&](std::string_view signature) { return start.starts_with(signature); });
    return isTiff ? Container::Tiff : start.starts_with("\x89PNG") ? Container::Png : Container::Other;
}

/// A file beside it in which GDAL would look for its place.
bool hasSidecar(const std::filesystem::path& path)
{
    const auto hasTwin = [&](const char* extension) {
        return exists(std::filesystem::path(path).replace_extension(extension));
    };
    return hasTwin(".tfw") || hasTwin(".pgw") || std::filesystem::exists(os::pathOf(path.string() + ".aux.xml"));
}

double metresPer(const std::string& unit)
{
    const std::string name = lowerCase(unit);
    if (name == "km" || name.starts_with("kilomet"))
        return 1000;
    if (name == "ft" || name.ends_with("foot") || name == "feet" || name == "us-ft" || name == "ftus")
        return 0.3048;
    return name == "cm" || name.starts_with("centimet") ? 0.01 : 1;
}

void turnIntoMetres(std::span<float> values, const RasterFile& file)
{
    const double unit = metresPer(file.unit);
    // A planetary map's offset is the body's radius.
    const double offset = file.offset * unit > 1e5 ? 0 : file.offset;
    for (float& value : values)
        value = float((value * file.scale + offset) * unit);
}

/// Keeps the first columns of every row.
void narrow(float* values, glm::ivec2& size, int columns)
{
    for (std::ptrdiff_t y = 1; y < size.y; ++y)
        std::copy_n(values + y * size.x, columns, values + y * columns);
    size.x = columns;
}

/// Gives the map the file's place, with the north on top and no longitude twice.
void place(ElevationMap& map, float* values, const std::array<glm::dvec2, 2>& corners)
{
    glm::ivec2& size = map.metres.size;
    for (std::ptrdiff_t y = 0; corners[0].y < corners[1].y && y < size.y / 2; ++y)
        std::swap_ranges(values + y * size.x, values + (y + 1) * size.x, values + (size.y - 1 - y) * size.x);
    map.west = corners[0].x;
    map.east = corners[1].x;
    std::tie(map.south, map.north) = std::minmax(corners[0].y, corners[1].y);
    const glm::dvec2 pixel = glm::dvec2(map.east - map.west, map.north - map.south) / glm::dvec2(size);
    if (map.east - map.west < 360 - 0.75 * pixel.x)
        return;
    if (const auto once = int(std::lround(360 / pixel.x)); once > 0 && once < size.x)
        narrow(values, size, once);
    map.west = std::round(map.west * 0x1p30) * 0x1p-30; // so that adding a turn is exact
    map.east = map.west + 360;
    map.south = map.south < 0.75 * pixel.y - 90 ? std::min(map.south, -90.0) : map.south;
    map.north = map.north > 90 - 0.75 * pixel.y ? std::max(map.north, 90.0) : map.north;
}

void warnOfGuesses(const RasterFile& file, std::span<const float> metres, ElevationResult& result)
{
    if (!file.corners && std::abs(file.size.x - 2.0 * file.size.y) > 2 + 0.01 * file.size.x)
        result.warnings.push_back(fmt::format(
            "it does not say where it lies, and at {}x{} is not 2:1, so it is stretched to cover the globe.",
            file.size.x, file.size.y));
    const auto [least, greatest] = std::ranges::minmax(metres);
    if (file.isMappedInFeet && file.unit.empty())
        result.warnings.push_back(fmt::format("it is mapped in feet, but its heights have no unit and are taken as "
                                              "metres. If they are feet, give the height range {:.1f},{:.1f}.",
                                              0.3048 * least, 0.3048 * greatest));
    if (!result.map.isRegional() && file.unit.empty() && least < greatest && greatest - least < 40)
        result.warnings.push_back(fmt::format("its heights run only from {:.3g} to {:.3g}, and are taken as metres. If "
                                              "they are kilometres, give the height range {:.0f},{:.0f}.",
                                              least, greatest, 1000 * least, 1000 * greatest));
}

ElevationResult elevationOf(const RasterFile& file, const std::string& name, std::size_t maxPixels,
                            const JobControl& job)
{
    ElevationResult result;
    const double shrink = std::min(std::sqrt(double(maxPixels) / file.size.x / file.size.y), 1.0);
    const glm::ivec2 size = glm::max(glm::ivec2(glm::dvec2(file.size) * shrink), 1);
    if (size != file.size)
        result.warnings.push_back(
            fmt::format("it is reduced from {}x{} to {}x{} to fit in memory. Cut out a part to keep all its detail.",
                        file.size.x, file.size.y, size.x, size.y));
    const std::shared_ptr<float[]> values = file.read(size, subJob(job, 0, 0.9));
    const std::span metres(values.get(), std::size_t(size.x) * size.y);
    turnIntoMetres(metres, file);
    if (std::ranges::any_of(metres, [](float value) { return std::isinf(value); }) ||
        std::ranges::all_of(metres, [](float value) { return std::isnan(value); }))
        throw FileError(name + ": it holds no heights, only the value for no data or a scale that makes no sense.");
    const double bridged = double(planet::fillHoles(metres, size, subJob(job, 0.9, 1))) / double(metres.size());
    if (bridged > 0.05 && !file.isWarped)
        result.warnings.push_back(
            fmt::format("{:.0f}% of it has no data, and is filled in from around.", 100 * bridged));

    result.map.metres = {size, values};
    result.map.radius = file.radius;
    if (file.corners)
        place(result.map, values.get(), *file.corners);
    warnOfGuesses(file, metres, result);
    for (std::string& warning : result.warnings)
        warning.insert(0, name + ": ");
    return result;
}

} // namespace

std::span<const std::string_view> elevationExtensions()
{
    return extensions;
}

bool isUnsignedImage(const std::filesystem::path& path)
{
    const Container container = containerOf(path);
    return container == Container::Png || (container == Container::Tiff && kindOfTiff(path) != TiffKind::Numbers);
}

std::optional<ElevationResult> readElevation(const std::filesystem::path& path, const JobControl& job,
                                             std::size_t maxPixels)
{
    if (maxPixels < 1 || maxPixels > INT32_MAX)
        throw OptionError("An elevation map may have from 1 to 2,147,483,647 pixels.");
    const Container container = containerOf(path);
    if (container == Container::Other) {
        if (std::ranges::count(unreadExtensions, lowerExtension(path)) > 0)
            throw FileError(
                path.string() +
                ": Tessera does not read this kind of file. Unpack it, or make a GeoTIFF of it with gdal_translate.");
        if (std::ranges::count(extensions, lowerExtension(path)) == 0 || lowerExtension(path).starts_with(".tif"))
            return std::nullopt;
        return elevationOf(RasterFile(path), path.string(), maxPixels, job);
    }
    const TiffKind kind = container == Container::Tiff ? kindOfTiff(path) : TiffKind::Grey;
    if (kind == TiffKind::Picture || (kind == TiffKind::Grey && !hasSidecar(path)))
        return std::nullopt;
    const RasterFile file(path);
    const bool saysMetres = file.corners || file.scale != 1 || file.offset != 0;
    if (kind != TiffKind::Numbers && (!saysMetres || file.isInColor))
        return std::nullopt;
    return elevationOf(file, path.string(), maxPixels, job);
}

} // namespace tessera
