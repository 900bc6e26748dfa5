// Loading Qt takes longer than subdividing most models. So on Linux this small program is `tessera`. It turns into
// the whole program for the window, `render` and contact sheets, and runs all else itself.

#include "base/os.h"
#include "commands.h"
#include "models/contact_sheet.h"
#include "terminal.h"

#include <fmt/format.h>

namespace {

using namespace tessera::app;

Words& givenWords()
{
    static Words words;
    return words;
}

[[noreturn]] bool becomeWholeProgram(const Words& words, Report&)
{
    const std::error_code error = tessera::os::becomeProgramBeside(TESSERA_WHOLE_PROGRAM, words);
    throw tessera::Error(fmt::format("This needs the program {}, which must be in the same folder as tessera, and it "
                                     "cannot be started: {}. Install Tessera again.",
                                     TESSERA_WHOLE_PROGRAM, error.message()));
}

} // namespace

SheetWriter tessera::app::startContactSheet(const Arguments&, Report& report)
{
    becomeWholeProgram(givenWords(), report);
}

int main(int argc, char** argv)
{
    try {
        Words words = givenWords() = Words(argv + 1, argv + argc);
        const Command command = takeCommand(words, {});
        if (!command)
            return runCommand(becomeWholeProgram, givenWords());
        removeTemporariesOnSignals();
        return runCommand(command, words);
    } catch (const std::exception&) {
        return 1; // even the error could not be printed
    }
}
