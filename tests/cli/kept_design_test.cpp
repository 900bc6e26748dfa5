#include "support/check.h"
#include "support/command_line.h"
#include "support/smoothing_checks.h"

#include <tessera/formats.h>

#include <QTest>

using namespace tessera;
using namespace tessera::test;

class KeptDesignTest : public QObject {
    Q_OBJECT

    static Mesh meshIn(const QString& path)
    {
        return readModel(path.toStdString()).model.shapes.at(0).primitives.at(0).mesh;
    }

    /// Runs `subdivide` on a file of tests/data/smoothing, and reads the result.
    Mesh refined(const QString& arguments, const QString& output = "out.glb")
    {
        const Sandbox sandbox;
        sandbox.copyIn("smoothing");
        m_outcome = sandbox.run("subdivide " + arguments + " -o " + output);
        if (m_outcome.status != 0)
            qFatal("%s", qPrintable(m_outcome.err));
        return meshIn(sandbox.path(output));
    }

    Outcome m_outcome;

private slots:
    void aCrateStaysACrate()
    {
        const Mesh crate = meshIn(dataFile("smoothing/crate.glb"));
        for (const QString flags : {"", " --crease-angle 30"}) {
            const Mesh fine = refined("crate.glb --scheme curved --budget 2000" + flags);
            VERIFY_NEAR(extentOf(fine), glm::dvec3(1), 0.01);
            const auto dent = [](const glm::dvec3& at) {
                const bool isOnAFace = glm::dot(glm::step(0.47, glm::abs(at)), glm::dvec3(1)) <= 1;
                return isOnAFace ? std::abs(std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) - 0.5) : 0;
            };
            VERIFY_BELOW(largestOver(fine, dent), 1e-6);
            // It is its normal map that makes the faces look flat.
            VERIFY_BELOW(largestMappedTurn(crate, fine), 2);
        }
    }

    void aPlateKeepsItsSizeAndGetsRoundCornersAndARoundHole()
    {
        const Mesh fine = refined("rounded-plate.stl --scheme curved --crease-angle 35 --max-error 0.01", "x.stl");
        VERIFY_NEAR(extentOf(fine), glm::dvec3(60, 10, 40), 0.02);
        double largest = 0;
        for (const glm::uvec3& triangle : fine.triangles) {
            const Triangle corners = cornersOf(fine, triangle);
            for (int k = 0; k < 3 && std::abs(glm::normalize(areaVector(corners)).y) < 0.5; ++k) {
                const glm::dvec3 middle = (corners[k] + corners[(k + 1) % 3]) / 2.0;
                const glm::dvec2 at(middle.x, middle.z);
                largest = std::max(largest, std::min(std::abs(outsideRoundedRectangle(at, {30, 20}, 5)),
                                                     std::abs(glm::length(at) - 4)));
            }
        }
        VERIFY_BELOW(0, largest);
        VERIFY_BELOW(largest, 0.02);
    }

    void aTubeWithBadNormalsComesOutSmoothWithANotice()
    {
        const Mesh fine = refined("tube-bad-normals.obj --scheme curved --budget 3000 --ao --ao-rays 32");
        VERIFY_CONTAINS(m_outcome.err, "made anew");
        const auto colors = viewAs<glm::vec3>(fine.find(attribute::color));
        QCOMPARE(colors.size(), fine.positions.size());
        for (std::size_t vertex = 0; vertex < colors.size(); ++vertex) {
            const glm::vec3 outward = fine.positions[vertex] * glm::vec3(1, 0, 1);
            // The facets are 0.023 inside the circle.
            VERIFY_NEAR(glm::length(outward), 0.3F, 0.003);
            VERIFY_BELOW(degreesApart(shadingNormals(fine)[vertex], outward), 5);
            VERIFY_BELOW(0.9, colors[vertex].r);
        }
        refined("tube-bad-normals.obj --scheme linear");
        QVERIFY(!m_outcome.err.contains("made anew"));
    }

    void aNormalMapKeepsItsLook()
    {
        const Mesh fine = refined("normal-mapped.gltf --scheme curved --level 2");
        // Near the vertices, since between them a blend of unit tangents cannot be that of the coarser ones.
        VERIFY_BELOW(largestMappedTurn(meshIn(dataFile("smoothing/normal-mapped.gltf")), fine, 13, {0.98, 0.01, 0.01}),
                     2);
    }
};

TESSERA_TEST(KeptDesignTest)
#include "kept_design_test.moc"
