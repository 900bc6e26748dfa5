#pragma once

#include "frame/color.h"
#include "frame/image.h"

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace tessera::ui {

class Settings;

/// A setting's value. A choice is its name; std::monostate is a number that was cleared.
using Value = std::variant<std::monostate, bool, double, std::string, Color, glm::dvec2, ImageRef>;

enum class SettingKind { Toggle, Integer, Number, Choice, Color, Pair, Text, Image };

struct Range {
    double min = 0;
    double max = 0;

    [[nodiscard]] bool contains(double number) const { return number >= min && number <= max; }
};

/// Everything about one setting. Docks, keys and flags are all made from these.
struct Setting {
    std::string name;
    std::string label;
    std::string help;
    /// Follows the number in a dock: "px".
    std::string unit;
    /// Stands for the value in --help: "LAT,LON".
    std::string placeholder;
    Range range;
    /// Of a pair's second number.
    Range secondRange;
    /// The part of `range` that a slider covers; no slider if empty.
    Range slider;
    bool logarithmic = false;
    int decimals = 2;
    std::vector<std::string> choices;
    /// Settings that share this name clear each other, so only one of them can be given.
    std::string exclusiveGroup;
    /// Part of the camera, which undo leaves alone.
    bool camera = false;
    /// Whether it has any effect just now; null if it always has.
    std::function<bool(const Settings&)> enabled;

    // Filled in by SettingTable.
    std::string group;
    SettingKind kind = SettingKind::Toggle;
    bool clearable = false;
    std::function<Value(const Settings&)> get;
    std::function<void(Settings&, const Value&)> set;
};

/// Reads a value as a flag gives it. Not for images. Throws OptionError, saying what is allowed.
Value parseValue(const Setting& setting, const std::string& text);

/// The value as a flag would give it.
std::string formatValue(const Value& value);

/// Throws OptionError, saying what is allowed, unless the setting can take the value.
void checkValue(const Setting& setting, const Value& value);

/// "a whole number from 0 to 9", "flat or smooth".
std::string allowedValues(const Setting& setting);

} // namespace tessera::ui
