#include "scene/command_line.h"

#include "scene/image_file.h"

namespace tessera::ui {
namespace {

void addFlag(const Setting& setting, const Value& value, std::vector<std::string>& words)
{
    if (const bool* isOn = std::get_if<bool>(&value)) {
        words.push_back((*isOn ? "--" : "--no-") + setting.name);
        return;
    }
    const auto* patterns = std::get_if<Patterns>(&value);
    for (std::string text : patterns           ? *patterns
                            : setting.isFile() ? pathsIn(setting, value)
                                               : std::vector{formatValue(value)}) {
        // The command may be run in any folder.
        if (setting.isFile() && !text.empty() && !isBuiltIn(setting, text))
            text = std::filesystem::absolute(text).string();
        // On its own, a value that starts with a dash could be taken for a flag.
        if (text.starts_with('-'))
            words.push_back("--" + setting.name + "=" + text);
        else
            words.insert(words.end(), {"--" + setting.name, text});
    }
}

} // namespace

int turnOf(const Setting& setting, const Value& given)
{
    const bool isPercentage = setting.hundredPercent && std::holds_alternative<std::string>(given);
    return setting.isFile() ? 0 : setting.bringsDefaults ? 1 : isPercentage ? 3 : 2;
}

std::vector<std::string> flagsFor(const SceneCommand& command, const Settings& settings)
{
    // One flag may change what another has to say, so they are tried out in the command's order.
    const std::unique_ptr<Settings> soFar = command.defaults->clone();
    std::vector<std::string> words;
    for (int turn = 0; turn < flagTurns; ++turn) {
        for (const Setting& setting : settings.table()) {
            const Value given = settings.asGiven(setting);
            if (turnOf(setting, given) != turn || std::ranges::count(command.flags, setting.name) == 0 ||
                given == Value() || !settings.isInForce(setting))
                continue;
            if (!setting.repeatable && setting.get(*soFar) == setting.get(settings))
                continue;
            addFlag(setting, given, words);
            if (!setting.repeatable)
                soFar->set(setting.name, given);
        }
    }
    return words;
}

std::string quotedForShell(const std::string& word)
{
#ifdef _WIN32
    constexpr std::string_view plainMarks = "+-./:=_\\";
    constexpr char quote = '"';
    constexpr std::string_view escapedQuote = "\"\"";
#else
    constexpr std::string_view plainMarks = "+,-./:=_%@";
    constexpr char quote = '\'';
    constexpr std::string_view escapedQuote = "'\\''";
#endif
    const auto isPlain = [&](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || plainMarks.find(c) != plainMarks.npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return word;
    std::string quoted(1, quote);
    for (const char c : word)
        quoted += c == quote ? escapedQuote : std::string_view(&c, 1);
    return quoted + quote;
}

} // namespace tessera::ui
