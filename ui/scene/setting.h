#pragma once

#include "frame/color.h"
#include "frame/loaded_image.h"

#include <tessera/diagnostic.h>

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tessera::ui {

class Settings;
struct LoadedModel;

using ModelRef = std::shared_ptr<const LoadedModel>;

/// Whole numbers, the largest first. A flag gives them with commas between.
using Counts = std::vector<int>;
/// A flag gives one each time.
using Patterns = std::vector<std::string>;
using Images = std::vector<ImageRef>;

/// A setting's value. A choice is its name; std::monostate is a number that was cleared, or an empty list.
using Value = std::variant<std::monostate, bool, double, std::string, Color, glm::dvec2, glm::dvec3, ImageRef, ModelRef,
                           Counts, Patterns, Images>;

enum class SettingKind {
    Toggle,
    Integer,
    Number,
    Choice,
    Color,
    Pair,
    Triple,
    Text,
    Image,
    Model,
    Counts,
    Patterns,
    Images
};

enum class ImageUse { Picture, PlanetColors, PlanetHeights, PlanetPalette, Relief };

/// The lists of paths that a model is read with.
enum class ListOf { Animations, Flexes, Folders };
inline constexpr std::array everyList = {ListOf::Animations, ListOf::Flexes, ListOf::Folders};

/// What is built goes on the left, and how it looks on the right.
enum class DockPlace { Left, Right };

struct Range {
    double min = 0;
    double max = 0;

    [[nodiscard]] bool contains(double number) const { return number >= min && number <= max; }
};

/// One row of a list whose ticks edit a setting of Patterns: the setting holds those of the rows that are not ticked.
struct TickRow {
    std::string label;
    std::string pattern;
    std::uint64_t count = 0;
    /// Whether the setting spares it.
    bool isTicked = true;
    /// Another setting has left it out already.
    bool isOverruled = false;

    bool operator==(const TickRow&) const = default;
};

/// One of several choices that together edit a setting of Patterns: it holds "NAME=CHOICE" for each that has been made.
struct ChoiceRow {
    std::string name;
    std::vector<std::string> choices;
    int chosen = 0;

    bool operator==(const ChoiceRow&) const = default;
};

/// One of several sliders that together edit a setting of Patterns: it holds "NAME=WEIGHT" for each that has been set.
struct WeightRow {
    std::string name;
    std::optional<double> weight;
};

/// A condition without which a setting has no effect.
struct Need {
    std::function<bool(const Settings&)> isMet;
    /// What to tell someone who gave the flag all the same, with any "{}" for `option`. If it is empty, nothing is
    /// said.
    std::string advice;
    OptionId option{};
    /// What the window says of a control that is grey for lack of it. Without it, that is the advice.
    std::string reason;

    [[nodiscard]] Need because(std::string why) &&
    {
        reason = std::move(why);
        return std::move(*this);
    }
};

/// What a change of one setting does to the others.
using Rule = std::function<void(Settings&)>;

/// Everything about one setting. Docks, keys and flags are all made from these.
struct Setting {
    std::string name;
    std::string label;
    std::string help;
    /// Follows the number in a dock: "px".
    std::string unit;
    /// Stands for the value in --help: "LAT,LON".
    std::string placeholder;
    /// For --help, where the value itself would not say what the default is.
    std::string defaultText;
    Range range;
    /// Of the later numbers of a pair or a triple.
    Range secondRange;
    Range thirdRange;
    /// The part of `range` that a slider covers; no slider if empty.
    Range slider;
    /// Stands in for that where it depends on the model.
    std::function<Range(const Settings&)> sliderFor;
    /// With that: where the slider stands while the setting is cleared and none is in use. By default it is at its
    /// start.
    std::function<double(const Settings&)> sliderDefault;
    /// The number that counts while the setting is cleared, if any does.
    std::function<std::optional<double>(const Settings&)> inUse;
    /// If a flag may give it as a percentage: what that is of.
    std::function<double(const Settings&)> hundredPercent;
    /// What a dock shows while it is cleared and no number is in use.
    std::string clearedText = "Off";
    bool logarithmic = false;
    int decimals = 2;
    /// For an Image, these are the names of those that are built in.
    std::vector<std::string> choices;
    /// For a Choice that is often changed: each has a button.
    bool hasButtons = false;
    /// Or each has this relief beside its name in the list.
    std::function<HeightMap(std::size_t choice)> thumbnail;
    /// For Patterns that are numbers with commas between: the range of each.
    std::vector<Range> itemRanges;
    /// With that: they go with the items of another list, any may be `defaultItem`, and a dock shows only this one.
    std::function<std::size_t(const Settings&)> itemToEdit;
    /// Settings that share this name clear each other, so only one of them can be given.
    std::string exclusiveGroup;
    /// But those in the group that have this may be given together.
    bool combines = false;
    /// Part of the camera, or a tool for the mouse, which undo leaves alone.
    bool camera = false;
    /// What a Text can be just now. Empty text stands for the first.
    std::function<std::vector<std::string>(const Settings&)> offer;
    /// For Patterns: the list that edits them. Without it they are typed.
    std::function<std::vector<TickRow>(const Settings&)> rows;
    /// Or the choices that do.
    std::function<std::vector<ChoiceRow>(const Settings&)> choiceRows;
    /// Or the sliders, which have its `range` and `slider`.
    std::function<std::vector<WeightRow>(const Settings&)> weightRows;
    /// For a Model: a FILE that is in no format of models is the texture.
    bool sharesOperand = false;
    /// For a Model: the setting is a list that it was read with, and not the model's own file. Images always have it.
    bool repeatable = false;
    /// For such a list.
    ListOf listOf = ListOf::Animations;
    /// It goes into Settings::readOptions(), so the model has to be read again when it changes.
    bool affectsReading = false;
    /// For an Image.
    ImageUse imageUse = ImageUse::Picture;
    /// As a file does, it sets others, so its flag is taken before theirs.
    bool bringsDefaults = false;
    std::vector<Need> needs;
    /// Settings::set() runs them in order, once the value is in place.
    std::vector<Rule> onChange;
    /// It chooses what the scrubber plays, which comes after its row.
    bool hasScrubber = false;
    /// For a Toggle: while it is on, the camera moves by itself. Esc turns it off, and a scene is saved with it off.
    bool isTour = false;
    /// For a Toggle: what to warn of if it is on when a picture is made apart from the viewport.
    std::string pictureCaution;
    /// For a Toggle: `tessera render` warns that it ignores it.
    bool onlyInWindow = false;
    /// Whether it changes what is written, and not only what is shown. By default those in the left dock do.
    std::optional<bool> affectsResult;

    // Filled in by SettingTable.
    std::string group;
    DockPlace place = DockPlace::Left;
    bool startsFolded = false;
    int step = 0;
    SettingKind kind = SettingKind::Toggle;
    bool clearable = false;
    std::function<Value(const Settings&)> get;
    std::function<void(Settings&, const Value&)> set;

    [[nodiscard]] bool isFile() const
    {
        return kind == SettingKind::Image || kind == SettingKind::Images || kind == SettingKind::Model;
    }
    [[nodiscard]] bool excludes(const Setting& other) const
    {
        return name != other.name && !exclusiveGroup.empty() && exclusiveGroup == other.exclusiveGroup &&
               !(combines && other.combines);
    }
    /// Whether it is a Toggle, and on.
    [[nodiscard]] bool isOn(const Settings& settings) const { return get(settings) == Value(true); }
    /// Whether it has any effect just now.
    [[nodiscard]] bool isEnabled(const Settings& settings) const;
    /// For a flag that was given: adds a warning for each need that is not met and has advice.
    void warnIfIdle(const Settings& settings, Diagnostics& warnings) const;
};

/// Reads a value as a flag gives it. Not for files. A percentage stays text. Throws OptionError, saying what is
/// allowed.
Value parseValue(const Setting& setting, const std::string& text);

/// The value with each percentage taken of `whole`, and kept within the setting's range.
Value resolvePercentages(const Setting& setting, const Value& value, double whole);

inline constexpr const char* defaultItem = "auto";

/// The numbers of an item of a setting with `itemRanges`; none for `defaultItem`, and NaN for what is no number.
std::vector<double> numbersIn(const std::string& item, double hundredPercent = 0);

/// The list with one item set. It has `defaultItem` in any gap, and never at its end.
Patterns withItem(Patterns items, std::size_t index, const std::string& item);

/// The files that a value came from.
std::vector<std::string> pathsIn(const Setting& setting, const Value& value);

/// The value as a flag would give it.
std::string formatValue(const Value& value);

/// Throws OptionError, saying what is allowed, unless the setting can take the value.
void checkValue(const Setting& setting, const Value& value);

/// "a whole number from 0 to 9", "flat or smooth".
std::string allowedValues(const Setting& setting);

} // namespace tessera::ui
