#include "support/check.h"
#include "support/constructions.h"
#include "support/mesh_checks.h"

#include <tessera/error.h>

using namespace tessera;
using namespace tessera::test;

namespace {

void halveAndLift(const Triangle& t, int levels, std::vector<Triangle>& out)
{
    if (levels == 0) {
        out.push_back(t);
        return;
    }
    const glm::dvec3 ab = glm::normalize(t[0] + t[1]);
    const glm::dvec3 bc = glm::normalize(t[1] + t[2]);
    const glm::dvec3 ca = glm::normalize(t[2] + t[0]);
    for (const Triangle& child :
         {Triangle{t[0], ab, ca}, Triangle{ab, t[1], bc}, Triangle{ca, bc, t[2]}, Triangle{ab, bc, ca}})
        halveAndLift(child, levels - 1, out);
}

double sumOfCornerDistances(const Triangle& a, const Triangle& b)
{
    double best = HUGE_VAL;
    for (std::size_t turn = 0; turn < 3; ++turn) {
        best = std::min(best, glm::distance(a[0], b[turn]) + glm::distance(a[1], b[(turn + 1) % 3]) +
                                  glm::distance(a[2], b[(turn + 2) % 3]));
    }
    return best;
}

} // namespace

class SphereTest : public QObject {
    Q_OBJECT

private slots:
    void levelZeroIsTheOctahedron()
    {
        const Mesh mesh = makeSphere({.frequency = 1});
        QCOMPARE(mesh.positions.size(), 6U);
        for (const glm::vec3& corner : mesh.positions)
            QCOMPARE(std::abs(corner.x) + std::abs(corner.y) + std::abs(corner.z), 1.0F);
        VERIFY_NEAR(measureSphere({.frequency = 1}).maxError, 1 - 1 / std::sqrt(3.0), 1e-12);
    }

    void equalsPlainRecursion()
    {
        for (const SphereBase base :
             {SphereBase::Octahedron, SphereBase::Icosahedron, SphereBase::Tetrahedron, SphereBase::Cube}) {
            const Mesh solid = makeSphere({.base = base, .frequency = 1});
            for (int level = 1; level <= 3; ++level) {
                std::vector<Triangle> expected;
                for (const glm::uvec3& face : solid.triangles)
                    halveAndLift(cornersOf(solid, face), level, expected);
                const Mesh mesh = makeSphere({.base = base, .frequency = 1 << level});
                QCOMPARE(mesh.triangles.size(), expected.size());
                for (const Triangle& wanted : expected) {
                    QVERIFY(std::ranges::any_of(mesh.triangles, [&](const glm::uvec3& triangle) {
                        return sumOfCornerDistances(cornersOf(mesh, triangle), wanted) < 1e-6;
                    }));
                }
            }
        }
    }

    void isClosedOutwardAndOnTheSphere_data() { addConstructionRows({1, 2, 3, 4, 5, 6, 7, 8, 13, 32}); }
    void isClosedOutwardAndOnTheSphere()
    {
        QFETCH(SphereOptions, options);
        options.radius = 2.5;
        const Mesh mesh = makeSphere(options);
        const auto n = std::size_t(options.frequency);
        const std::size_t counts[] = {8 * n * n, 20 * n * n, 4 * n * n, 12 * n * n, 16 * n * n - 8 * n};
        QCOMPARE(mesh.triangles.size(), counts[int(options.base)]);

        const Topology topology = topologyByIndex(mesh.triangles, mesh.positions.size());
        QVERIFY(topology.isSphere());
        QCOMPARE(topology.unusedVertices, 0U);
        for (const glm::uvec3& triangle : mesh.triangles)
            QVERIFY(glm::dot(areaVector(cornersOf(mesh, triangle)), glm::dvec3(mesh.positions[triangle.x])) > 0);
        const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            VERIFY_NEAR(glm::length(mesh.positions[vertex]), 2.5F, 1e-6);
            VERIFY_NEAR(normals[vertex] * 2.5F, mesh.positions[vertex], 1e-6);
        }
    }

    void isTheSameOnAnyThreadCount()
    {
        for (const SphereMapping mapping : {SphereMapping::Decal, SphereMapping::Equirectangular}) {
            const SphereOptions options{.frequency = 256, .mapping = mapping, .tangents = true};
            QVERIFY(makeSphere(options, {.threads = 1}) == makeSphere(options));
        }
    }

    void refusesWhatIsPastTheLimit()
    {
        VERIFY_CONTAINS(thrown<LimitError>([] { return makeSphere({.frequency = 4096}); }), "100,000,000");
        VERIFY_CONTAINS(
            thrown<LimitError>([] { return makeSphere({.frequency = 1 << 30, .maxTriangles = UINT64_MAX}); }),
            "32 bits");
        QCOMPARE(makeSphere({.frequency = 2, .maxTriangles = 32}).triangles.size(), 32U);
        VERIFY_CONTAINS(thrown<OptionError>([] { return makeSphere({.frequency = 0}); }), "below 1");
        VERIFY_CONTAINS(thrown<OptionError>([] { return makeSphere({.radius = NAN}); }), "radius");
    }

    void reportsProgressAndStops()
    {
        std::vector<double> reported;
        QVERIFY(!makeSphere({.frequency = 256}, {.progress = [&](double done) { reported.push_back(done); }})
                     .triangles.empty());
        QVERIFY(std::ranges::is_sorted(reported));
        QCOMPARE(reported.back(), 1.0);

        std::stop_source stop;
        const JobControl job{stop.get_token(), [&](double done) {
                                 if (done > 0.3)
                                     stop.request_stop();
                             }};
        QCOMPARE(thrown<Cancelled>([&] { return makeSphere({.frequency = 256}, job); }), "Cancelled");
    }
};

TESSERA_TEST(SphereTest)
#include "sphere_test.moc"
