#include "support/check.h"
#include "support/command_line.h"
#include "support/random_mesh.h"

#include <tessera/formats.h>

#include <QJsonArray>

using namespace tessera;
using namespace tessera::test;

class BudgetTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void initTestCase() { writeModel(randomModel(6), m_sandbox.path("ring.glb").toStdString()); }

    void aChainIsWhatEachBudgetGivesAlone()
    {
        const QJsonObject chain =
            m_sandbox.run("subdivide ring.glb --scheme curved --budget 300,900,500 -o a.glb --json").json();
        const QJsonArray levels = chain["lods"].toArray();
        QCOMPARE(levels.size(), 3);
        QCOMPARE(chain["max_error"], levels[0]["max_error"]);
        const int budgets[] = {900, 500, 300};
        for (int level = 0; level < 3; ++level) {
            const QJsonObject alone =
                m_sandbox
                    .run(QString("subdivide ring.glb --scheme curved --budget %1 -o b.glb --json").arg(budgets[level]))
                    .json();
            QCOMPARE(levels[level]["file"].toString(), QString("a_LOD%1.glb").arg(level));
            QCOMPARE(levels[level]["max_error"], alone["max_error"]);
            QVERIFY(m_sandbox.read(levels[level]["file"].toString()) == m_sandbox.read("b.glb"));
        }
        QVERIFY(!m_sandbox.files().contains("a.glb"));
        const QByteArray earlier = m_sandbox.read("a_LOD1.glb");
        QCOMPARE(m_sandbox.run("subdivide ring.glb --scheme curved --budget 300,900 -o a.glb").status, 0);
        QVERIFY(m_sandbox.read("a_LOD1.glb") != earlier);
    }

    void saysWhichLimitCameFirst()
    {
        QCOMPARE(m_sandbox.run("subdivide ring.glb --scheme loop --budget 200 --max-error 0.001 --json")
                     .json()["stopped_by"],
                 "budget");
        VERIFY_CONTAINS(m_sandbox.run("subdivide ring.glb --scheme loop --budget 90000 --max-error 0.3").out,
                        "stopped at --max-error");
        VERIFY_BELOW(
            0, m_sandbox.run("subdivide ring.glb --scheme loop --measure-error --json").json()["max_error"].toDouble());
    }

    void warnsWhenThePoseErrorIsTheLarger()
    {
        VERIFY_CONTAINS(m_sandbox.run("subdivide ring.glb --budget 2000 --max-influences 1").err,
                        "more triangles will not help. --max-influences");
        QVERIFY(!m_sandbox.run("subdivide ring.glb --budget 2000 --max-influences 6").err.contains("pose error"));
    }

    void namesWhatWouldChangeTheShape()
    {
        const auto warningsOf = [&](const QString& flags) {
            return m_sandbox.run("subdivide " + dataFile("hard-cube.obj") + " " + flags).err;
        };
        VERIFY_CONTAINS(warningsOf("--scheme curved"), "Give --crease-angle");
        VERIFY_CONTAINS(warningsOf("--scheme curved --budget 100"), "Give --crease-angle");
        VERIFY_CONTAINS(warningsOf("--scheme loop --crease-angle 30"), "Raise --crease-angle");
        VERIFY_CONTAINS(warningsOf("--scheme loop --strength 0"), "Raise --strength");
        VERIFY_CONTAINS(warningsOf("--budget 100"), "Set --scheme");
        QCOMPARE(warningsOf("--scheme curved --crease-angle 100"), "");
    }

    void listsPartsAndTakesSeveralPatterns()
    {
        const QJsonObject info = m_sandbox.run("info ring.glb --json").json();
        QCOMPARE(info["parts"][0].toObject(), QJsonObject({{"name", "ring"}, {"material", "red"}, {"triangles", 10}}));
        QCOMPARE(m_sandbox.run("subdivide ring.glb --only red --only pl* --json").json()["triangles"],
                 4 * info["triangles"].toInt());
    }

    void refusesWhatMakesNoSense()
    {
        const std::pair<const char*, const char*> cases[] = {{"--budget 5", "triangles that the model has"},
                                                             {"--budget 900,5", "triangles that the model has"},
                                                             {"--budget 900,900", "different"},
                                                             {"--budget 900,", "whole number"},
                                                             {"--budget 900 --level 2", "exclude"},
                                                             {"--max-error 1 --max-edge 1", "exclude"},
                                                             {"--except sword", "ring, red, plain"}};
        for (const auto& [flags, message] : cases) {
            const Outcome outcome = m_sandbox.run(QString("subdivide ring.glb ") + flags);
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.err, message);
        }
    }
};

TESSERA_TEST(BudgetTest)
#include "budget_test.moc"
