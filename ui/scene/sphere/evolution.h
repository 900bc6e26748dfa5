#pragma once

#include "scene/sphere/sphere_settings.h"

#include <tessera/lod.h>

namespace tessera::ui {

/// Of the story, at a speed of 1.
inline constexpr double secondsPerLevel = 4;
/// Where a presentation waits, in percent of a level: at rest, with the new points, and with the faces split.
inline constexpr std::array evolutionStops = {0, 30, 53};

/// The sphere on its way between levels: 1.5 is half-way from level 1 to level 2.
class Evolution {
public:
    /// Whether the levels up to that one are ready. If they are not, they are being built.
    bool prepare(const JobContext& jobContext, const SphereOptions& options, int level);
    [[nodiscard]] bool has(int level) const { return level < int(m_levels.value().levels.size()); }
    [[nodiscard]] std::optional<double> progress() const { return m_levels.progress(); }

    /// The shape alone, going evenly from one level to the next.
    [[nodiscard]] SpheresItem morphed(double position, const SphereSettings& settings, const SurfaceStyle& style) const;

    /// The story's items for a view: new points appear, the faces split, and the points rise to the sphere.
    /// Fills in the frame's caption and statistics too.
    std::vector<Item> tell(double position, const SphereSettings& settings, const SurfaceStyle& style, Frame& frame);

private:
    [[nodiscard]] SkinnedItem newPoints(int level, double lift, double opacity);

    AsyncValue<std::pair<SphereOptions, int>, SphereLodChain> m_levels;
    /// Dots on the level below, with a morph target that lifts them; and the level that they are of.
    std::shared_ptr<const Mesh> m_points;
    std::shared_ptr<const SphereLod> m_pointsOf;
};

/// The rows of Statistics that say what a polyhedron is made of.
std::vector<Statistics::Row> describeCounts(std::uint64_t vertices, std::uint64_t edges, std::uint64_t faces);

} // namespace tessera::ui
