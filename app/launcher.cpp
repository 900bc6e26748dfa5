// Loading Qt takes longer than subdividing most models. So on Linux this small program is `tessera`. It turns into
// the whole program for the window and for `render`, and runs all else itself.

#include "base/os.h"
#include "commands.h"
#include "terminal.h"

#include <fmt/format.h>

namespace {

using namespace tessera::app;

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
        const Words given(argv + 1, argv + argc);
        Words words = given;
        const Command command = takeCommand(words, {});
        if (!command)
            return runCommand(becomeWholeProgram, given);
        removeTemporariesOnSignals();
        return runCommand(command, words);
    } catch (const std::exception&) {
        return 1; // even the error could not be printed
    }
}
