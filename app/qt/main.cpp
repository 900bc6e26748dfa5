#include "qt/commands.h"
#include "terminal.h"

#include <fmt/format.h>

namespace {

using namespace tessera::app;

struct CommandEntry {
    const char* name;
    const char* synopsis;
    const char* summary;
    Command run;
};

bool runSubdivideWithImages(const Words& words, Report& report)
{
    return runSubdivide(words, report, withPictures.image);
}

constexpr CommandEntry commands[] = {
    {"view", "SCENE [FILE] [options]", "the window, starting on these settings", runView},
    {"render", "SCENE [FILE] [options] -o OUT", "a picture, figure or clip; needs no display", runRender},
    {"sphere", "[options] [-o MESH]", "build, measure and write a sphere", runSphere},
    {"subdivide", "FILE... [options] [-o MESH]", "tessellate a model and lose nothing", runSubdivideWithImages},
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

bool dispatch(const Words& given, Report& report)
{
    Words words = given;
    if (const auto word = firstOperand(words); word != words.end()) {
        if (const auto* command = std::ranges::find(commands, *word, &CommandEntry::name);
            command != std::end(commands)) {
            words.erase(word);
            return command->run(words, report);
        }
    }
    if (contains(words, "--help") || contains(words, "-h")) {
        printHelp();
        return false;
    }
    return (contains(words, "--version") ? printVersion : runWindow)(words, report);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        removeTemporariesOnSignals();
        return runCommand(dispatch, {argv + 1, argv + argc});
    } catch (const std::exception&) {
        return 1; // even the error could not be printed
    }
}
