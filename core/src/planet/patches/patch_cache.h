#pragma once

#include "planet/patches/patch.h"

#include <atomic>
#include <functional>
#include <map>

namespace tessera::planet {

using Post = PlanetStream::Post;

/// Builds the four children of tiles, and keeps them while there is room. Nothing here waits.
class PatchCache {
public:
    using Quad = std::array<std::shared_ptr<const TerrainPatch>, 4>;

    PatchCache(std::shared_ptr<const Terrain> terrain, int textureDensity, std::size_t byteCap)
        : m_terrain(std::move(terrain)), m_density(textureDensity), m_cap(byteCap)
    {
    }

    /// Takes in what has been built, and drops the builds that nobody asked after in the last round.
    /// Throws what a build threw.
    void beginRound();

    /// Gives up the builds that have not been taken in, whose tasks may never be run.
    void dropPending();

    /// Keeps a tile's children from being dropped in this round.
    void keep(const TerrainTile& tile);
    /// Whether they are built or on their way.
    [[nodiscard]] bool has(const TerrainTile& tile) const { return m_entries.contains(tile); }
    /// Null until they are built.
    [[nodiscard]] const Quad* find(const TerrainTile& tile) const;
    /// Starts a build, after dropping what is oldest to make room. Returns false if all that is held is in use.
    /// A draft's children are drafts anyway.
    bool request(const std::shared_ptr<const TerrainPatch>& parent, bool asDrafts, const Post& post);
    /// Counts so many more bytes until the next round, after dropping what is oldest to make room. Returns false if all
    /// that is held is in use.
    bool reserve(std::size_t bytes);
    /// Counts them whether there is room or not, for work that an earlier round made room for.
    void hold(std::size_t bytes);
    /// Puts a more finished patch in the place of one that is built, for which so many bytes are held.
    void replace(const TerrainTile& parent, const std::shared_ptr<const TerrainPatch>& patch, std::size_t reserved);

    [[nodiscard]] std::size_t building() const { return m_building; }
    /// A build counts as the most that it could come to.
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }
    [[nodiscard]] double shareInUse() const { return double(m_bytesInUse) / double(m_cap); }

private:
    struct Build {
        Quad quad;
        std::array<std::exception_ptr, 4> failures;
        std::atomic<int> left = 4;
    };
    struct Entry {
        /// Its tasks hold it weakly until they start, so dropping the entry cancels them.
        std::shared_ptr<Build> build;
        std::uint64_t lastRound = 0;
        std::size_t bytes = 0;
        bool ready = false;
    };

    std::shared_ptr<const Terrain> m_terrain;
    int m_density;
    std::size_t m_cap;
    std::map<TerrainTile, Entry> m_entries;
    std::uint64_t m_round = 0;
    std::size_t m_bytes = 0;
    std::size_t m_bytesInUse = 0;
    std::size_t m_building = 0;
};

} // namespace tessera::planet
