#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/surface_distance.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>
#include <tessera/pose.h>
#include <tessera/subdivide.h>

#include <QTest>

#include <numbers>
#include <random>

using namespace tessera;
using namespace tessera::test;

namespace {

const Mesh& firstMeshOf(const Model& model)
{
    return model.shapes[0].primitives[0].mesh;
}

/// One polygon with seeded colours, which bends between three bones and has a morph target.
Model bendingPolygon(std::uint32_t corners)
{
    std::mt19937 random(corners);
    const auto next = [&] { return float(random() % 1000) / 1000; };
    Mesh mesh{.attributes = {{"COLOR_0", 3}},
              .morphTargets = {{{{"POSITION", 3}, {"COLOR_0", 3}}}},
              .influencesPerVertex = 1};
    Polygons outline;
    for (std::uint32_t corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * corner / corners;
        mesh.positions.push_back({std::cos(angle), std::sin(angle), 0.3 * next()});
        for (Attribute* values :
             {&mesh.attributes[0], &mesh.morphTargets[0].deltas[0], &mesh.morphTargets[0].deltas[1]}) {
            for (int k = 0; k < 3; ++k)
                values->values.push_back(0.3F * next());
        }
        mesh.influences.push_back({corner % 3, 1});
        outline.corners.push_back(corner);
    }
    outline.starts.push_back(corners);
    setPolygons(mesh, outline);
    const Channel lift{1, Channel::Property::Translation, Channel::Interpolation::Linear, {0, 1}, {0, 0, 0, 0, 0, 1}};
    return {.shapes = {{.primitives = {{mesh}}}},
            .nodes = {{}, {}, {}, {.shape = 0, .skin = 0}},
            .skins = {{{0, 1, 2}, std::vector(3, glm::dmat4(1))}},
            .clips = {{.channels = {lift}}}};
}

/// Of the vertices of `mesh` that are also vertices of `level`: how many there are, and the most that a value differs.
std::pair<int, double> compareCommonVertices(const Mesh& mesh, const Mesh& level)
{
    std::pair<int, double> result(0, 0);
    const auto compare = [&](const Attribute& own, std::size_t vertex, const Attribute& other, std::size_t twin) {
        for (std::size_t k = 0; k < own.components; ++k)
            result.second = std::max<double>(result.second, std::abs(own.values[vertex * own.components + k] -
                                                                     other.values[twin * own.components + k]));
    };
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const auto isThere = [&](const glm::vec3& other) {
            return glm::distance(other, mesh.positions[vertex]) < 1e-5F;
        };
        const auto twin = std::size_t(std::ranges::find_if(level.positions, isThere) - level.positions.begin());
        if (twin == level.positions.size())
            continue;
        ++result.first;
        for (const Attribute& own : mesh.attributes)
            compare(own, vertex, *level.find(own.name), twin);
        for (std::size_t target = 0; target < mesh.morphTargets.size(); ++target) {
            for (const Attribute& own : mesh.morphTargets[target].deltas)
                compare(own, vertex, *level.morphTargets[target].find(own.name), twin);
        }
    }
    return result;
}

} // namespace

/// A level and a budget make one surface, whose reported error is true.
class SmoothingTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    Model run(const QString& arguments, const QString& output = "x.glb")
    {
        const Outcome outcome = m_sandbox.run("subdivide " + arguments + " -o " + output);
        if (outcome.status != 0)
            qFatal("%s", qPrintable(outcome.err));
        return readModel(m_sandbox.path(output).toStdString()).model;
    }

private slots:
    void initTestCase() { m_sandbox.copyIn("defaults"); }

    void aBudgetHasTheTextureCoordinatesOfALevel()
    {
        const auto [common, apart] =
            compareCommonVertices(firstMeshOf(run("trapezoid.obj --scheme catmull-clark --budget 3000", "x.obj")),
                                  firstMeshOf(run("trapezoid.obj --scheme catmull-clark --level 6 --limit", "x.obj")));
        VERIFY_BELOW(100, common);
        VERIFY_BELOW(apart, 1e-5);
    }

    void aBudgetHasTheWeightsAndMorphsOfALevel()
    {
        for (const std::uint32_t corners : {4, 5, 7}) {
            const Model cage = bendingPolygon(corners);
            const Model level = subdivide(cage, {.scheme = Scheme::CatmullClark, .level = 6, .atLimit = true});
            const Subdivision fine = subdivideAndMeasure(cage, {.scheme = Scheme::CatmullClark, .budget = 1000});
            const auto [common, apart] = compareCommonVertices(firstMeshOf(fine.model), firstMeshOf(level));
            VERIFY_BELOW(int(2 * corners), common);
            VERIFY_BELOW(apart, 1e-4);
            VERIFY_BELOW(furthestVertex(level, fine.model, 0, 1), 1.1 * fine.error.maxError);
        }
    }

    void closedShellsThatTouchStayApart()
    {
        // In an STL they share their vertices, and with hard edges each is six pieces.
        run("stacked-cages.obj --level 0", "shared.stl");
        run("stacked-cages.obj --level 0 --crease-angle 30", "pieces.glb");
        const QByteArray cubes = m_sandbox.read("stacked-cages.obj");
        m_sandbox.write("one.obj", cubes.first(cubes.indexOf("o part1")));
        for (const QString how :
             {"catmull-clark --level 3", "catmull-clark --budget 4000", "loop --level 3", "loop --budget 4000"}) {
            const double ofOne = measureSolid(run("one.obj --scheme " + how)).volume;
            for (const QString file : {"stacked-cages.obj", "shared.stl --input-up y --scale 1", "pieces.glb"}) {
                const Model balls = run(file + " --scheme " + how);
                const Solid solid = measureSolid(balls);
                QVERIFY(solid.isClosed && findEdgeFaults(balls).empty());
                VERIFY_NEAR(solid.volume, 2 * ofOne, 0.05 * ofOne);
                QCOMPARE(firstMeshOf(balls).attributes.size(), 1U);
            }
        }
    }

    void shellsThatShareOnlyACornerStayApart()
    {
        const Mesh both{
            .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
            .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}, {0, 4, 5}, {0, 6, 4}, {0, 5, 6}, {4, 6, 5}}};
        QCOMPARE(topologyByPosition(subdivide(both, {.scheme = Scheme::Loop, .level = 2})).eulerCharacteristic, 4);
    }

    void theErrorOfAReliefHoldsWhereCreasesFade()
    {
        const QString relief = "torus.obj --scheme loop --crease-angle 40 --displace bumps.png --displace-height 0.08";
        VERIFY_BELOW(furthestVertex(run(relief + " --level 6 --limit"), run(relief + " --max-error 0.01")), 0.011);
    }

    void aReliefIsNotRefinedForEverWhereItJumps()
    {
        const QString relief = "subdivide fin.obj --scheme curved --crease-angle 35 --displace-pattern knurl --json";
        m_sandbox.copyIn("fin.obj");
        QCOMPARE(m_sandbox.run(relief).json()["stopped_by"], "max_error");
    }

    void theErrorHoldsInEveryPose()
    {
        const Model dense = run("bending.glb --max-influences 16 --level 5");
        const Model fine = run("bending.glb --max-influences 16 --max-error 0.0004");
        for (int clip = 0; clip < 2; ++clip) {
            for (const double share : {0.0, 0.5, 1.0})
                VERIFY_BELOW(furthestVertex(dense, fine, clip, share * duration(fine.clips[clip])), 0.00044);
        }
    }
};

TESSERA_TEST(SmoothingTest)
#include "smoothing_test.moc"
