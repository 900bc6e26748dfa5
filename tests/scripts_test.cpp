#include "support/check.h"
#include "support/command_line.h"

using namespace tessera::test;

/// On a copy of the scripts, with stand-ins for the programs that they call.
class ScriptsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    void addProgram(const QString& name, const QByteArray& text) const
    {
        QFile::setPermissions(m_sandbox.write(name, text), QFile::ReadOwner | QFile::ExeOwner);
    }

private slots:
    void twoRunsBuildInTurnAndThenRunTogether()
    {
        for (const QString& name : QDir(TESSERA_SOURCE_DIR "/scripts").entryList(QDir::Files))
            addProgram("scripts/" + name, m_sandbox.read(TESSERA_SOURCE_DIR "/scripts/" + name));
        addProgram("tools/apt-get", "#!/bin/sh\nexit 1\n");
        addProgram("tools/dpkg-query", "#!/bin/sh\necho installed\n");
        addProgram("tools/cmake", "#!/bin/sh\nprintf '(' >>log; sleep 0.3; printf ')' >>log\n");
        // Each waits for the other, which it could not if it still held the lock.
        addProgram("build/release/bin/tessera", "#!/bin/sh\ntouch $1; until [ -f $2 ]; do sleep 0.05; done\n");
        const Outcome outcome =
            m_sandbox.runProgram("sh", {"-c", "scripts/run a b & scripts/run b a && wait $!"},
                                 {"PATH=" + m_sandbox.path("tools:") + qEnvironmentVariable("PATH"), "TESSERA_CONDA="});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        QCOMPARE(m_sandbox.read("log"), "()()()()");
    }
};

TESSERA_TEST(ScriptsTest)
#include "scripts_test.moc"
