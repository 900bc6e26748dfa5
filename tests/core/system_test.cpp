#include "base/file_set.h"
#include "base/parallel.h"
#include "support/check.h"

#include <tessera/error.h>

#include <QTemporaryDir>

#include <numeric>
#include <random>

using namespace tessera;
using namespace tessera::test;
namespace fs = std::filesystem;

/// What each operating system must do alike.
class SystemTest : public QObject {
    Q_OBJECT

    static void write(const fs::path& path, std::string_view bytes) { writeFile(path, bytes); }

    QTemporaryDir m_folder;
    const fs::path m_root = m_folder.path().toStdU16String();

private slots:
    void namesMayBeInAnyScript()
    {
        const std::string name = "Würfel 立方体 🎲";
        const fs::path file = m_root / os::pathOf(name + "/" + name + ".obj");
        fs::create_directory(file.parent_path());
        write(file, "a\r\n\x1a\n");
        QFile byQt(m_folder.filePath(QString::fromStdString(name + "/" + name + ".obj")));
        QVERIFY(byQt.open(QFile::ReadOnly));
        QCOMPARE(byQt.readAll(), "a\r\n\x1a\n");
        QCOMPARE(readFile(file), "a\r\n\x1a\n");
        VERIFY_CONTAINS(thrown<FileError>([&] { return readFile(m_root / os::pathOf(name + ".ply")); }),
                        QString::fromStdString(name));
    }

    void aFileIsReplacedOnlyByAWholeOne()
    {
        const fs::path folder = m_root / "replacing";
        fs::create_directory(folder);
        write(folder / "a", "old");
        AtomicFile(folder / "a").write("half");
        QCOMPARE(readFile(folder / "a"), "old");
        write(folder / "a", "new");
        QCOMPARE(readFile(folder / "a"), "new");
        QCOMPARE(std::distance(fs::directory_iterator(folder), {}), 1);
    }

    void aSetThatFailsHalfwayIsTakenBack()
    {
        const fs::path folder = m_root / "set";
        fs::create_directory(folder);
        write(folder / "a", "old a");
        write(folder / "b", "old b");
        {
            FileSet files({});
            for (const char* name : {"a", "b", "c", "d"})
                files.putNamed(folder / name, "new");
            fs::create_directories(folder / "d" / "in the way");
            QVERIFY_THROWS_EXCEPTION(FileError, files.commit());
        }
        QCOMPARE(readFile(folder / "a"), "old a");
        QCOMPARE(readFile(folder / "b"), "old b");
        QCOMPARE(std::distance(fs::directory_iterator(folder), {}), 3);
    }

    void aProtectedFileStays()
    {
        write(m_root / "protected", "old");
        fs::permissions(m_root / "protected", fs::perms::owner_read);
        VERIFY_CONTAINS(thrown<FileError>([&] { write(m_root / "protected", "new"); }), "write-protected");
        QCOMPARE(readFile(m_root / "protected"), "old");
    }

    void aLargeFileIsReadWhole()
    {
        std::string bytes;
        bytes.resize(9'000'001);
        std::ranges::generate(bytes, [engine = std::minstd_rand(1)]() mutable { return char(engine()); });
        write(m_root / "large", bytes);
        QVERIFY(std::ranges::equal(readLargeFile(m_root / "large", {}), bytes));
    }

    void aMissingLibrarySaysWhy()
    {
        std::string cause;
        QVERIFY(!os::loadLibrary("no-such-library", cause));
        QVERIFY(!cause.empty());
    }

    void piecesAreTakenInOrderUpToTheFirstFault()
    {
        for (const int threads : {0, 1}) {
            std::vector<std::size_t> taken;
            const auto make = [](std::size_t piece, std::size_t& slot) {
                slot = piece;
                if (piece >= 70)
                    throw Error(std::to_string(piece));
            };
            const auto takeUpTo = [&](std::size_t last) {
                taken.clear();
                parallelInOrder<std::size_t>(100, {.threads = threads}, make, [&](std::size_t piece, std::size_t slot) {
                    taken.push_back(slot);
                    return piece < last;
                });
            };
            std::vector<std::size_t> expected(71);
            std::iota(expected.begin(), expected.end(), 0);
            QCOMPARE(thrown<Error>([&] { takeUpTo(100); }), "70");
            QCOMPARE(taken, expected);
            QCOMPARE(thrown<Error>([&] { takeUpTo(69); }), "");
            QCOMPARE(taken.size(), 70U);
        }
    }
};

TESSERA_TEST(SystemTest)
#include "system_test.moc"
