#include "base/file_set.h"
#include "base/parallel.h"
#include "images/images.h"
#include "planet_files/pictures.h"

#include <bit>
#include <numbers>

namespace tessera {
namespace {

using namespace planet;

constexpr double mostMapSamples = 3e8;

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

std::string encodeLook(const Terrain& terrain, const MapGrid& mapGrid, PlanetMapOptions::Kind kind,
                       const JobControl& job)
{
    Buffer<glm::u8vec3> pixels(std::size_t(mapGrid.size.x) * mapGrid.size.y);
    paintMap(terrain, mapGrid, job, [&](const glm::ivec2& pixel, const Look& look) {
        pixels[std::size_t(pixel.y) * mapGrid.size.x + pixel.x] =
            kind == PlanetMapOptions::Kind::Color ? look.color : look.normal;
    });
    return encodePng(makeImage(mapGrid.size, std::move(pixels)));
}

} // namespace

void validate(const PlanetMapOptions& map, const PlanetOptions& planet)
{
    checkPlanetOptions(planet);
    if (map.region)
        checkRegion(*map.region, planet);
    if (std::min(map.size.x, map.size.y) < 2 || std::max(map.size.x, map.size.y) > 32768)
        throw OptionError("A map must have from 2 to 32,768 samples a side.");
    if (double(map.size.x) * map.size.y * (map.region ? map.region->tiles.x * map.region->tiles.y : 1) > mostMapSamples)
        throw LimitError("Those maps pass the limit of 300 million samples in all. Ask for smaller ones.");
}

PlanetMapReport exportPlanetMap(const PlanetOptions& planet, const PlanetMapOptions& map,
                                const std::filesystem::path& path, const WriteOptions& options, const JobControl& job)
{
    validate(map, planet);
    const bool ofHeights = map.kind == PlanetMapOptions::Kind::Height;
    if (!path.empty() && lowerExtension(path) != ".png" && !(ofHeights && isRaw(path)))
        throw OptionError(path.string() + ": a map is written as .png, or for heights also as .r16.");
    const Terrain terrain(planet);
    const SheetLayout layout(terrain, map.region);
    PlanetMapReport report;
    report.spacing = planet.radius * (map.region ? layout.span() / glm::dvec2(map.size - 1)
                                                 : std::numbers::pi * glm::dvec2(2, 1) / glm::dvec2(map.size));
    report.written.warnings = layout.warnings();
    FileSet files(options);
    for (int piece = 0; !path.empty() && piece < layout.pieces(); ++piece)
        files.requireNotInUse(report.written.files.emplace_back(withSuffix(path, layout.suffixOf(piece))));

    const double pieces = layout.pieces();
    std::vector<Buffer<float>> heights;
    for (int piece = 0; piece < layout.pieces(); ++piece) {
        const MapGrid mapGrid = map.region ? gridOfSheet(layout, piece, map.size) : gridOfGlobe(terrain, map.size);
        const JobControl part = subJob(job, 0.9 * piece / pieces, 0.9 * (piece + 1) / pieces);
        if (ofHeights) {
            const auto [low, high] = std::ranges::minmax(heights.emplace_back(metresOf(terrain, mapGrid, part)));
            const glm::dvec2 before = piece == 0 ? glm::dvec2(low, high) : report.heightRange;
            report.heightRange = {std::min<double>(before.x, low), std::max<double>(before.y, high)};
        } else if (!path.empty()) {
            files.putNamed(report.written.files[piece], encodeLook(terrain, mapGrid, map.kind, part));
        }
    }
    for (std::size_t piece = 0; !path.empty() && piece < heights.size(); ++piece) {
        checkpoint(job, 0.9 + 0.1 * double(piece) / pieces);
        files.putNamed(report.written.files[piece],
                       encodeHeights(heights[piece], map.size, report.heightRange, isRaw(path)));
    }
    files.commit(job);
    return report;
}

} // namespace tessera
