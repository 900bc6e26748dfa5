#pragma once

#include "model/bounds.h"
#include "planet_files/tileset/tile_content.h"

#include <fstream>
#include <mutex>

namespace tessera::planet {

/// What the tileset and the report need to know of a tile that has been written.
struct TileRecord {
    double error = 0;
    /// In the axes of its mesh.
    Box bounds;
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
    std::uint64_t instances = 0;
    /// Of its file. It is 0 until there is one.
    std::uint64_t bytes = 0;
};

/// The folder of one export's tiles, with an index of those that are finished. It is named by all that they depend on,
/// so an export finds its own again, and touches no other's. Tiles are numbered as TileTree::forEach() meets them.
/// Any thread may use it. Every member throws FileError.
class TileStore {
public:
    TileStore(const std::filesystem::path& tileset, const PlanetOptions& planet, const PlanetTilesetOptions& options);

    /// Nothing unless its file is there, and whole.
    [[nodiscard]] std::optional<TileRecord> find(std::uint64_t number, const TileTree::Place& place);
    void put(std::uint64_t number, const TileTree::Place& place, const TileContent& content, const JobControl& job);

    /// The folders beside its own that a tileset's file takes its tiles from.
    [[nodiscard]] std::vector<std::filesystem::path> foldersNamedBy(const std::filesystem::path& tileset) const;
    /// Removes those, but for one that some tileset in `folder` still names.
    void removeUnlessNamed(std::vector<std::filesystem::path> others, const std::filesystem::path& folder) const;

    [[nodiscard]] const std::filesystem::path& folder() const { return m_folder; }
    /// That folder, as the tileset names it.
    [[nodiscard]] std::string uri() const;
    [[nodiscard]] std::filesystem::path pathOf(const TileTree::Place& place) const;

private:
    std::filesystem::path m_folder;
    std::mutex m_mutex;
    /// A TileRecord for each tile.
    std::fstream m_index;
};

} // namespace tessera::planet
