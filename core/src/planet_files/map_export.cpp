#include "base/file_set.h"
#include "base/text.h"
#include "images/images.h"
#include "planet_files/flow_map.h"
#include "planet_files/ground_maps.h"

#include <nlohmann/json.hpp>

#include <bit>

namespace tessera {
namespace {

using namespace planet;

using MapKind = PlanetMapOptions::Kind;

constexpr double mostMapSamples = 3e8;
/// All its tiles are in memory at once, at 30 bytes a sample. This takes the largest landscape of Unreal's.
constexpr double mostFlowSamples = 7e7;

bool isRaw(const std::filesystem::path& path)
{
    return lowerExtension(path) == ".r16" || lowerExtension(path) == ".raw";
}

std::string encodeHeights(std::span<const float> metres, const glm::ivec2& size, const glm::dvec2& range, bool raw)
{
    const double scale = range.y > range.x ? UINT16_MAX / (range.y - range.x) : 0;
    Buffer<std::uint16_t> values(metres.size());
    std::ranges::transform(metres, values.begin(),
                           [&](float height) { return std::uint16_t(std::lround((height - range.x) * scale)); });
    static_assert(std::endian::native == std::endian::little);
    return raw ? std::string(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes())
               : encodePng(makeImage(size, std::move(values)));
}

std::string encodeLook(const Terrain& terrain, const MapGrid& mapGrid, MapKind kind, const JobControl& job)
{
    Buffer<glm::u8vec3> pixels(mapGrid.pixels());
    paintMap(terrain, mapGrid, job, [&](const glm::ivec2& pixel, const Look& look) {
        pixels[mapGrid.indexOf(pixel)] = kind == MapKind::Color ? look.color : look.normal;
    });
    return encodePng(makeImage(mapGrid.size, std::move(pixels)));
}

/// The files of one piece, for a kind that depends on no other piece.
std::vector<std::string> encodePiece(const Terrain& terrain, const MapGrid& mapGrid, MapKind kind,
                                     const JobControl& job)
{
    if (kind == MapKind::Water)
        return {encodePng(waterMapOf(terrain, mapGrid, job))};
    if (kind != MapKind::Splat)
        return {encodeLook(terrain, mapGrid, kind, job)};
    const std::array<RgbaImage, 2> maps = splatMapsOf(terrain, mapGrid, job);
    return {encodePng(maps[0]), encodePng(maps[1])};
}

std::vector<std::filesystem::path> pathsOf(const SheetLayout& layout, MapKind kind, const std::filesystem::path& path)
{
    std::vector<std::filesystem::path> paths;
    for (int piece = 0; piece < layout.pieces(); ++piece) {
        for (const char* image : kind == MapKind::Splat ? std::vector{"_0", "_1"} : std::vector{""})
            paths.push_back(withSuffix(path, layout.suffixOf(piece) + image));
    }
    if (kind == MapKind::Splat)
        paths.push_back(std::filesystem::path(path).replace_extension(".json"));
    return paths;
}

} // namespace

void validate(const PlanetMapOptions& map, const PlanetOptions& planet)
{
    checkPlanetOptions(planet);
    if (map.region)
        checkRegion(*map.region, planet);
    if (std::min(map.size.x, map.size.y) < 2 || std::max(map.size.x, map.size.y) > 32768)
        throw OptionError("A map must have from 2 to 32,768 samples a side.");
    const double most = map.kind == MapKind::Flow ? mostFlowSamples : mostMapSamples;
    if (double(map.size.x) * map.size.y * (map.region ? map.region->tiles.x * map.region->tiles.y : 1) > most)
        throw LimitError("Those maps pass the limit of " + groupDigits(most / 1e6) +
                         " million samples in all. Ask for smaller ones.");
}

PlanetMapReport exportPlanetMap(const PlanetOptions& planet, const PlanetMapOptions& map,
                                const std::filesystem::path& path, const WriteOptions& options, const JobControl& job)
{
    validate(map, planet);
    const bool ofHeights = map.kind == MapKind::Height;
    if (!path.empty() && lowerExtension(path) != ".png" && !(ofHeights && isRaw(path)))
        throw OptionError(path.string() + ": a map is written as .png, or for heights also as .r16.");
    const Terrain terrain(planet);
    const SheetLayout layout(terrain, map.region);
    PlanetMapReport report;
    report.spacing = stepsOfMap(layout, map.size);
    report.written.warnings = layout.warnings();
    if (path.empty() && !ofHeights)
        return report;
    FileSet files(options);
    if (!path.empty())
        report.written.files = pathsOf(layout, map.kind, path);
    for (const std::filesystem::path& file : report.written.files)
        files.requireNotInUse(file);
    auto next = report.written.files.begin();

    const double pieces = layout.pieces();
    std::vector<Buffer<float>> heights;
    for (int piece = 0; map.kind != MapKind::Flow && piece < layout.pieces(); ++piece) {
        const MapGrid mapGrid = map.region ? gridOfSheet(layout, piece, map.size) : gridOfGlobe(terrain, map.size);
        const JobControl part = subJob(job, 0.9 * piece / pieces, 0.9 * (piece + 1) / pieces);
        if (ofHeights) {
            const auto [low, high] = std::ranges::minmax(heights.emplace_back(metresOf(terrain, mapGrid, part)));
            const glm::dvec2 before = piece == 0 ? glm::dvec2(low, high) : report.heightRange;
            report.heightRange = {std::min<double>(before.x, low), std::max<double>(before.y, high)};
        } else {
            for (const std::string& bytes : encodePiece(terrain, mapGrid, map.kind, part))
                files.putNamed(*next++, bytes);
        }
    }
    for (std::size_t piece = 0; !path.empty() && piece < heights.size(); ++piece) {
        checkpoint(job, 0.9 + 0.1 * double(piece) / pieces);
        files.putNamed(*next++, encodeHeights(heights[piece], map.size, report.heightRange, isRaw(path)));
    }
    if (map.kind == MapKind::Flow) {
        for (const Image<std::uint16_t>& flow : flowMapsOf(layout, map.size, subJob(job, 0, 0.9))) {
            checkpoint(job, 0.9);
            files.putNamed(*next++, encodePng(flow));
        }
    }
    if (map.kind == MapKind::Splat)
        files.put(*next, nlohmann::json{{"materials", splatMaterials}}.dump(2) + "\n");
    files.commit(job);
    return report;
}

} // namespace tessera
