#include "planet_files/tileset/tile_store.h"

#include "base/file_set.h"

#include <fmt/format.h>
#include <libdeflate.h>

namespace tessera::planet {
namespace {

namespace fs = std::filesystem;

constexpr const char* indexName = "index.bin";

std::string uriOfTiles(const fs::path& folder)
{
    return uriOf(folder.parent_path().filename() / folder.filename());
}

class Checksum {
public:
    template <class... Values>
    void add(const Values&... values)
    {
        (addOne(values), ...);
    }

    std::uint32_t sum = 0;

private:
    template <class Plain>
    void addOne(const Plain& value)
    {
        static_assert(std::is_trivially_copyable_v<Plain>);
        sum = libdeflate_crc32(sum, &value, sizeof value);
    }

    template <class Pixel>
    void addOne(const Image<Pixel>& image)
    {
        addOne(image.size);
        if (image.pixels)
            sum = libdeflate_crc32(sum, image.pixels.get(), image.all().size_bytes());
    }
};

/// Every member is named, so that this stops compiling when one is added.
std::uint32_t checksumOf(const PlanetOptions& planet, const PlanetTilesetOptions& options)
{
    const auto& [preset, seed, radius, relief, seaLevel, roughness, heightMap, colorMap, maxTriangles, erosion, shadows,
                 elevation, heightRange, exaggeration, ocean, sketch, temperature, rainfall, palette] = planet;
    const auto& [regions, groundError, globeDepth, tileSize] = options;
    Checksum checksum;
    // Another release may make other tiles of the same land.
    checksum.add(TESSERA_VERSION);
    checksum.add(preset, seed, radius, relief, seaLevel, roughness, heightMap, colorMap, erosion, heightRange,
                 exaggeration, ocean, sketch, temperature, rainfall, palette);
    checksum.add(elevation.metres, elevation.west, elevation.east, elevation.south, elevation.north);
    checksum.add(groundError.value_or(0), globeDepth, tileSize);
    for (const PlanetRegion& region : regions)
        checksum.add(region.latitude, region.longitude, region.sides());
    return checksum.sum;
}

TileRecord recordOf(const TileContent& content)
{
    TileRecord record{content.error};
    for (const Node& node : content.model.nodes) {
        const Shape& shape = content.model.shapes[std::size_t(node.shape)];
        const Box box = boxOf(shape);
        if (node.instances.empty()) {
            record.bounds.add(box.low);
            record.bounds.add(box.high);
            record.triangles += shape.primitives[0].mesh.triangles.size();
            record.vertices += shape.primitives[0].mesh.positions.size();
        }
        // However it is turned.
        const glm::dvec3 reach(glm::length(glm::max(-box.low, box.high)));
        for (const Instance& instance : node.instances) {
            record.bounds.add(glm::dvec3(instance.translation) - reach * glm::dvec3(instance.scale));
            record.bounds.add(glm::dvec3(instance.translation) + reach * glm::dvec3(instance.scale));
        }
        record.instances += node.instances.size();
    }
    return record;
}

} // namespace

TileStore::TileStore(const fs::path& tileset, const PlanetOptions& planet, const PlanetTilesetOptions& options)
    : m_folder(withSuffix(tileset, "-tiles").replace_extension() / fmt::format("{:08x}", checksumOf(planet, options)))
{
    std::error_code failure;
    fs::create_directories(m_folder, failure);
    if (failure)
        throw FileError(m_folder.string() + ": cannot make this folder: " + failure.message() + ".");
    requireWritable(m_folder / indexName);
    // To be opened for both reading and writing, it has to be there.
    std::ofstream(m_folder / indexName, std::ios::app).close();
    m_index.open(m_folder / indexName, std::ios::in | std::ios::out | std::ios::binary);
}

fs::path TileStore::pathOf(const TileTree::Place& place) const
{
    return m_folder /
           (place ? fmt::format("{}-{}-{}-{}.glb", place->level(), place->face, place->x, place->y) : "globe.glb");
}

std::optional<TileRecord> TileStore::find(std::uint64_t number, const TileTree::Place& place)
{
    TileRecord record;
    const std::lock_guard lock(m_mutex);
    const bool isListed = bool(
        m_index.seekg(std::streamoff(number * sizeof record)).read(reinterpret_cast<char*>(&record), sizeof record));
    m_index.clear();
    std::error_code missing;
    return isListed && record.bytes > 0 && fs::file_size(pathOf(place), missing) == record.bytes ? std::optional(record)
                                                                                                 : std::nullopt;
}

void TileStore::put(std::uint64_t number, const TileTree::Place& place, const TileContent& content,
                    const JobControl& job)
{
    writeModel(content.model, pathOf(place), {}, job);
    TileRecord record = recordOf(content);
    std::error_code missing;
    record.bytes = fs::file_size(pathOf(place), missing);
    const std::lock_guard lock(m_mutex);
    if (missing || !m_index.seekp(std::streamoff(number * sizeof record))
                        .write(reinterpret_cast<const char*>(&record), sizeof record)
                        .flush())
        throw FileError((m_folder / indexName).string() + ": cannot write this file.");
}

std::string TileStore::uri() const
{
    return uriOfTiles(m_folder);
}

std::vector<fs::path> TileStore::foldersNamedBy(const fs::path& tileset) const
{
    std::vector<fs::path> named;
    std::error_code ignored;
    // The root's content comes right after the regions.
    std::string start(1 << 16, '\0');
    if (fs::is_regular_file(tileset, ignored))
        std::ifstream(tileset, std::ios::binary).read(start.data(), std::ssize(start));
    for (const fs::directory_entry& other : fs::directory_iterator(m_folder.parent_path(), ignored)) {
        if (other.path() != m_folder && !other.is_symlink(ignored) && fs::exists(other.path() / indexName, ignored) &&
            start.find('"' + uriOfTiles(other.path()) + '/') != std::string::npos)
            named.push_back(other.path());
    }
    return named;
}

void TileStore::removeUnlessNamed(std::vector<fs::path> others, const fs::path& folder) const
{
    // The export is whole by now, so what cannot be removed is left.
    std::error_code ignored;
    for (const fs::directory_entry& file : fs::directory_iterator(folder / ".", ignored)) {
        for (const fs::path& named :
             lowerExtension(file.path()) == ".json" ? foldersNamedBy(file.path()) : std::vector<fs::path>())
            std::erase(others, named);
    }
    for (const fs::path& other : others) {
        for (const fs::directory_entry& file : fs::directory_iterator(other, ignored)) {
            if (file.path().extension() == ".glb")
                fs::remove(file.path(), ignored);
        }
        fs::remove(other / indexName, ignored);
        fs::remove(other, ignored);
    }
}

} // namespace tessera::planet
