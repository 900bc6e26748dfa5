#include "support/check.h"
#include "support/command_line.h"

#include <tessera/formats.h>

#include <QJsonArray>
#include <QTest>
#include <glm/glm.hpp>

using namespace tessera::test;

class SimplifyCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QJsonObject reportOf(const QString& command) const
    {
        return m_sandbox.run(command + " --json").json();
    }

    Sandbox m_sandbox;

private slots:
    void initTestCase()
    {
        m_sandbox.write("balls/notes.txt", "");
        QCOMPARE(m_sandbox.run("sphere --level 3 -o balls/small.ply").status, 0);
        QCOMPARE(m_sandbox.run("sphere --level 4 --radius 64 -o balls/large.stl").status, 0);
    }

    void halfGoesByDefault()
    {
        const QJsonObject report = reportOf("simplify balls/small.ply -o half.glb");
        QCOMPARE(report["triangles"], 256);
        QCOMPARE(report["stopped_by"], "budget");
        const QJsonValue found = reportOf("compare balls/small.ply half.glb").value("posed");
        VERIFY_BELOW(0, found["max"].toDouble());
        VERIFY_NEAR(report["max_error"].toDouble(), found["max"].toDouble(), 1e-5);
        VERIFY_NEAR(report["rms_error"].toDouble(), found["rms"].toDouble(), 1e-4);
    }

    void percentagesAreOfEachModelOfABatch()
    {
        const QJsonArray counted = reportOf("simplify balls --budget 25% --fast").value("results").toArray();
        QCOMPARE(counted[0]["triangles"], 512);
        QCOMPARE(counted[1]["triangles"], 128);
        const QJsonArray measured = reportOf("simplify balls --max-error 2%").value("results").toArray();
        QCOMPARE(measured[0]["stopped_by"], "max_error");
        VERIFY_NEAR(measured[0]["max_error"].toDouble() / 128, 0.0175, 0.003);
        VERIFY_NEAR(measured[1]["max_error"].toDouble() / 2, 0.0175, 0.003);
    }

    void aPercentageCountsCopiesAsTheOutputDoes()
    {
        tessera::Model model = tessera::readModel(m_sandbox.path("balls/small.ply").toStdString()).model;
        model.source = nullptr;
        model.nodes = {{.shape = 0}, {.translation = {3, 0, 0}, .shape = 0}};
        tessera::writeModel(model, m_sandbox.path("twins.glb").toStdString());
        QCOMPARE(reportOf("simplify twins.glb --budget 25% --fast -o once.glb").value("triangles"), 128);
        QCOMPARE(reportOf("simplify twins.glb --budget 25% --fast -o twice.stl").value("triangles"), 256);
    }

    void aBudgetAboveTheModelChangesNothing()
    {
        const QJsonObject report = reportOf("simplify balls/small.ply --budget 5000");
        QCOMPARE(report["triangles"], 512);
        QCOMPARE(report["max_error"], 0);
    }

    void aBudgetOutOfReachIsSaidToBe()
    {
        const Outcome outcome = m_sandbox.run("simplify balls/small.ply --budget 1 --json");
        QCOMPARE(outcome.json().value("stopped_by"), "blocked");
        VERIFY_CONTAINS(outcome.out, "The goal is not reached");
    }

    void aScriptKeepsItsTree()
    {
        m_sandbox.copyIn("guard", "guard");
        QCOMPARE(m_sandbox.run("subdivide guard/guard.qc --scheme curved --level 2 -o fine/").status, 0);
        QCOMPARE(m_sandbox.run("simplify fine/guard.qc -o light/").status, 0);
        const QJsonObject before = reportOf("info fine/guard.qc");
        const QJsonObject after = reportOf("info light/guard.qc");
        VERIFY_NEAR(after["triangles"].toDouble() / before["triangles"].toDouble(), 0.5, 0.02);
        for (const char* field : {"bones", "animations", "materials", "morph_targets"}) {
            QVERIFY2(before.contains(field), field);
            QCOMPARE(after[field], before[field]);
        }
    }

    void aModelIsBroughtDownToAnEnginesLimits()
    {
        QCOMPARE(m_sandbox.run("sphere --level 5 --radius 50 -o dense.obj").status, 0);
        for (const QString command : {"simplify --fast", "subdivide"}) {
            const QJsonObject report = reportOf(command + " dense.obj --target goldsrc --fit-limits");
            const QJsonValue use = report["sub_models"][0];
            VERIFY_NEAR(use["count"].toDouble() / use["limit"].toDouble(), 0.97, 0.03);
            QCOMPARE(report["stopped_by"], "engine_limits");
            VERIFY_BELOW(0, report["max_error"].toDouble());
        }
        QCOMPARE(reportOf("simplify balls/small.ply --target goldsrc --fit-limits").value("triangles"), 512);
    }

    void badGoalsAreRefused()
    {
        for (const QString flags : {"--budget 100,200", "--budget 0", "--max-error 0", "--level 1", "--scheme loop"})
            QVERIFY2(m_sandbox.run("simplify balls/small.ply " + flags).status == 2, qPrintable(flags));
        VERIFY_CONTAINS(m_sandbox.run("subdivide balls/small.ply --budget 100").err, "only adds triangles");
    }
};

TESSERA_TEST(SimplifyCommandTest)
#include "simplify_test.moc"
