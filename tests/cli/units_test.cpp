#include "support/check.h"
#include "support/command_line.h"

#include <tessera/formats.h>

#include <QJsonArray>
#include <QTest>

using namespace tessera;
using namespace tessera::test;

/// Which way is up, and how long a 1 is, from one format to another.
class UnitsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    /// Of the numbers in the file, which for STL are read here without the library.
    [[nodiscard]] glm::dvec3 highestIn(const QString& name) const
    {
        glm::vec3 highest(-HUGE_VALF);
        if (name.endsWith(".stl")) {
            const QByteArray bytes = m_sandbox.read(name);
            for (qsizetype corner = 0; 84 + corner / 3 * 50 < bytes.size(); ++corner) {
                glm::vec3 position;
                std::memcpy(&position.x, bytes.data() + 84 + corner / 3 * 50 + 12 + corner % 3 * 12, sizeof position);
                highest = glm::max(highest, position);
            }
            return highest;
        }
        const Model model = readModel(m_sandbox.path(name).toStdString()).model;
        for (const glm::vec3& position : model.shapes[0].primitives[0].mesh.positions)
            highest = glm::max(highest, position);
        return highest;
    }

private slots:
    void initTestCase()
    {
        m_sandbox.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
        for (const QString format : {"stl", "glb", "ply"})
            QCOMPARE(m_sandbox.run("subdivide a.obj --level 0 -o a." + format).status, 0);
    }

    /// Each input reaches from 0 to (1, 2, 3) in its file.
    void numbersGoWhereTheFormatsWantThem_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<glm::dvec3>("highest");
        for (const auto& [arguments, highest] : {std::pair("a.glb -o x.stl", glm::dvec3(1000, 0, 2000)),
                                                 {"a.stl -o x.glb", {0.001, 0.003, 0}},
                                                 {"a.stl -o x.stl", {1, 2, 3}},
                                                 {"a.stl -o x.obj", {1, 2, 3}},
                                                 {"a.stl -o x.ply", {1, 2, 3}},
                                                 {"a.obj -o x.stl", {1, 2, 3}},
                                                 {"a.ply -o x.stl", {1, 2, 3}},
                                                 {"a.stl -o x.3mf", {1, 3, 0}},
                                                 {"a.glb --up z --scale 1000 -o x.stl", {1000, 0, 2000}},
                                                 {"a.stl --input-up z --scale 0.001 -o x.glb", {0.001, 0.003, 0}},
                                                 {"a.glb --up y --scale 1 -o x.stl", {1, 2, 3}},
                                                 {"a.stl --input-up y --scale 1 -o x.glb", {1, 2, 3}},
                                                 {"a.glb --scale 2 -o x.3mf", {2000, 4000, 6000}},
                                                 {"a.obj --input-up z -o x.obj", {1, 2, 3}},
                                                 {"a.obj --input-up z -o x.stl", {1, 2, 3}},
                                                 {"a.stl --input-up y -o x.stl", {1, 2, 3}},
                                                 {"a.obj --input-up z --up y -o x.obj", {1, 3, 0}},
                                                 {"a.obj --up z -o x.stl", {1, 0, 2}}})
            QTest::newRow(arguments) << arguments << highest;
    }

    void numbersGoWhereTheFormatsWantThem()
    {
        QFETCH(const QString, arguments);
        QFETCH(const glm::dvec3, highest);
        QCOMPARE(m_sandbox.run("subdivide --level 0 " + arguments).err, "");
        VERIFY_NEAR(highestIn(arguments.section(' ', -1)), highest, 1e-6 * glm::length(highest));
    }

    void anStlIsMeasuredInItsOwnAxesAndADomeStandsUp()
    {
        QCOMPARE(m_sandbox.run("info a.stl --json").json()["size"].toArray(), QJsonArray({1, 2, 3}));
        QCOMPARE(m_sandbox.run("sphere --dome 0.5 -o dome.stl").status, 0);
        QCOMPARE(m_sandbox.run("info dome.stl --json").json()["size"].toArray(), QJsonArray({2, 2, 1}));
    }
};

TESSERA_TEST(UnitsTest)
#include "units_test.moc"
