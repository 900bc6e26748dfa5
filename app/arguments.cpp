#include "arguments.h"

#include <tessera/error.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include <numeric>

namespace tessera::app {
namespace {

using ui::SettingKind;

std::string placeholder(const ui::Setting& setting)
{
    if (!setting.placeholder.empty())
        return setting.placeholder;
    switch (setting.kind) {
    case SettingKind::Integer:
        return "N";
    case SettingKind::Number:
        return "X";
    case SettingKind::Color:
        return "\"#rrggbb\"";
    case SettingKind::Image:
    case SettingKind::Images:
        return "IMAGE";
    case SettingKind::Model:
        return "FILE";
    default:
        return "NAME";
    }
}

std::string spelling(const Option& option)
{
    const ui::Setting& setting = option.setting;
    if (setting.kind == SettingKind::Toggle)
        return (option.negatable ? "--[no-]" : "--") + setting.name;
    return fmt::format("{}--{} {}", setting.name == "output" ? "-o, " : "", setting.name, placeholder(setting));
}

void printWrapped(const std::string& text, std::size_t indent)
{
    const std::size_t width = 100 - indent;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t end = rest.size() <= width ? rest.size() : std::min(rest.rfind(' ', width), rest.size());
        fmt::print("{:{}}{}\n", "", rest.size() == text.size() ? 0 : indent, rest.substr(0, end));
        rest.remove_prefix(std::min(end + 1, rest.size()));
    }
}

void printOption(const Option& option)
{
    constexpr std::size_t column = 30;
    std::string text = option.setting.help;
    if (option.setting.kind == SettingKind::Choice)
        text += ". One of " + ui::allowedValues(option.setting);
    if (option.setting.repeatable || option.setting.kind == SettingKind::Patterns)
        text += ". It may be given several times";
    if (!option.defaultText.empty())
        text += " (default: " + option.defaultText + ")";
    fmt::print("  {:{}} ", spelling(option), column - 3);
    printWrapped(text, column);
}

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t k = 1; k < row.size(); ++k)
            diagonal = std::exchange(row[k], std::min({row[k] + 1, row[k - 1] + 1, diagonal + (letter != b[k - 1])}));
    }
    return row.back();
}

[[noreturn]] void refuseOption(const Usage& usage, const std::string& word)
{
    const std::string name = word.substr(0, word.find('='));
    const auto distance = [&](const Option& option) { return editDistance(name, "--" + option.setting.name); };
    const Option& nearest = *std::ranges::min_element(usage.options, {}, distance);
    const std::string guess = distance(nearest) <= 2 ? " Did you mean --" + nearest.setting.name + "?" : "";
    throw OptionError(fmt::format("{0} has no option {1}.{2} '{0} --help' lists them.", usage.name, name, guess));
}

/// From each time that a flag was given.
std::vector<ui::Value> parseValues(const ui::Setting& setting, const std::vector<std::string>& texts)
{

    std::vector<ui::Value> values;
    for (const std::string& text : texts) {
        if (!setting.repeatable)
            values.clear();
        try {
            values.push_back(setting.isFile() ? text : ui::parseValue(setting, text));
        } catch (const OptionError& error) {
            throw OptionError(std::string("--") + error.what());
        }
    }
    return setting.kind == SettingKind::Patterns ? std::vector<ui::Value>{texts} : values;
}

} // namespace

// CLI11 2.1 does not wrap its help.
void printHelp(const Usage& usage)
{
    fmt::print("Usage: {} {}\n\n", usage.name, usage.synopsis);
    printWrapped(usage.summary, 0);
    std::vector<Option> rest = usage.options;
    if (!usage.common.empty())
        fmt::print("\nCommon options:\n");
    for (const std::string& name : usage.common) {
        const auto option = std::ranges::find(rest, name, [](const Option& each) { return each.setting.name; });
        printOption(rest.at(std::size_t(option - rest.begin())));
        rest.erase(option);
    }
    if (!usage.examples.empty())
        fmt::print("\nExamples:\n");
    for (const std::string& example : usage.examples)
        fmt::print("  {}\n", example);
    std::string group;
    for (const Option& option : rest) {
        if (std::exchange(group, option.setting.group) != option.setting.group)
            fmt::print("\n{}:\n", group);
        printOption(option);
    }
}

Arguments Arguments::forFile(const std::string& file, const std::string& output) const
{
    Arguments one;
    one.m_values = m_values;
    one.m_files = {file};
    one.m_values.erase("output");
    if (!output.empty())
        one.m_values["output"] = {output};
    return one;
}

std::optional<Arguments> Arguments::parse(const Usage& usage, std::vector<std::string> words)
{
    Arguments arguments;
    CLI::App parser;
    parser.allow_extras();
    parser.add_option("FILE", arguments.m_files);
    std::vector<const CLI::Option*> parsed;
    for (const Option& option : usage.options) {
        const std::string& name = option.setting.name;
        CLI::Option* added =
            option.setting.kind == SettingKind::Toggle
                ? parser.add_flag("--" + name + (option.negatable ? ",!--no-" + name : ""))
                : parser.add_option((name == "output" ? "-o,--" : "--") + name)->type_name(placeholder(option.setting));
        parsed.push_back(added->take_all());
    }
    try {
        std::ranges::reverse(words);
        parser.parse(words);
    } catch (const CLI::CallForHelp&) {
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw OptionError(fmt::format("{}. See '{} --help'.", error.what(), usage.name));
    }
    for (const std::string& word : parser.remaining()) {
        if (word != "--")
            refuseOption(usage, word);
    }
    if (arguments.m_files.size() > usage.mostFiles) {
        throw OptionError(fmt::format("'{}' is one argument too many. Usage: {} {}", arguments.m_files[usage.mostFiles],
                                      usage.name, usage.synopsis));
    }

    std::vector<const ui::Setting*> given;
    for (std::size_t index = 0; index < parsed.size(); ++index) {
        const ui::Setting& setting = usage.options[index].setting;
        if (parsed[index]->results().empty())
            continue;
        arguments.m_values[setting.name] = parseValues(setting, parsed[index]->results());
        for (const ui::Setting* other : given) {
            if (setting.excludes(*other))
                throw OptionError(
                    fmt::format("--{} and --{} exclude each other. Give one of them.", other->name, setting.name));
        }
        given.push_back(&setting);
    }
    return arguments;
}

} // namespace tessera::app
