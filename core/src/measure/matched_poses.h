#pragma once

#include <tessera/diagnostic.h>
#include <tessera/pose.h>

#include <array>

namespace tessera::inline measuring {

/// The poses that two models can both take, apart from the rest pose.
class MatchedPoses {
public:
    /// The models are valid and outlive it. The clips give at most `mostMoments` poses.
    MatchedPoses(const Model& a, const Model& b, std::size_t mostMoments);

    [[nodiscard]] std::size_t size() const { return m_moments.size() + m_targets.size(); }
    /// Of the first model for side 0, and of the second for 1.
    [[nodiscard]] Pose pose(std::size_t index, std::size_t side) const;
    [[nodiscard]] std::string nameOf(std::size_t index) const;

    /// Of what only one of the models has.
    Diagnostics warnings;

private:
    struct Moment {
        std::array<const Clip*, 2> clips;
        double seconds;
    };

    void warnOfUnmatched(const char* kind, const std::array<std::vector<std::string>, 2>& names);

    std::array<const Model*, 2> m_models;
    std::vector<Moment> m_moments;
    std::vector<std::string> m_targets;
};

} // namespace tessera::inline measuring
