#include "command.h"
#include "document/failure.h"
#include "terminal.h"

#include <fmt/format.h>

namespace {

using namespace tessera::app;

struct CommandEntry {
    const char* name;
    const char* synopsis;
    const char* summary;
    bool (*run)(const Words&, Report&);
};

constexpr CommandEntry commands[] = {
    {"view", "SCENE [FILE] [options]", "the window, starting on these settings", runView},
    {"render", "SCENE [FILE] [options] -o OUT", "a picture, figure or clip; needs no display", runRender},
    {"sphere", "[options] [-o MESH]", "build, measure and write a sphere", runSphere},
    {"subdivide", "FILE... [options] [-o MESH]", "tessellate a model and lose nothing", runSubdivide},
    {"planet", "[options] [-o MESH or MAP]", "write a planet, a region or a print", runPlanet},
    {"info", "FILE", "count what a model holds", runInfo},
};

void printHelp()
{
    fmt::print("Tessera turns coarse triangles into fine ones, only where that shows.\n\nUsage:\n");
    fmt::print("  tessera {:38}{}\n", "[FILE...]", "the window, with these files opened");
    for (const CommandEntry& command : commands)
        fmt::print("  tessera {:38}{}\n", fmt::format("{} {}", command.name, command.synopsis), command.summary);
    fmt::print("\n'tessera COMMAND --help' gives a command's options, defaults and examples.\n"
               "'tessera --version' gives the version.\n\n"
               "Examples:\n"
               "  tessera photo.jpg\n"
               "  tessera sphere --base icosahedron --level 5 --texture earth.jpg -o earth.glb\n"
               "  tessera subdivide hero.glb --scheme curved --level 2 -o hero_fine.glb\n"
               "  tessera render field --color-by level -o field.png\n");
}

bool contains(const Words& words, const char* word)
{
    return std::ranges::find(words, word) != words.end();
}

bool dispatch(Words words, Report& report)
{
    if (const auto word = firstOperand(words); word != words.end()) {
        if (const auto* command = std::ranges::find(commands, *word, &CommandEntry::name);
            command != std::end(commands)) {
            words.erase(word);
            return command->run(words, report);
        }
    }
    if (contains(words, "--help") || contains(words, "-h"))
        printHelp();
    else if (contains(words, "--version"))
        fmt::print("tessera {}\n", TESSERA_VERSION);
    else
        return runWindow(words, report);
    return false;
}

int run(const Words& words)
{
    Report report(contains(words, "--json")    ? Report::Style::Json
                  : contains(words, "--quiet") ? Report::Style::Quiet
                                               : Report::Style::Text);
    try {
        if (dispatch(words, report))
            report.printResult();
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw tessera::FileError("Standard output cannot be written. Check that there is room where it goes.");
        return report.failed ? 1 : 0;
    } catch (const std::exception& failure) {
        report.printError(tessera::ui::describeFailure(failure));
        return dynamic_cast<const tessera::OptionError*>(&failure) ? 2 : 1;
    }
}

} // namespace

int main(int argc, char** argv)
{
    try {
        removeTemporariesOnSignals();
        return run({argv + 1, argv + argc});
    } catch (const std::exception&) {
        return 1; // even the error could not be printed
    }
}
