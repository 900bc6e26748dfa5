#pragma once

#include "scene/sphere/round_settings.h"

namespace tessera::ui {

enum class FieldColoring { None, Level };

enum class LayoutChoice { Scatter, Grid };

class FieldSettings final : public RoundSettings {
public:
    FieldSettings();

    [[nodiscard]] std::unique_ptr<Settings> clone() const override { return std::make_unique<FieldSettings>(*this); }
    [[nodiscard]] const SettingTable& table() const override;
    std::string perform(Command command) override;
    void check(std::uint64_t maxTriangles) const override;

    LayoutChoice layout = LayoutChoice::Grid;
    int level = 7;
    int count = 20;
    double variation = 1;
    FieldColoring colorBy = FieldColoring::None;
};

} // namespace tessera::ui
