#include "support/check.h"
#include "support/command_line.h"

#include <tessera/diagnostic.h>

#include <QJsonArray>

using namespace tessera;
using namespace tessera::test;

class DiagnosticsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void aClientNamesTheOptionsInItsOwnWay()
    {
        const Diagnostic diagnostic = Diagnostic(DiagnosticCode::Limit, "'{} the option fps' is too long.")
                                          .withAdvice("{} or {} helps.", {OptionId::Fps, OptionId::Budget})
                                          .withPrefix("a.smd: ", "a.smd");
        QCOMPARE(diagnostic.text(),
                 "a.smd: '{} the option fps' is too long. The option fps or the option budget helps.");
        QCOMPARE(diagnostic.text([](OptionId option) { return option == OptionId::Fps ? "{}" : "--budget"; }),
                 "a.smd: '{} the option fps' is too long. {} or --budget helps.");
    }

    void eachWarningHasACodeAndItsFile()
    {
        m_sandbox.write("bare.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        const QJsonObject report = m_sandbox.run("subdivide bare.obj --scheme curved --strength 0 --json").json();
        const QJsonArray diagnostics = report["diagnostics"].toArray();
        QCOMPARE(diagnostics.size(), 2);
        for (int index = 0; index < 2; ++index)
            QCOMPARE(diagnostics[index]["text"], report["warnings"][index]);
        QCOMPARE(diagnostics[0]["code"], "missing_file");
        QCOMPARE(diagnostics[0]["path"], "bare.obj");
        QCOMPARE(diagnostics[1]["code"], "shape_unchanged");
        QCOMPARE(diagnostics[1]["option"], "--strength");
    }

    void aSceneTellsAMissingFileFromADamagedOne()
    {
        m_sandbox.write("a.tessera", m_sandbox.read(dataFile("version1/sphere.tessera")));
        const auto codeOfRendering = [&] {
            return m_sandbox.run("render a.tessera --size 16x16 -o a.png --json")
                .json()["diagnostics"]
                .toArray()
                .at(0)
                .toObject()
                .value("code");
        };
        QCOMPARE(codeOfRendering(), "missing_file");
        m_sandbox.write("stripes.png", "no picture");
        QCOMPARE(codeOfRendering(), "input_loss");
    }

    void aFlexFileAsAModelIsRefusedAtItsLine()
    {
        m_sandbox.write("face.smd", "version 1\nnodes\nend\nvertexanimation\n");
        VERIFY_CONTAINS(m_sandbox.run("info face.smd").err, "face.smd:4: this is a VTA");
    }

    void anIdleFlagNamesTheOptionThatItNeeds()
    {
        m_sandbox.write("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        for (const auto& [flags, needed] : {std::pair("--ao-rays 8", "--ao"),
                                            {"--ao --ao-targets 2", "--ao-animate"},
                                            {"--keep-base", "--displace"},
                                            {"--smooth-uv", "--scheme"},
                                            {"--scheme loop --crease-sharpness 2", "--crease-angle"}}) {
            const QJsonObject report = m_sandbox.run(QString("subdivide one.obj --json ") + flags).json();
            QCOMPARE(report["diagnostics"][0]["code"], "no_effect");
            QCOMPARE(report["diagnostics"][0]["option"], needed);
        }
    }

    void aFailureHasACode()
    {
        m_sandbox.copyIn("fin.obj");
        m_sandbox.write("mine.bin", "mine");
        for (const auto& [arguments, code] : {std::pair("fin.obj --level 20", "limit"),
                                              {"fin.obj --level -1", "invalid_option"},
                                              {"gone.obj", "file"},
                                              {"fin.obj -o mine.gltf", "file_in_the_way"}})
            QCOMPARE(m_sandbox.run(QString("subdivide --json ") + arguments).json()["code"], code);
        QCOMPARE(m_sandbox.run("subdivide fin.obj gone.obj --json").json()["results"][1]["code"], "file");
    }
};

TESSERA_TEST(DiagnosticsTest)
#include "diagnostics_test.moc"
