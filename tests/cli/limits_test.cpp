#include "support/check.h"
#include "support/command_line.h"

#include <QFile>
#include <QTest>

using namespace tessera::test;

class LimitsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;
#ifdef TESSERA_SANITIZED
    const QString m_cap; // the sanitizer reserves terabytes
#else
    const QString m_cap = "-d 600000";
#endif

private slots:
    void initTestCase()
    {
        QVERIFY(QFile::resize(m_sandbox.write("huge.obj", "v"), (qint64{2} << 30) + 1));
        QVERIFY(QFile::resize(m_sandbox.write("huge.tessera", "{"), (qint64{2} << 30) + 1));
        m_sandbox.write("deep.gltf", QByteArray(100'000, '['));
        QByteArray bones = "version 1\nnodes\n";
        QByteArray frames = bones + "0 a -1\nend\nskeleton\n";
        for (int count = 0; count <= 100'000; ++count) {
            bones += count <= 4096 ? QString("%1 b%1 -1\n").arg(count).toUtf8() : "";
            frames += QString("time %1\n0 0 0 0 0 0 0\n").arg(count).toUtf8();
        }
        m_sandbox.write("bones.smd", bones + "end\n");
        m_sandbox.write("frames.smd", frames + "end\n");
        m_sandbox.write("wide.tga", QByteArray::fromHex("000002000000000000000000409c01001800"));
        m_sandbox.write("vast.tga", QByteArray::fromHex("000002000000000000000000307530751800"));
        m_sandbox.write("six.smd", m_sandbox.read(dataFile("six-links.smd")));
    }

    void everyLimitIsRefusedBeforeTheMemoryIsTaken_data()
    {
        QTest::addColumn<QString>("limit");
        QTest::newRow("sphere --level 12") << "100,000,000";
        QTest::newRow("sphere --max-error 1e-12") << "100,000,000";
        QTest::newRow("subdivide six.smd --level 14") << "100,000,000";
        QTest::newRow("subdivide six.smd --max-edge 1e-5") << "100,000,000";
        QTest::newRow("planet --resolution 2887") << "100,000,000";
        QTest::newRow("planet --camera 0,0,2 --pixel-error 0.1") << "100,000,000";
        QTest::newRow("render field --count 5000 --no-adaptive -o a.png") << "100,000,000";
        QTest::newRow("info huge.obj") << "2 GiB";
        QTest::newRow("render huge.tessera -o a.png") << "2 GiB";
        QTest::newRow("info deep.gltf") << "128";
        QTest::newRow("sphere --level 13 --max-triangles 1e9 -o a.glb") << "4 GiB";
        QTest::newRow("subdivide six.smd --level 14 --max-triangles 1e9 -o a.glb") << "4 GiB";
        QTest::newRow("planet --resolution 4000 --max-triangles 1e9 -o a.glb") << "4 GiB";
        QTest::newRow("info bones.smd") << "4,096";
        QTest::newRow("info frames.smd") << "100,000";
        QTest::newRow("sphere --texture wide.tga") << "32,768";
        QTest::newRow("planet --heightmap vast.tga") << "2 GiB";
        QTest::newRow("render field --count 1000001 -o a.png") << "1,000,000";
        QTest::newRow("render planet --size 16385x1 -o a.png") << "16,384";
    }

    void everyLimitIsRefusedBeforeTheMemoryIsTaken()
    {
        QFETCH(QString, limit);
        const Outcome outcome = m_sandbox.run(QTest::currentDataTag(), {}, m_cap);
        VERIFY_CONTAINS(outcome.err, limit);
        QCOMPARE(outcome.status, 1);
    }

    void lackOfMemoryOrDiskLeavesTheEarlierFile()
    {
        const Sandbox sandbox;
        sandbox.write("a.glb", "earlier");
        if (!m_cap.isEmpty()) {
            for (const QString command : {"sphere --level 11", "planet --resolution 2800"})
                VERIFY_CONTAINS(sandbox.run(command + " -o a.glb", {}, m_cap).err, "not enough memory");
        }
        VERIFY_CONTAINS(sandbox.run("planet --resolution 64 -o a.glb", {}, "-f 100").err, "a.glb");
        VERIFY_CONTAINS(sandbox.run("planet --resolution 4 -o /proc/a.glb").err, "/proc/a.glb");
        QCOMPARE(sandbox.files(), QStringList{"a.glb"});
        QCOMPARE(sandbox.read("a.glb"), "earlier");
    }
};

TESSERA_TEST(LimitsTest)
#include "limits_test.moc"
