#include "scene/setting.h"

#include "base/text.h"
#include "scene/loaded_model.h"
#include "scene/path_texts.h"

#include <tessera/error.h>
#include <tessera/formats.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace tessera::ui {
namespace {

constexpr std::size_t mostCounts = 32;

template <class Number, class... Base>
std::optional<Number> parseWhole(std::string_view text, Base... base)
{
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<double> parseNumber(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    return parseWhole<double>(text.substr(0, text.find_last_not_of(' ') + 1));
}

std::vector<std::string_view> splitAtCommas(std::string_view text)
{
    std::vector<std::string_view> items;
    for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
        end = std::min(text.find(',', start), text.size());
        items.push_back(text.substr(start, end - start));
    }
    return items;
}

/// NaN for each that is no number.
std::vector<double> parseNumbers(const std::string& text)
{
    std::vector<double> numbers;
    for (const std::string_view item : splitAtCommas(text))
        numbers.push_back(parseNumber(item).value_or(NAN));
    return numbers;
}

bool hasPercentage(const Setting& setting, const Value& value)
{
    const auto* text = std::get_if<std::string>(&value);
    return setting.hundredPercent && text && text->find('%') != std::string::npos;
}

/// The text that they came from if they are not all whole and in range.
Value countsOf(const Setting& setting, const std::vector<double>& numbers, const std::string& text)
{
    Counts counts;
    for (const double number : numbers) {
        if (!setting.range.contains(number) || number != std::floor(number))
            return text;
        counts.push_back(int(number));
    }
    std::ranges::sort(counts, std::greater());
    return counts;
}

bool acceptsCounts(const Setting& setting, const Counts& counts)
{
    return !counts.empty() && counts.size() <= mostCounts &&
           std::ranges::adjacent_find(counts, std::less_equal()) == counts.end() &&
           setting.range.contains(counts.front()) && setting.range.contains(counts.back());
}

[[noreturn]] void refuse(const Setting& setting, const std::string& given)
{
    throw OptionError(fmt::format("{} must be {}, not '{}'.", setting.name, allowedValues(setting), given));
}

bool acceptsItem(const Setting& setting, const std::string& item)
{
    if (setting.itemRanges.empty() || (setting.itemToEdit && item == defaultItem))
        return true;
    return std::ranges::equal(setting.itemRanges, numbersIn(item, setting.hundredPercent ? 1 : 0), &Range::contains);
}

bool accepts(const Setting& setting, const Value& value)
{
    const double* number = std::get_if<double>(&value);
    switch (setting.kind) {
    case SettingKind::Toggle:
        return std::holds_alternative<bool>(value);
    case SettingKind::Integer:
    case SettingKind::Number:
        if (!number)
            return setting.clearable && std::holds_alternative<std::monostate>(value);
        return setting.range.contains(*number) &&
               (setting.kind == SettingKind::Number || *number == std::floor(*number));
    case SettingKind::Choice:
        return std::ranges::count(setting.choices, formatValue(value)) > 0;
    case SettingKind::Color:
        return std::holds_alternative<Color>(value);
    case SettingKind::Pair: {
        const auto* pair = std::get_if<glm::dvec2>(&value);
        return pair && setting.range.contains(pair->x) && setting.secondRange.contains(pair->y);
    }
    case SettingKind::Triple: {
        const auto* triple = std::get_if<glm::dvec3>(&value);
        return triple && setting.range.contains(triple->x) && setting.secondRange.contains(triple->y) &&
               setting.thirdRange.contains(triple->z);
    }
    case SettingKind::Model:
        return std::holds_alternative<ModelRef>(value);
    case SettingKind::Text:
        return std::holds_alternative<std::string>(value);
    case SettingKind::Image:
        return std::holds_alternative<ImageRef>(value);
    case SettingKind::Counts:
        return std::holds_alternative<Counts>(value) ? acceptsCounts(setting, std::get<Counts>(value))
                                                     : std::holds_alternative<std::monostate>(value);
    case SettingKind::Patterns:
        if (const auto* items = std::get_if<Patterns>(&value))
            return std::ranges::all_of(*items, [&](const std::string& item) { return acceptsItem(setting, item); });
        return std::holds_alternative<std::monostate>(value);
    case SettingKind::Images:
        return std::holds_alternative<Images>(value) || std::holds_alternative<std::monostate>(value);
    }
    return false;
}

std::string allowedModelFiles(const Setting& setting)
{
    const auto formats = setting.repeatable ? formatsFor(setting.listOf) : fileFormats(FileAccess::Read);
    return fmt::format("{} {}", listAlternatives(formats, &FileFormat::extension),
                       setting.repeatable ? "files" : "file");
}

} // namespace

bool Setting::isEnabled(const Settings& settings) const
{
    return std::ranges::all_of(needs, [&](const Need& need) { return need.isMet(settings); });
}

void Setting::warnIfIdle(const Settings& settings, Diagnostics& warnings) const
{
    const Diagnostic idle(DiagnosticCode::NoEffect, fmt::format("--{} has no effect.", name));
    for (const Need& need : needs) {
        if (!need.advice.empty() && !need.isMet(settings))
            warnings.push_back(need.advice.find("{}") == std::string::npos
                                   ? idle.withAdvice(need.advice, {})
                                   : idle.withAdvice(need.advice, {need.option}));
    }
}

std::string allowedValues(const Setting& setting)
{
    const auto span = [](const Range& range) { return fmt::format("from {:.10g} to {:.10g}", range.min, range.max); };
    const char* orPercentage = setting.hundredPercent ? " or a percentage" : "";
    switch (setting.kind) {
    case SettingKind::Toggle:
        return "true or false";
    case SettingKind::Integer:
        return "a whole number " + span(setting.range);
    case SettingKind::Number:
        return "a number " + span(setting.range) + orPercentage;
    case SettingKind::Choice:
        return listAlternatives(setting.choices);
    case SettingKind::Color:
        return "a colour written as '#rrggbb'";
    case SettingKind::Pair:
        return fmt::format("{}, the first {} and the second {}", setting.placeholder, span(setting.range),
                           span(setting.secondRange));
    case SettingKind::Triple:
        return fmt::format("{}, the first {}, the second {} and the third {}", setting.placeholder, span(setting.range),
                           span(setting.secondRange), span(setting.thirdRange));
    case SettingKind::Model:
        return setting.listOf == ListOf::Folders ? "folders" : allowedModelFiles(setting);
    case SettingKind::Text:
        return "text";
    case SettingKind::Images:
        return "an image, or 'text:' and some words";
    case SettingKind::Image:
        return setting.imageUse == ImageUse::PlanetHeights ? "an image, or elevation such as a GeoTIFF"
                                                           : "a PNG, JPEG, TIFF, WebP, BMP or TGA file";
    case SettingKind::Counts:
        return fmt::format("a whole number {}{}, or up to {} different ones with commas between", span(setting.range),
                           orPercentage, mostCounts);
    case SettingKind::Patterns:
        if (setting.itemRanges.size() == 1)
            return "a number " + span(setting.itemRanges[0]) + orPercentage;
        if (!setting.itemRanges.empty())
            return setting.placeholder + (setting.itemRanges.back().max < 1e29
                                              ? ", the last " + span(setting.itemRanges.back())
                                              : ", which are numbers");
        if (setting.weightRows)
            return fmt::format("{}, with a weight {}", setting.placeholder, span(setting.range));
        return setting.choiceRows ? setting.placeholder : "names, in which * and ? are wildcards";
    }
    return {};
}

Value resolvePercentages(const Setting& setting, const Value& value, double whole)
{
    if (!hasPercentage(setting, value))
        return value;
    const auto& text = std::get<std::string>(value);
    std::vector<double> numbers;
    for (const std::string_view item : splitAtCommas(text)) {
        const bool isPercentage = item.ends_with('%');
        const double number = parseNumber(item.substr(0, item.size() - (isPercentage ? 1 : 0))).value_or(NAN);
        const bool isAllowed = std::isfinite(number) && (number > 0 || number >= setting.range.min);
        const double share = std::clamp(number * whole / 100, setting.range.min, setting.range.max);
        numbers.push_back(!isPercentage                         ? number
                          : !isAllowed                          ? NAN
                          : setting.kind == SettingKind::Counts ? std::round(share)
                                                                : share);
    }
    if (setting.kind == SettingKind::Counts)
        return countsOf(setting, numbers, text);
    return numbers.size() == 1 && setting.range.contains(numbers[0]) ? Value(numbers[0]) : value;
}

Value parseValue(const Setting& setting, const std::string& text)
{
    Value value = text;
    // Any whole will do, to see whether it is well formed.
    if (hasPercentage(setting, value) && accepts(setting, resolvePercentages(setting, value, 1e6)))
        return value;

    if (setting.kind == SettingKind::Toggle && (text == "true" || text == "false")) {
        value = text == "true";
    } else if (setting.kind == SettingKind::Integer || setting.kind == SettingKind::Number) {
        if (const auto number = parseNumber(text))
            value = *number;
    } else if (setting.kind == SettingKind::Counts) {
        value = countsOf(setting, parseNumbers(text), text);
    } else if (setting.kind == SettingKind::Patterns) {
        value = Patterns{text};
    } else if (setting.kind == SettingKind::Color && text.size() == 7 && text[0] == '#') {
        if (const auto hex = parseWhole<unsigned>(text.substr(1), 16))
            value = rgb(*hex);
    } else if (setting.kind == SettingKind::Pair || setting.kind == SettingKind::Triple) {
        const std::vector<double> numbers = parseNumbers(text);
        if (numbers.size() == 2)
            value = glm::dvec2(numbers[0], numbers[1]);
        else if (numbers.size() == 3)
            value = glm::dvec3(numbers[0], numbers[1], numbers[2]);
    }
    if (!accepts(setting, value))
        refuse(setting, text);
    return value;
}

void checkValue(const Setting& setting, const Value& value)
{
    if (!accepts(setting, value))
        refuse(setting, formatValue(value));
}

std::vector<double> numbersIn(const std::string& item, double hundredPercent)
{
    if (hundredPercent > 0 && item.ends_with('%'))
        return {parseNumber(std::string_view(item).substr(0, item.size() - 1)).value_or(NAN) * hundredPercent / 100};
    return item == defaultItem ? std::vector<double>() : parseNumbers(item);
}

Patterns withItem(Patterns items, std::size_t index, const std::string& item)
{
    items.resize(std::max(items.size(), index + 1), defaultItem);
    items[index] = item;
    while (!items.empty() && items.back() == defaultItem)
        items.pop_back();
    return items;
}

std::vector<std::string> pathsIn(const Setting& setting, const Value& value)
{
    if (const auto* images = std::get_if<Images>(&value)) {
        std::vector<std::string> paths(images->size());
        std::ranges::transform(*images, paths.begin(), &LoadedImage::path);
        return paths;
    }
    if (const auto* image = std::get_if<ImageRef>(&value); image && *image)
        return {(*image)->path};
    const auto* model = std::get_if<ModelRef>(&value);
    if (!model || !*model)
        return {};
    const std::vector<std::filesystem::path>& list = (*model)->options.*memberFor(setting.listOf);
    return setting.repeatable ? textsOf(list) : std::vector{(*model)->path};
}

std::string formatValue(const Value& value)
{
    struct Formatter {
        std::string operator()(std::monostate) const { return "none"; }
        std::string operator()(bool on) const { return on ? "true" : "false"; }
        std::string operator()(double number) const { return fmt::format("{}", number); }
        std::string operator()(const std::string& text) const { return text; }
        std::string operator()(const Color& c) const { return fmt::format("#{:02x}{:02x}{:02x}", c.r, c.g, c.b); }
        std::string operator()(const glm::dvec2& pair) const { return fmt::format("{},{}", pair.x, pair.y); }
        std::string operator()(const glm::dvec3& v) const { return fmt::format("{},{},{}", v.x, v.y, v.z); }
        std::string operator()(const ModelRef& model) const { return model ? model->path : "none"; }
        std::string operator()(const ImageRef& image) const { return image ? image->path : "none"; }
        std::string operator()(const Patterns& patterns) const { return listNames(patterns); }
        std::string operator()(const Images& images) const { return listNames(pathsIn({}, images)); }
        std::string operator()(const Counts& counts) const
        {
            std::string text;
            for (const int count : counts)
                text += fmt::format("{}{}", text.empty() ? "" : ",", count);
            return text;
        }
    };
    return std::visit(Formatter(), value);
}

} // namespace tessera::ui
