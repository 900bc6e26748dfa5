#pragma once

#include "scene/sphere/round_settings.h"

namespace tessera::ui {

enum class SphereColoring { None, Level };

class SphereSettings final : public RoundSettings {
public:
    SphereSettings();

    [[nodiscard]] std::unique_ptr<Settings> clone() const override { return std::make_unique<SphereSettings>(*this); }
    [[nodiscard]] const SettingTable& table() const override;
    std::string perform(Command command) override;
    void check(std::uint64_t maxTriangles) const override;

    int level = 3;
    SphereColoring colorBy = SphereColoring::None;
};

} // namespace tessera::ui
