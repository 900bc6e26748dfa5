#pragma once

#include "scene/sphere/round_settings.h"

namespace tessera::ui {

enum class SphereColoring { None, Level, Error, Area, Stretch };

/// A sphere whose frequency may still have to be found from its error.
struct SphereRequest {
    SphereOptions options;
    std::optional<double> maxError;

    /// The options with their frequency; slow for a very small error.
    [[nodiscard]] SphereOptions resolve(const JobControl& job = {}) const;
    bool operator==(const SphereRequest&) const = default;
};

class SphereSettings final : public RoundSettings {
public:
    SphereSettings();

    [[nodiscard]] std::unique_ptr<Settings> clone() const override { return std::make_unique<SphereSettings>(*this); }
    [[nodiscard]] const SettingTable& table() const override;
    std::string perform(Command command) override;
    void check(std::uint64_t maxTriangles) const override;

    [[nodiscard]] SphereRequest request(std::uint64_t maxTriangles) const;
    /// The second sphere of the Compare view.
    [[nodiscard]] SphereRequest rivalRequest(std::uint64_t maxTriangles) const;

    // One of these three is set.
    std::optional<int> level = 3;
    std::optional<int> frequency;
    std::optional<double> maxError;

    SphereColoring colorBy = SphereColoring::None;
    bool compare = false;
    SphereBase compareBase = SphereBase::Icosahedron;
    SphereMethod compareMethod = SphereMethod::GreatCircle;
};

} // namespace tessera::ui
