// Loading Qt takes longer than subdividing most models. So on Linux this small program is `tessera`. It runs the
// commands that need no Qt, and turns into the whole program for the rest.

#include "base/os.h"
#include "command.h"
#include "terminal.h"

#include <fmt/format.h>

namespace {

using namespace tessera::app;

bool runSubdivideWithoutImages(const Words& words, Report& report)
{
    return runSubdivide(words, report, nullptr);
}

/// Removes the command's name from the words. Null if it is none that this program can run, and the words then stay.
Command takeOwnCommand(Words& words)
{
    const auto name = firstOperand(words);
    Command command = nullptr;
    if (name == words.end())
        return words == Words{"--version"} ? printVersion : nullptr;
    if (*name == "info")
        command = runInfo;
    else if (*name == "subdivide" && !subdivideNeedsImage(words))
        command = runSubdivideWithoutImages;
    if (command)
        words.erase(name);
    return command;
}

[[noreturn]] bool becomeWholeProgram(const Words& words, Report&)
{
    const std::error_code error = tessera::os::becomeProgramBeside(TESSERA_WHOLE_PROGRAM, words);
    throw tessera::Error(fmt::format("This needs the program {}, which must be in the same folder as tessera, and it "
                                     "cannot be started: {}. Install Tessera again.",
                                     TESSERA_WHOLE_PROGRAM, error.message()));
}

} // namespace

int main(int argc, char** argv)
{
    try {
        Words words(argv + 1, argv + argc);
        const Command command = takeOwnCommand(words);
        if (command)
            removeTemporariesOnSignals();
        return runCommand(command ? command : becomeWholeProgram, words);
    } catch (const std::exception&) {
        return 1; // even the error could not be printed
    }
}
