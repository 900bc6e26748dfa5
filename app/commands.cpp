#include "commands.h"

#include <fmt/format.h>

namespace tessera::app {
namespace {

struct CommandEntry {
    const char* name;
    const char* synopsis;
    const char* summary;
    Command run;
};

std::array<CommandEntry, 10> commandTable(const QtCommands& ofQt)
{
    return {{{"view", "SCENE [FILE] [options]", "the window, starting on these settings", ofQt.view},
             {"render", "SCENE [FILE] [options] -o OUT", "a picture, figure or clip; needs no display", ofQt.render},
             {"sphere", "[options] [-o MESH]", "build, measure and write a sphere", runSphere},
             {"subdivide", "FILE... [options] [-o MESH]", "tessellate a model and lose nothing", runSubdivide},
             {"simplify", "FILE... [options] [-o MESH]", "remove triangles, to a budget or a true error", runSimplify},
             {"lod", "FILE... [options] [-o MESH]", "make a chain of levels of detail", runLod},
             {"bake", "FILE --from FINE [-o MESH]", "put a fine model's look into maps", runBake},
             {"planet", "[options] [-o OUTPUT]", "write a planet, a region or a print", runPlanet},
             {"compare", "A B [options]", "measure how far two models are apart", runCompare},
             {"info", "FILE", "count what a model holds", runInfo}}};
}

bool printOverview(const Words&, Report&)
{
    fmt::print("Tessera turns coarse triangles into fine ones, only where that shows.\n\nUsage:\n");
    fmt::print("  tessera {:38}{}\n", "[FILE...]", "the window, with these files opened");
    for (const CommandEntry& command : commandTable({}))
        fmt::print("  tessera {:38}{}\n", fmt::format("{} {}", command.name, command.synopsis), command.summary);
    fmt::print("\n'tessera COMMAND --help' gives a command's options, defaults and examples.\n"
               "'tessera --version' gives the version.\n\n"
               "Examples:\n"
               "  tessera photo.jpg\n"
               "  tessera sphere --base icosahedron --level 5 --texture earth.jpg -o earth.glb\n"
               "  tessera subdivide hero.glb --scheme curved --level 2 -o hero_fine.glb\n"
               "  tessera render field --color-by level -o field.png\n");
    return false;
}

} // namespace

Command takeCommand(Words& words, const QtCommands& ofQt)
{
    const auto word = firstOperand(words);
    for (const CommandEntry& command : commandTable(ofQt)) {
        if (word != words.end() && *word == command.name) {
            words.erase(word);
            return command.run;
        }
    }
    return contains(words, "--help") || contains(words, "-h") ? printOverview
           : contains(words, "--version")                     ? printVersion
                                                              : ofQt.window;
}

} // namespace tessera::app
