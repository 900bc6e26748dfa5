#include "base/os.h"
#include "commands.h"
#include "qt/qt_commands.h"
#include "terminal.h"

int main(int argc, char** argv)
{
    using namespace tessera::app;
    try {
#ifdef _WIN32
        tessera::os::printUtf8();
#endif
        removeTemporariesOnSignals();
        Words words(argv + 1, argv + argc);
        const Command command = takeCommand(words, {runWindow, runView, runRender});
        return runCommand(command, words);
    } catch (const std::exception&) {
        return 1; // even the error could not be printed
    }
}
