#include "support/check.h"
#include "support/command_line.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>
#include <glm/glm.hpp>

using namespace tessera::test;

class CompareCommandTest : public QObject {
    Q_OBJECT

    static QByteArray squareObj(double side, double z)
    {
        return QString("v 0 0 %2\nv %1 0 %2\nv %1 %1 %2\nv 0 %1 %2\nf 1 2 3\nf 1 3 4\n").arg(side).arg(z).toUtf8();
    }

    /// With true normals.
    static QByteArray octahedronObj(double radius)
    {
        QString text = QString("v %1 0 0\nv 0 %1 0\nv 0 0 %1\nv -%1 0 0\nv 0 -%1 0\nv 0 0 -%1\n").arg(radius) +
                       "vn 1 0 0\nvn 0 1 0\nvn 0 0 1\nvn -1 0 0\nvn 0 -1 0\nvn 0 0 -1\n";
        for (const char* face : {"123", "243", "453", "513", "216", "426", "546", "156"})
            text += QString("f %1//%1 %2//%2 %3//%3\n").arg(face[0]).arg(face[1]).arg(face[2]);
        return text.toUtf8();
    }

    /// The reports of a folder of two octahedra, 2 and 256 wide.
    [[nodiscard]] QJsonArray batch(const QString& flags) const
    {
        return m_sandbox.run("subdivide balls --json " + flags).json()["results"].toArray();
    }

    Sandbox m_sandbox;

private slots:
    void initTestCase()
    {
        m_sandbox.write("low.obj", squareObj(10, 0));
        m_sandbox.write("high.obj", squareObj(10, 0.5));
        m_sandbox.write("wide.obj", squareObj(20, 0));
        m_sandbox.write("balls/a.obj", octahedronObj(1));
        m_sandbox.write("balls/b.obj", octahedronObj(128));
    }

    void theReportHasBothDistances()
    {
        const Outcome outcome = m_sandbox.run("compare low.obj high.obj --json");
        QCOMPARE(outcome.status, 0);
        const QJsonObject report = outcome.json();
        for (const char* field : {"rest", "posed"}) {
            VERIFY_NEAR(report[field]["max"].toDouble(), 0.5, 1e-6);
            VERIFY_NEAR(report[field]["rms"].toDouble(), 0.5, 1e-6);
        }
        QCOMPARE(report["poses"], 1);
        QVERIFY(!report.contains("worst_pose"));
        VERIFY_CONTAINS(m_sandbox.run("compare low.obj high.obj").out, "at most 0.5 (5% of the size)");
    }

    void failAboveSetsTheExitStatus_data()
    {
        QTest::addColumn<int>("status");
        QTest::newRow("low.obj high.obj --fail-above 0.51") << 0;
        QTest::newRow("low.obj high.obj --fail-above 0.49") << 1;
        // They are 14.1 apart, and the percentage is of the first.
        QTest::newRow("wide.obj low.obj --fail-above 72%") << 0;
        QTest::newRow("wide.obj low.obj --fail-above 70%") << 1;
        QTest::newRow("low.obj wide.obj --fail-above 72%") << 1;
        QTest::newRow("low.obj high.obj --fail-above -1%") << 2;
        QTest::newRow("low.obj") << 2;
    }

    void failAboveSetsTheExitStatus()
    {
        QFETCH(int, status);
        const Outcome outcome = m_sandbox.run(QString("compare --json ") + QTest::currentDataTag());
        QCOMPARE(outcome.status, status);
        QCOMPARE(outcome.json().contains("rest"), status != 2);
        QCOMPARE(outcome.out.contains("allowed."), status == 1);
    }

    void aModelIsNoDistanceFromItselfOrItsConversions()
    {
        m_sandbox.copyIn("smoothing/rounded-plate.stl");
        QStringList pairs = {"rounded-plate.stl rounded-plate.stl"};
        for (const QString copy : {"plate.glb", "plate.obj", "plate.3mf"}) {
            QCOMPARE(m_sandbox.run("subdivide rounded-plate.stl --level 0 -o " + copy).status, 0);
            pairs << "rounded-plate.stl " + copy << copy + " rounded-plate.stl";
        }
        for (const QString& pair : pairs) {
            const Outcome outcome = m_sandbox.run("compare --json --fail-above 0 " + pair);
            QVERIFY2(outcome.status == 0, qPrintable(pair + outcome.out));
            QCOMPARE(outcome.json().value("rest")["max"], 0);
        }
    }

    void theDeviationIsWhatCompareFinds()
    {
        for (const char* flags : {"curved --budget 300", "loop --level 2", "curved --level 6"}) {
            const Outcome outcome = m_sandbox.run(QString("subdivide balls/a.obj -o x.ply --json --scheme ") + flags);
            const double exact =
                m_sandbox.run("compare balls/a.obj x.ply --json").json().value("rest")["max"].toDouble();
            VERIFY_BELOW(0.1, exact);
            VERIFY_NEAR(outcome.json()["deviation"].toDouble(), exact, 0.01 * exact);
        }
        QCOMPARE(m_sandbox.run("subdivide balls/a.obj --json").json()["deviation"], 0);
    }

    void percentagesAreOfEachModelOfABatch()
    {
        for (const char* flags : {"--scheme curved --max-error 1%", "--max-edge 20%"}) {
            const QJsonArray results = batch(flags);
            VERIFY_BELOW(50, results[0]["triangles"].toInt());
            QCOMPARE(results[1]["triangles"], results[0]["triangles"]);
        }
        QCOMPARE(batch("--scheme curved --max-error 1%").at(1)["triangles"],
                 m_sandbox.run("subdivide balls/b.obj --scheme curved --max-error 2.56 --json").json()["triangles"]);
        const QJsonArray results = m_sandbox.run("subdivide balls/a.obj low.obj --scheme loop --budget 1000% --json")
                                       .json()["results"]
                                       .toArray();
        VERIFY_NEAR(results[0]["triangles"].toDouble(), 79.0, 1);
        VERIFY_NEAR(results[1]["triangles"].toDouble(), 19.0, 1);
    }

    void aPercentageOfASphereIsOfTheRadiusThatIsGiven()
    {
        const QJsonObject share = m_sandbox.run("sphere --max-error 1% --radius 5 --json").json();
        const QJsonObject length = m_sandbox.run("sphere --max-error 0.1 --radius 5 --json").json();
        VERIFY_BELOW(50, length["triangles"].toInt());
        QCOMPARE(share["triangles"], length["triangles"]);
    }

    void maxDeviationHoldsEachModelOfABatch()
    {
        for (const QString scheme : {"curved", "loop", "catmull-clark"}) {
            const QJsonArray results = batch("--level 3 --max-deviation 1% --scheme " + scheme);
            for (const double share :
                 {results[0]["deviation"].toDouble() / 2, results[1]["deviation"].toDouble() / 256}) {
                VERIFY_AT_MOST(share, 0.01);
                VERIFY_BELOW(0.005, share);
            }
        }
    }

    void badPercentagesAreRefused()
    {
        for (const QString flag : {"--max-error 0%", "--max-error -1%", "--max-error %", "--max-error 1%%",
                                   "--max-error nan%", "--max-error 1%,2%", "--budget 200%,x%", "--level 50%"}) {
            const Outcome outcome = m_sandbox.run("subdivide balls --scheme curved " + flag);
            QVERIFY2(outcome.status == 2, qPrintable(flag));
            VERIFY_CONTAINS(outcome.err, flag.section(' ', 0, 0));
        }
    }

    void infoCountsCrossings()
    {
        m_sandbox.write("pierced.obj", squareObj(10, 0) + "v 2 5 -1\nv 8 5 -1\nv 5 5 9\nf 5 6 7\n");
        QCOMPARE(m_sandbox.run("info pierced.obj --json").json()["crossings"], 2);
        QCOMPARE(m_sandbox.run("info balls/a.obj --json").json()["crossings"], 0);
    }
};

TESSERA_TEST(CompareCommandTest)
#include "compare_test.moc"
