#include "support/check.h"
#include "support/mesh_checks.h"

#include <tessera/error.h>
#include <tessera/sphere_parts.h>

#include <numbers>

using namespace tessera;
using namespace tessera::test;

namespace {

SphereOptions geodesic(int h, int k, SphereBase base = SphereBase::Icosahedron,
                       SphereMethod method = SphereMethod::OnePass)
{
    return {.base = base, .method = method, .frequency = h, .skew = k};
}

bool isWatertight(const Mesh& mesh)
{
    const Topology topology = topologyByPosition(mesh);
    return topology.openEdges + topology.nonManifoldEdges + topology.miswoundEdges == 0;
}

/// How far inside the unit sphere the mesh goes, by sampling each triangle.
double deepestOf(const Mesh& mesh)
{
    constexpr int steps = 24;
    double nearest = 1;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const auto [a, b, c] = cornersOf(mesh, triangle);
        for (int i = 0; i <= steps; ++i) {
            for (int j = 0; i + j <= steps; ++j)
                nearest =
                    std::min(nearest, glm::length(a + ((b - a) * double(i) + (c - a) * double(j)) / double(steps)));
        }
    }
    return 1 - nearest;
}

} // namespace

class GeodesicTest : public QObject {
    Q_OBJECT

private slots:
    void everyClassIsClosedWithItsCount()
    {
        for (const auto& [base, faces] :
             {std::pair(SphereBase::Icosahedron, 20), {SphereBase::Octahedron, 8}, {SphereBase::Tetrahedron, 4}}) {
            for (int pair = 0; pair < 6 * 7; ++pair) {
                const int h = 1 + pair / 7;
                const int k = pair % 7;
                SphereOptions options =
                    geodesic(h, k, base, pair % 2 == 0 ? SphereMethod::OnePass : SphereMethod::GreatCircle);
                const Mesh mesh = makeSphere(options);
                QCOMPARE(int(mesh.triangles.size()), faces * (h * h + h * k + k * k));
                QCOMPARE(double(mesh.triangles.size()), countTriangles(options));
                QCOMPARE(mesh.positions.size(), mesh.triangles.size() / 2 + 2);
                QVERIFY(isWatertight(mesh));
                for (const glm::uvec3& triangle : mesh.triangles) {
                    const auto [a, b, c] = cornersOf(mesh, triangle);
                    VERIFY_NEAR(glm::length(a), 1.0, 1e-6);
                    VERIFY_BELOW(0, glm::dot(a, glm::cross(b, c)));
                }
                VERIFY_NEAR(measureSphere(options).maxError / deepestOf(mesh), 1.0, 0.02);
                for (const SphereMapping mapping : {SphereMapping::Decal, SphereMapping::Equirectangular}) {
                    options.mapping = mapping;
                    QVERIFY(isWatertight(makeSphere(options)));
                }
            }
        }
    }

    void aDualIsFlatHexagonsAndTwelvePentagonsThatKnowEachOther()
    {
        for (int pair = 0; pair < 5 * 5 * 2; ++pair) {
            SphereOptions options = geodesic(1 + pair / 10, pair / 2 % 5, SphereBase::Icosahedron,
                                             pair % 2 == 0 ? SphereMethod::OnePass : SphereMethod::GreatCircle);
            options.dual = true;
            options.radius = 2;
            const Mesh mesh = makeSphere(options);
            const Polygons polygons = polygonsOf(mesh);
            const SphereParts parts = listSphereParts(options);
            QVERIFY(isWatertight(mesh));
            QCOMPARE(double(mesh.triangles.size()), countTriangles(options));
            QCOMPARE(polygons.size(), parts.cells.size());
            QCOMPARE(parts.vertices + parts.faces - parts.edges, 2U);
            QCOMPARE(std::ranges::count(parts.cells, 5, &Cell::sides), 12);
            QCOMPARE(std::ranges::count(parts.cells, 6, &Cell::sides), std::ssize(parts.cells) - 12);
            const double error = measureSphere(options).maxError;
            double area = 0;
            for (const glm::uvec3& triangle : mesh.triangles) {
                const auto [a, b, c] = cornersOf(mesh, triangle);
                area += glm::length(glm::cross(b - a, c - a)) / 2;
            }
            for (std::uint32_t number = 0; number < parts.cells.size(); ++number) {
                const Cell& cell = parts.cells[number];
                area -= cell.area;
                QCOMPARE(cell.neighbours.size(), polygons[number].size());
                VERIFY_NEAR(glm::length(cell.centre), 2 - error, 1e-5);
                for (const std::uint32_t other : cell.neighbours)
                    QCOMPARE(std::ranges::count(parts.cells[other].neighbours, number), 1);
                for (const std::uint32_t corner : polygons[number])
                    VERIFY_NEAR(glm::dot(glm::dvec3(mesh.positions[corner]) - cell.centre, cell.centre), 0.0, 1e-5);
            }
            VERIFY_NEAR(area, 0.0, 1e-4);
        }
    }

    void oneConstructionGivesWhatThreeDo()
    {
        for (int kind = 0; kind < 4; ++kind) {
            const SphereOptions options{.base = SphereBase::Icosahedron,
                                        .frequency = 4,
                                        .mapping = SphereMapping::Equirectangular,
                                        .dual = kind % 2 == 1,
                                        .dome = kind < 2 ? 1 : 0.5};
            const SphereWithParts sphere = makeSphereWithParts(options);
            QVERIFY(sphere.mesh == makeSphere(options));
            QCOMPARE(sphere.quality.areaRatio, measureSphere(options).areaRatio);
            QCOMPARE(sphere.quality.maxError, measureSphere(options).maxError);
            QCOMPARE(sphere.parts.edges, listSphereParts(options).edges);
        }
    }

    void theDualOfTheIcosahedronIsTheDodecahedron()
    {
        const SphereParts parts = listSphereParts({.base = SphereBase::Icosahedron, .frequency = 1, .dual = true});
        QCOMPARE(parts.struts.size(), 1U);
        VERIFY_NEAR(parts.struts[0].chordFactor, 2 / (std::numbers::sqrt3 * std::numbers::phi), 1e-6);
    }

    void domesHaveThePublishedStruts_data()
    {
        using Struts = std::vector<glm::dvec2>;
        QTest::addColumn<int>("frequency");
        QTest::addColumn<double>("share");
        QTest::addColumn<Struts>("struts");
        QTest::addColumn<bool>("isFlat");
        QTest::newRow("2V half") << 2 << 0.5 << Struts{{0.5465, 30}, {0.6180, 35}} << true;
        QTest::newRow("3V 3/8") << 3 << 0.375 << Struts{{0.3486, 30}, {0.4035, 40}, {0.4124, 50}} << false;
        QTest::newRow("3V 5/8") << 3 << 0.625 << Struts{{0.3486, 30}, {0.4035, 55}, {0.4124, 80}} << false;
        QTest::newRow("4V half") << 4 << 0.5 << Struts{{0.2532, 30}, {0.2945, 60}, {0.2952, 30},
                                                       {0.2986, 30}, {0.3129, 70}, {0.3249, 30}}
                                 << true;
    }

    void domesHaveThePublishedStruts()
    {
        QFETCH(int, frequency);
        QFETCH(double, share);
        QFETCH(std::vector<glm::dvec2>, struts);
        QFETCH(bool, isFlat);
        SphereOptions options = geodesic(frequency, 0);
        options.dome = share;
        const SphereParts parts = listSphereParts(options);
        QCOMPARE(parts.struts.size(), struts.size());
        for (std::size_t type = 0; type < struts.size(); ++type)
            VERIFY_NEAR(glm::dvec2(parts.struts[type].chordFactor, parts.struts[type].count), struts[type], 6e-5);
        QCOMPARE(parts.base->unevenness == 0, isFlat);
    }

    void everyDomeIsOneDisc()
    {
        for (int trial = 0; trial < 5 * 4 * 9; ++trial) {
            SphereOptions options = geodesic(1 + trial / 5 % 4, 0, SphereBase(trial % 5), SphereMethod::GreatCircle);
            const int tenths = 1 + trial / 20;
            options.dome = tenths / 10.0;
            options.skew = options.base == SphereBase::Icosahedron ? tenths % 3 : 0;
            options.dual = options.base == SphereBase::Icosahedron && tenths % 2 == 0;
            const SphereParts parts = listSphereParts(options);
            QCOMPARE(parts.vertices + parts.faces - parts.edges, 1U);
            QCOMPARE(makeSphere(options).positions.size(), parts.vertices);
            if (options.frequency == 4)
                VERIFY_NEAR(parts.base->depth, options.dome, 0.2);
        }
    }

    void anErrorPicksTheLowestFrequencyWithASkewToo()
    {
        for (const double error : {0.01, 2e-5}) {
            SphereOptions options = geodesic(1, 9);
            options.frequency = sphereFrequencyFor(error / 4, options);
            VERIFY_AT_MOST(measureSphere(options).maxError, error / 4);
            --options.frequency;
            VERIFY_BELOW(error / 4, measureSphere(options).maxError);
        }
    }

    void whatCannotBeBuiltIsRefused()
    {
        const auto refusal = [](const SphereOptions& options) {
            return thrown<Error>([&] { return makeSphere(options); });
        };
        VERIFY_CONTAINS(refusal({.skew = 1}), "recursive method has no skew");
        VERIFY_CONTAINS(refusal({.base = SphereBase::Cube, .dual = true}), "needs the base");
        VERIFY_CONTAINS(refusal({.dome = 0}), "above 0");
        VERIFY_CONTAINS(refusal(geodesic(1, 2'000'000'000)), "limit");
        VERIFY_CONTAINS(refusal({.base = SphereBase::Tetrahedron, .dual = true}), "fold inwards");
    }
};

TESSERA_TEST(GeodesicTest)
#include "geodesic_test.moc"
