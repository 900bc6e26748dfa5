#include "command.h"

#include "base/file_set.h"
#include "caller.h"
#include "frame/frame.h"
#include "scene/failure.h"

#include <fmt/format.h>

#include <charconv>

namespace tessera::app {

using ui::SettingKind;

bool contains(const Words& words, const char* word)
{
    return std::ranges::find(words, word) != words.end();
}

bool printVersion(const Words&, Report&)
{
    fmt::print("tessera {}\n", TESSERA_VERSION);
    return false;
}

int runCommand(Command command, const Words& words)
{
    Report report(contains(words, "--json")    ? Report::Style::Json
                  : contains(words, "--quiet") ? Report::Style::Quiet
                                               : Report::Style::Text);
    try {
        if (command(words, report))
            report.printResult();
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw FileError("Standard output cannot be written. Check that there is room where it goes.");
        return report.failed ? 1 : 0;
    } catch (const std::exception& failure) {
        report.printError(ui::diagnosticOf(failure));
        return dynamic_cast<const OptionError*>(&failure) ? 2 : 1;
    }
}

Words::iterator firstOperand(Words& words)
{
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (!word->starts_with('-') &&
            (word == words.begin() || (word[-1] != "--threads" && word[-1] != "--max-triangles")))
            return word;
    }
    return words.end();
}

std::optional<Arguments> parseCommand(Usage usage, const Words& words, const Report& report)
{
    const std::string group = "Every command";
    usage.options.insert(
        usage.options.end(),
        {{{.name = "json", .help = "Report as one JSON object on standard output", .group = group}},
         {{.name = "quiet", .help = "Print only warnings and errors", .group = group}},
         {{.name = "progress",
           .help = "Print progress on standard error as lines such as 'Building 42%', for a program to read",
           .group = group}},
         {{.name = "threads",
           .help = "The most threads to compute with",
           .range = {1, 4096},
           .group = group,
           .kind = SettingKind::Integer},
          "all cores"},
         {{.name = "max-triangles",
           .help = "Refuse to make or draw more than this",
           .range = {1, 1e15},
           .group = group,
           .kind = SettingKind::Integer},
          std::to_string(defaultMaxTriangles)}});
    std::optional<Arguments> arguments = Arguments::parse(usage, words);
    if (arguments)
        arguments->caller = report.caller;
    else if (report.caller)
        report.caller->usage = std::move(usage);
    else
        printHelp(usage);
    return arguments;
}

ui::JobContext limitsFrom(const Arguments& arguments)
{
    return {.threads = int(arguments.get<double>("threads")),
            .maxTriangles = std::uint64_t(arguments.get("max-triangles", double(defaultMaxTriangles)))};
}

glm::dvec2 pairFrom(const Arguments& arguments, const std::string& name, const std::string& meaning)
{
    const auto text = arguments.get<std::string>(name);
    std::int64_t first = 0;
    std::int64_t second = 0;
    const char* end = text.data() + text.size();
    const char* cross = std::from_chars(text.data(), end, first).ptr;
    if (cross == end || (*cross != 'x' && *cross != 'X') || std::from_chars(cross + 1, end, second).ptr != end ||
        std::min(first, second) < 1)
        throw OptionError("--" + name + " must be " + meaning + ", not '" + text + "'.");
    return {first, second};
}

glm::ivec2 sizeFrom(const Arguments& arguments)
{
    if (!arguments.has("size"))
        return {1280, 720};
    const glm::dvec2 size = pairFrom(arguments, "size", "a width and a height in pixels, such as 1280x720");
    if (std::max(size.x, size.y) > ui::longestPictureSide)
        throw LimitError("A picture of " + arguments.get<std::string>("size") +
                         " passes the limit of 16,384 pixels a side. Ask for a smaller one.");
    return size;
}

WriteOptions replacingRules(const Arguments& arguments, const Report& report)
{
    WriteOptions rules{.isInUse = KnownFiles(report.inputs)};
    if (arguments.has("force"))
        rules.mayReplace = [](const std::vector<std::filesystem::path>&) { return true; };
    return rules;
}

Option forceOption()
{
    return {{.name = "force",
             .help = "Replace files that are in the way, and let a model lose something by being written over itself",
             .group = "Output"}};
}

Option outputOption(const std::string& placeholder, const std::string& help)
{
    return {{.name = "output", .help = help, .placeholder = placeholder, .group = "Output", .kind = SettingKind::Text}};
}

Option sizeOption(const std::string& help)
{
    return {{.name = "size", .help = help, .placeholder = "WxH", .group = "Output", .kind = SettingKind::Text},
            "1280x720"};
}

Option timeOption(const std::string& help)
{
    return {{.name = "time",
             .help = help,
             .placeholder = "SECONDS",
             .range = {-1e9, 1e9},
             .group = "Output",
             .kind = SettingKind::Number},
            "0"};
}

} // namespace tessera::app
