#include "support/check.h"
#include "support/command_line.h"
#include "support/random_mesh.h"

#include <tessera/formats.h>

#include <QThread>

using namespace tessera;
using namespace tessera::test;

/// Installs the library, and builds and runs a program that sees nothing else of Tessera.
class ClientTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    [[nodiscard]] Model read(const QString& name) const { return readModel(m_sandbox.path(name).toStdString()).model; }

private slots:
    void initTestCase()
    {
        const QString prefix = m_sandbox.path("prefix");
        const QList<QStringList> steps = {
            {"--install", TESSERA_BINARY_DIR, "--component", "library", "--prefix", prefix},
            {"-S", QString(TESSERA_SOURCE_DIR) + "/tests/package/client", "-B", "build", "-G", TESSERA_GENERATOR,
             "-DCMAKE_PREFIX_PATH=" + prefix, QString("-DCMAKE_CXX_COMPILER=") + TESSERA_CXX_COMPILER,
             QString("-DCMAKE_CXX_FLAGS=") + TESSERA_CXX_FLAGS},
            {"--build", "build", "--parallel", QString::number(QThread::idealThreadCount())}};
        for (const QStringList& step : steps) {
            const Outcome outcome = m_sandbox.runProgram(TESSERA_CMAKE, step);
            QVERIFY2(outcome.status == 0, qPrintable(outcome.out + outcome.err));
        }
    }

    void onlyThePublicHeadersAreInstalled()
    {
        QCOMPARE(QDir(m_sandbox.path("prefix/include")).entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
                 QStringList{"tessera"});
    }

    void clientDoesWhatTheCommandDoesAndMore()
    {
        writeModel(randomModel(6), m_sandbox.path("hero.glb").toStdString());
        const Outcome client = m_sandbox.runProgram(m_sandbox.path("build/client"), {"."});
        QVERIFY2(client.status == 0, qPrintable(client.err));

        QCOMPARE(m_sandbox.run("subdivide hero.glb --scheme curved --ao -o command.glb").status, 0);
        QVERIFY(m_sandbox.read("fine.glb") == m_sandbox.read("command.glb"));
        const Mesh statue = posedSurface(read("statue.glb"));
        const Mesh expected = posedSurface(read("command.glb"), 0.5);
        QVERIFY(statue.triangles == expected.triangles);
        for (std::size_t vertex = 0; vertex < expected.positions.size(); ++vertex)
            VERIFY_NEAR(statue.positions[vertex], expected.positions[vertex], 1e-5);
        QCOMPARE(read("renamed.glb").materials.at(0).name, "renamed");
        const QStringList depths = client.out.split('\n');
        VERIFY_BELOW(depths.value(0).toInt() + 5, depths.value(1).toInt());
    }
};

TESSERA_TEST(ClientTest)
#include "client_test.moc"
