#include "base/files.h"
#include "base/parallel.h"
#include "base/planet_images.h"
#include "base/text.h"
#include "images/tiff.h"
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

/// Nothing if the name is of no known unit.
std::optional<double> metresPer(const std::string& unit)
{
    const std::string name = lowerCase(unit);
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (name == "ft" || name == "us-ft" || name == "ftus" || has("foot") || has("feet"))
        return 0.3048;
    for (const auto& [symbol, start, metres] :
         {std::tuple("km", "kilomet", 1e3), std::tuple("m", "met", 1.0), std::tuple("dm", "decimet", 0.1),
          std::tuple("cm", "centimet", 0.01), std::tuple("mm", "millimet", 1e-3)}) {
        if (name == symbol || name.starts_with(start))
            return metres;
    }
    return std::nullopt;
}

/// In metres.
double chooseUnit(const RasterFile& file, std::optional<HeightUnit> given, ElevationResult& result)
{
    const std::optional<double> stated = metresPer(file.unit);
    const double otherwise = given == HeightUnit::Feet ? 0.3048 : given == HeightUnit::Kilometres ? 1000 : 1;
    if (stated && given && stated != otherwise)
        result.warnings.push_back(Diagnostic(DiagnosticCode::NoEffect,
                                             fmt::format("it says that its heights are in {}.", singleLine(file.unit)))
                                      .withAdvice("{} has no effect.", {OptionId::HeightUnit}));
    if (!stated && !given && file.isMappedInFeet)
        throw UnknownUnitError(
            Diagnostic(DiagnosticCode::UnknownUnit,
                       "it is mapped in feet, and does not say whether its heights are feet or metres.")
                .withPrefix(file.inputs[0].string() + ": ", file.inputs[0])
                .withAdvice("Say which with {}.", {OptionId::HeightUnit}));
    return stated.value_or(otherwise);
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

void warnOfGuesses(const RasterFile& file, bool guessesUnit, std::span<const float> metres, ElevationResult& result)
{
    if (!file.corners && std::abs(file.size.x - 2.0 * file.size.y) > 2 + 0.01 * file.size.x)
        result.warnings.emplace_back(
            DiagnosticCode::InputNotice,
            fmt::format(
                "it does not say where it lies, and at {}x{} is not 2:1, so it is stretched to cover the globe.",
                file.size.x, file.size.y));
    const auto [least, greatest] = std::ranges::minmax(metres);
    if (!result.map.isRegional() && guessesUnit && least < greatest && greatest - least < 40)
        result.warnings.push_back(
            Diagnostic(
                DiagnosticCode::InputNotice,
                fmt::format("its heights run only from {:.3g} to {:.3g}, and are taken as metres.", least, greatest))
                .withAdvice("If they are kilometres, set {} to km.", {OptionId::HeightUnit}));
}

ElevationResult elevationOf(const RasterFile& file, const ReadOptions& options, std::size_t maxPixels,
                            const JobControl& job)
{
    const std::string name = file.inputs[0].string();
    ElevationResult result{.inputs = file.inputs};
    const double unit = chooseUnit(file, options.heightUnit, result);
    const double shrink = std::min(std::sqrt(double(maxPixels) / file.size.x / file.size.y), 1.0);
    const glm::ivec2 size = glm::max(glm::ivec2(glm::dvec2(file.size) * shrink), 1);
    if (size != file.size)
        result.warnings.emplace_back(
            DiagnosticCode::InputLoss,
            fmt::format("it is reduced from {}x{} to {}x{} to fit in memory. Cut out a part to keep all its detail.",
                        file.size.x, file.size.y, size.x, size.y));
    const std::shared_ptr<float[]> values = file.read(size, subJob(job, 0, 0.9));
    const std::span metres(values.get(), std::size_t(size.x) * size.y);
    // A planetary map's offset is the body's radius.
    const bool offsetIsRadius = file.offset * unit > 1e5;
    for (float& value : metres)
        value = float((value * file.scale + (offsetIsRadius ? 0 : file.offset)) * unit);
    if (std::ranges::any_of(metres, [](float value) { return std::isinf(value); }) ||
        std::ranges::all_of(metres, [](float value) { return std::isnan(value); }))
        throw FileError(name + ": it holds no heights, only the value for no data or a scale that makes no sense.");
    const double bridged = double(planet::fillHoles(metres, size, subJob(job, 0.9, 1))) / double(metres.size());
    if (bridged > 0.05 && !file.isWarped)
        result.warnings.emplace_back(
            DiagnosticCode::InputNotice,
            fmt::format("{:.0f}% of it has no data, and is filled in from around.", 100 * bridged));

    result.map.metres = {size, values};
    result.map.radius = offsetIsRadius ? file.offset * unit : file.radius;
    if (file.corners)
        place(result.map, values.get(), *file.corners);
    warnOfGuesses(file, !metresPer(file.unit) && !options.heightUnit, metres, result);
    for (Diagnostic& warning : result.warnings)
        warning = warning.withPrefix(name + ": ", file.inputs[0]);
    return result;
}

} // namespace

std::span<const std::string_view> elevationExtensions()
{
    return extensions;
}

bool base::isUnsignedImage(const std::filesystem::path& path)
{
    const Container container = containerOf(path);
    return container == Container::Png || (container == Container::Tiff && kindOfTiff(path) != TiffKind::Numbers);
}

void base::requireWorldMap(const std::filesystem::path& path, const ReadOptions& options, const JobControl& job)
{
    const Container container = containerOf(path);
    const TiffKind kind = container == Container::Tiff ? kindOfTiff(path) : TiffKind::Picture;
    const bool isUntagged = kind == TiffKind::Picture || kind == TiffKind::Grey;
    if (container == Container::Other || (isUntagged && !hasSidecar(path)))
        return;
    const RasterFile file(path, options, withoutProgress(job));
    const auto isNear = [](const glm::dvec2& a, const glm::dvec2& b) { return glm::distance(a, b) < 2; };
    if (!file.corners || (isNear((*file.corners)[0], {-180, 90}) && isNear((*file.corners)[1], {180, -90})))
        return;
    throw FileError(fmt::format(
        "{}: it runs from longitude {:.4g} to {:.4g} and latitude {:.4g} to {:.4g}, but a planet's colour map is laid "
        "over the whole globe from -180. 'gdalwarp -t_srs EPSG:4326 -te -180 -90 180 90' makes such a map.",
        path.string(), (*file.corners)[0].x, (*file.corners)[1].x, (*file.corners)[1].y, (*file.corners)[0].y));
}

std::optional<ElevationResult> readElevation(const std::filesystem::path& path, const JobControl& job,
                                             std::size_t maxPixels, const ReadOptions& options)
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
        return elevationOf(RasterFile(path, options, withoutProgress(job)), options, maxPixels, job);
    }
    const TiffKind kind = container == Container::Tiff ? kindOfTiff(path) : TiffKind::Grey;
    if (kind == TiffKind::Picture || kind == TiffKind::TaggedPicture || (kind == TiffKind::Grey && !hasSidecar(path)))
        return std::nullopt;
    const RasterFile file(path, options, withoutProgress(job));
    const bool saysMetres = file.corners || file.scale != 1 || file.offset != 0;
    if (kind != TiffKind::Numbers && (!saysMetres || file.isInColor))
        return std::nullopt;
    return elevationOf(file, options, maxPixels, job);
}

} // namespace tessera
