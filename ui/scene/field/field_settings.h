#pragma once

#include "scene/sphere/round_settings.h"

namespace tessera::ui {

enum class FieldColoring { None, Level };

enum class LayoutChoice { Scatter, Grid, Crowd };

class FieldSettings final : public RoundSettings {
public:
    FieldSettings();

    [[nodiscard]] std::unique_ptr<Settings> clone() const override { return std::make_unique<FieldSettings>(*this); }
    [[nodiscard]] const SettingTable& table() const override;
    std::string perform(Command command) override;
    void check(std::uint64_t maxTriangles) const override;
    void reloadModel(const ModelRef& changed, Diagnostics& warnings) override;

    [[nodiscard]] bool compares() const { return compare && adaptive; }
    /// Null for spheres.
    [[nodiscard]] ModelRef subject() const;
    /// The highest that the subject has.
    [[nodiscard]] int topLevel() const;
    [[nodiscard]] std::vector<std::string> clipChoices() const;
    /// −1 for the rest pose, and nothing for every clip in turn.
    [[nodiscard]] std::optional<int> clipIndex() const;
    /// Moves what is still at the defaults for spheres to those for models, or back.
    void adoptSubject();

    LayoutChoice layout = LayoutChoice::Grid;
    int level = 7;
    int count = 20;
    double variation = 1;
    FieldColoring colorBy = FieldColoring::None;
    bool showsSaving = true;
    bool compare = false;
    bool figure = false;
    /// Empty for every one.
    std::string clip;

private:
    bool m_hadModel = false;
};

} // namespace tessera::ui
