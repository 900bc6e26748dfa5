#include "support/test_program.h"

#include <map>

namespace tessera::test {

static auto& testsByFile()
{
    static std::map<std::string, int (*)(int, char**)> tests;
    return tests;
}

TestEntry::TestEntry(const char* file, int (*run)(int argc, char** argv))
{
    testsByFile()[file] = run;
}

} // namespace tessera::test

/// The first argument names the test, and the rest are Qt Test's.
int main(int argc, char** argv)
{
    const std::string ending = "/tests/" + std::string(argc > 1 ? argv[1] : "") + "_test.cpp";
    for (const auto& [file, run] : tessera::test::testsByFile()) {
        if (file.ends_with(ending)) {
            argv[1] = argv[0];
            return run(argc - 1, argv + 1);
        }
    }
    std::fputs("Name one of this program's tests first, as 'ctest -N' lists them.\n", stderr);
    return 2;
}
