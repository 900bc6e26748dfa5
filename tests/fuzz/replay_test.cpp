#include "support/check.h"
#include "support/command_line.h"

#include <tessera/formats.h>

#include <QDirIterator>

#include <random>

#if defined(TESSERA_SANITIZED) && defined(NDEBUG)
#error "Assertions must be live in the sanitizer builds."
#endif

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size);

using namespace tessera;
using namespace tessera::test;

/// Runs the fuzz target without libFuzzer, on its seeds and on seeded changes to them. It fails by crashing or
/// throwing. With TESSERA_SEED_FOLDER, it also saves the seeds there, in a folder for each format.
class ReplayTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    /// The test files in that format, and some of the others converted to it.
    QList<QByteArray> seedsFor(const QString& extension)
    {
        QStringList paths;
        for (QDirIterator files(dataFile(""), {"*" + extension}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();)
            paths << files.next();
        paths.sort();
        QList<QByteArray> seeds;
        for (const QString& path : paths)
            seeds << m_sandbox.read(path);
        const std::string converted = m_sandbox.path("seed" + extension).toStdString();
        if (std::ranges::count(fileFormats(FileAccess::Write), findFormat(converted)) == 0)
            return seeds;
        for (const char* name : {"awkward.gltf", "stage-set.gltf", "six-links.smd"}) {
            writeModel(readModel(dataFile(name).toStdString()).model, converted);
            seeds << m_sandbox.read("seed" + extension);
        }
        return seeds;
    }

    /// Changing a digit mostly gets past the parser, to the checks behind it.
    static QByteArray mutated(QByteArray bytes, std::mt19937& engine)
    {
        qsizetype at = qsizetype(engine() % unsigned(bytes.size()));
        const auto kind = engine() % 4;
        if (kind == 0)
            return bytes.remove(at, qsizetype(engine() % 12));
        while (kind > 1 && at + 1 < bytes.size() && (bytes[at] < '0' || bytes[at] > '9'))
            ++at;
        bytes[at] = kind > 1 ? char('0' + engine() % 10) : char(engine());
        return bytes;
    }

private slots:
    void seedsAndTheirMutationsAreSurvived_data()
    {
        QTest::addColumn<QString>("extension");
        std::vector<const FileFormat*> formats = fileFormats(FileAccess::Read);
        std::ranges::copy(fileFormats(FileAccess::ReadAsFlexes), std::back_inserter(formats));
        for (const FileFormat* format : formats) {
            const std::string extension(format->extension);
            QTest::newRow(extension.c_str()) << QString::fromStdString(extension);
        }
    }

    void seedsAndTheirMutationsAreSurvived()
    {
        QFETCH(QString, extension);
        qputenv("TESSERA_FUZZED_FORMAT", extension.toUtf8());
        const QList<QByteArray> seeds = seedsFor(extension);
        QVERIFY2(!seeds.isEmpty(), "Add a file of this format to tests/data.");
        const QString folder = qEnvironmentVariable("TESSERA_SEED_FOLDER");
        std::mt19937 engine(1);
        for (qsizetype seed = 0; seed < seeds.size(); ++seed) {
            if (!folder.isEmpty())
                m_sandbox.write(QString("%1/%2/seed%3").arg(folder, extension.mid(1)).arg(seed), seeds[seed]);
            for (int mutation = 0; mutation <= 150; ++mutation) {
                const QByteArray bytes = mutation == 0 ? seeds[seed] : mutated(seeds[seed], engine);
                QCOMPARE(LLVMFuzzerTestOneInput(bytes.constData(), std::size_t(bytes.size())), 0);
            }
        }
    }
};

TESSERA_TEST(ReplayTest)
#include "replay_test.moc"
