#include "planet/patches/patch_cache.h"

#include <algorithm>
#include <cassert>

namespace tessera::planet {

void PatchCache::beginRound()
{
    m_bytes = m_bytesInUse = m_building = 0;
    std::erase_if(m_entries, [&](const auto& pair) { return !pair.second.ready && pair.second.lastRound < m_round; });
    ++m_round;
    for (auto& [tile, entry] : m_entries) {
        if (!entry.ready && entry.build->left == 0) {
            for (const std::exception_ptr& failure : std::array(entry.build->failures)) {
                if (failure) {
                    m_entries.erase(TerrainTile(tile));
                    std::rethrow_exception(failure);
                }
            }
            entry.ready = true;
            entry.bytes = 0;
            for (const auto& patch : entry.build->quad)
                entry.bytes += bytesOf(*patch);
        }
        m_bytes += entry.bytes;
        m_building += entry.ready ? 0 : 1;
    }
}

void PatchCache::dropPending()
{
    std::erase_if(m_entries, [](const auto& pair) { return !pair.second.ready; });
}

void PatchCache::keep(const TerrainTile& tile)
{
    const auto found = m_entries.find(tile);
    if (found == m_entries.end())
        return;
    found->second.lastRound = m_round;
    m_bytesInUse += found->second.bytes;
}

const PatchCache::Quad* PatchCache::find(const TerrainTile& tile) const
{
    const auto found = m_entries.find(tile);
    return found != m_entries.end() && found->second.ready ? &found->second.build->quad : nullptr;
}

bool PatchCache::reserve(std::size_t bytes)
{
    while (m_bytes + bytes > m_cap) {
        const auto oldest =
            std::ranges::min_element(m_entries, {}, [](const auto& pair) { return pair.second.lastRound; });
        if (oldest == m_entries.end() || oldest->second.lastRound == m_round)
            return false;
        m_bytes -= oldest->second.bytes;
        m_entries.erase(oldest);
    }
    hold(bytes);
    return true;
}

void PatchCache::hold(std::size_t bytes)
{
    m_bytes += bytes;
    m_bytesInUse += bytes;
}

void PatchCache::replace(const TerrainTile& parent, const std::shared_ptr<const TerrainPatch>& patch,
                         std::size_t reserved)
{
    Entry& entry = m_entries.at(parent);
    std::shared_ptr<const TerrainPatch>& held =
        entry.build->quad[std::size_t(patch->tile.x % 2 + 2 * (patch->tile.y % 2))];
    const std::size_t growth = bytesOf(*patch) - bytesOf(*held);
    entry.bytes += growth;
    m_bytes -= reserved - growth;
    held = patch;
}

bool PatchCache::request(const std::shared_ptr<const TerrainPatch>& parent, bool asDrafts, const Post& post)
{
    const TerrainTile& tile = parent->tile;
    assert(!has(tile));
    Entry entry{std::make_shared<Build>(), m_round, 4 * largestPatchBytes(m_terrain->options)};
    if (!reserve(entry.bytes))
        return false;
    ++m_building;
    m_entries.emplace(tile, entry);
    asDrafts = asDrafts || !parent->notes || parent->notes->finish == Finish::Draft;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
        post([asDrafts, quadrant, wanted = std::weak_ptr(entry.build), terrain = m_terrain, parent,
              density = m_density] {
            const std::shared_ptr<Build> build = wanted.lock();
            if (!build)
                return;
            try {
                TerrainPatch draft = draftPatch(*terrain, childOf(parent->tile, quadrant), density, parent.get());
                build->quad[quadrant] = std::make_shared<const TerrainPatch>(
                    asDrafts ? std::move(draft) : finishPatch(*terrain, std::move(draft), Finish::Full, parent.get()));
            } catch (...) {
                build->failures[quadrant] = std::current_exception();
            }
            --build->left;
        });
    }
    return true;
}

} // namespace tessera::planet
