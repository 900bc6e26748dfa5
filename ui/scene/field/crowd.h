#pragma once

#include "frame/frame.h"
#include "scene/mesh/chain_previews.h"
#include "scene/mesh/framing.h"

namespace tessera::ui {

/// A model, ready to be drawn many times at several levels. As for spheres, level 0 is the coarsest, and lengths are
/// in radii of the model.
class Crowd {
public:
    /// How many levels a chain has that is made for it.
    static constexpr int madeLevels = mostLevels;

    /// The model's own levels, or some from the finest down to what is left of its shape.
    static ChainRequest chainFor(const ModelRef& input);

    Crowd(const ChainRequest& request, const JobControl& job);

    /// They fall from level to level, to 0.
    [[nodiscard]] std::span<const double> errors() const { return m_errors; }
    [[nodiscard]] const ModelSummary& countsAt(std::size_t level) const { return m_levels[level].preview->summary; }

    [[nodiscard]] static ModelInstance instanceAt(std::size_t index, const glm::vec3& centre);

    /// With that clip, −1 for none, or by default every one in turn.
    using ClipChoice = std::optional<int>;
    /// Around an instance's centre, in any of its poses.
    [[nodiscard]] double boundingRadius(std::size_t instance, ClipChoice clip) const;

    /// `instances` are by level. It gives one item for each part of each level that has any, the finest first.
    [[nodiscard]] std::vector<Item> itemsFor(std::vector<std::vector<ModelInstance>> instances,
                                             const Settings& settings, double radius, ClipChoice clip, double clock,
                                             bool colorsByLevel) const;

private:
    struct Level {
        PreviewRef preview;
        /// Each shape that it shows, with the number of the rig's PosedShape that moves it.
        std::vector<std::pair<std::size_t, std::size_t>> shapes;
    };

    [[nodiscard]] const Model& rig() const;
    [[nodiscard]] int clipOf(std::size_t pose, ClipChoice clip) const;
    /// For each of the rig's shapes, every pose.
    [[nodiscard]] std::vector<std::shared_ptr<const std::vector<Deformation>>> posesAt(ClipChoice clip,
                                                                                       double clock) const;

    ModelRef m_input;
    std::vector<Level> m_levels;
    std::vector<double> m_errors;
    /// Those that take any time.
    std::vector<int> m_movingClips;
    /// For the rest pose, and then for each clip.
    std::vector<Framing> m_framings;
    /// The model's length that is one radius, and the height of the middle of that sphere.
    double m_unit = 1;
    double m_middle = 0;
};

} // namespace tessera::ui
