#pragma once

#include "scene/sphere/round_settings.h"

namespace tessera::ui {

enum class SphereColoring { None, Level, Error, Area, Stretch, Strut };

/// A sphere whose frequency may still have to be found from its error.
struct SphereRequest {
    SphereOptions options;
    std::optional<double> maxError;

    /// The options with their frequency; slow for a very small error.
    [[nodiscard]] SphereOptions resolve(const JobControl& job = {}) const;
    bool operator==(const SphereRequest&) const = default;
};

/// From where level 0 reads as two pyramids.
inline constexpr glm::dvec2 sphereOrbit{24, 14};
inline constexpr int highestEvolution = 10;

class SphereSettings final : public RoundSettings {
public:
    SphereSettings();

    [[nodiscard]] std::unique_ptr<Settings> clone() const override { return std::make_unique<SphereSettings>(*this); }
    [[nodiscard]] const SettingTable& table() const override;
    std::string perform(Command command) override;
    void check(std::uint64_t maxTriangles) const override;

    void prepareForWindow(bool) override { orbit = sphereOrbit; }
    void takeCamera(const Settings& from) override;
    void circle(double degrees) override;

    /// The level at which the evolution ends.
    [[nodiscard]] int lastLevel() const;

    [[nodiscard]] SphereRequest request(std::uint64_t maxTriangles) const;
    /// The second sphere of the Compare view, beside one of so many triangles.
    [[nodiscard]] SphereRequest rivalRequest(std::uint64_t maxTriangles, double triangles) const;

    // One of these three is set.
    std::optional<int> level = 3;
    std::optional<int> frequency;
    std::optional<double> maxError;

    int skew = 0;
    bool dual = false;
    std::optional<double> dome;
    std::optional<double> evolution;
    /// Where the evolution waits for the next step of a presentation.
    double stopsAt = HUGE_VAL;
    /// Off on a turntable, whose clip would not loop.
    bool spins = true;

    SphereColoring colorBy = SphereColoring::None;
    bool compare = false;
    SphereBase compareBase = SphereBase::Icosahedron;
    SphereMethod compareMethod = SphereMethod::GreatCircle;
    bool compareCounts = false;
    bool errorPlot = false;

protected:
    void settle() override;

private:
    std::string stepEvolution(bool forwards);

    bool m_wasEvolving = false;
};

} // namespace tessera::ui
