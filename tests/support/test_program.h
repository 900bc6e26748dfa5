#pragma once

#include <QTest>

namespace tessera::test {

/// Lets a program of many tests run one by its name, which is its file's path below tests/ without `_test.cpp`.
struct TestEntry {
    TestEntry(const char* file, int (*run)(int argc, char** argv));
};

template <class Test, class Application = QCoreApplication>
int runTest(int argc, char** argv)
{
    const Application application(argc, argv);
    Test test;
    return QTest::qExec(&test, argc, argv);
}

} // namespace tessera::test

#define TESSERA_TEST_WITH(Test, run) static const tessera::test::TestEntry entryOf##Test(__FILE__, run);
#define TESSERA_TEST(Test) TESSERA_TEST_WITH(Test, tessera::test::runTest<Test>)
