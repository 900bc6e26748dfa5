#include "support/check.h"
#include "support/constructions.h"
#include "support/mesh_checks.h"

#include <tessera/error.h>

using namespace tessera;
using namespace tessera::test;

class SphereQualityTest : public QObject {
    Q_OBJECT

private slots:
    void holdsTheReferenceFigures()
    {
        using enum SphereBase;
        using enum SphereMethod;
        const std::tuple<SphereBase, SphereMethod, double, double> table[] = {
            {Octahedron, Recursive, 7.988, 2.102},   {Octahedron, OnePass, 7.988, 4.871},
            {Octahedron, GreatCircle, 5.479, 1.442}, {Icosahedron, Recursive, 5.833, 1.300},
            {Icosahedron, OnePass, 5.833, 1.925},    {Icosahedron, GreatCircle, 5.009, 1.116},
            {Cube, OnePass, 11.959, 4.970},          {Cube, GreatCircle, 9.553, 1.414},
            {Uv, Recursive, 9.711, 20.386}};
        for (const auto& [base, method, product, areaRatio] : table) {
            const SphereOptions options{.base = base, .method = method, .frequency = 32};
            VERIFY_NEAR(measureSphere(options).maxError * double(makeSphere(options).triangles.size()), product,
                        0.0005);
            VERIFY_NEAR(measureSphere(options).areaRatio, areaRatio, 0.0005);
        }
    }

    void figuresAreThoseOfTheBuiltMesh_data() { addConstructionRows({1, 2, 3, 5, 8}); }
    void figuresAreThoseOfTheBuiltMesh()
    {
        QFETCH(SphereOptions, options);
        options.radius = 3;
        for (const SphereFit fit : {SphereFit::Inscribed, SphereFit::Balanced}) {
            options.fit = fit;
            const Mesh mesh = makeSphere(options);
            std::vector<double> areas;
            std::vector<double> edges;
            double inside = 0;
            for (const glm::uvec3& triangle : mesh.triangles) {
                const Triangle corners = cornersOf(mesh, triangle);
                inside = std::max(inside, 3 - distanceToOrigin(corners));
                areas.push_back(glm::length(areaVector(corners)));
                for (std::size_t k = 0; k < 3; ++k)
                    edges.push_back(glm::distance(corners[k], corners[(k + 1) % 3]));
            }
            const SphereQuality quality = measureSphere(options);
            VERIFY_NEAR(quality.maxError, inside, 1e-6);
            VERIFY_NEAR(glm::length(mesh.positions[0]) - 3.0, fit == SphereFit::Balanced ? inside : 0, 1e-6);
            VERIFY_NEAR(quality.areaRatio, std::ranges::max(areas) / std::ranges::min(areas), 1e-4);
            VERIFY_NEAR(quality.edgeRatio, std::ranges::max(edges) / std::ranges::min(edges), 1e-4);
        }
    }

    void findsTheCoarsestSphereForAnError_data() { addConstructionRows({1}); }
    void findsTheCoarsestSphereForAnError()
    {
        QFETCH(SphereOptions, options);
        for (const double error : {0.9, 0.21, 0.013, 2.3e-4, 9e-5, 3.1e-5}) {
            const int found = sphereFrequencyFor(error, options);
            const auto measure = [&](int frequency) {
                options.frequency = frequency;
                return measureSphere(options).maxError;
            };
            VERIFY_BELOW(measure(found), error);
            if (options.method == SphereMethod::Recursive) {
                QVERIFY(found == 1 || measure(found / 2) > error);
                continue;
            }
            for (int coarser = std::max(1, found - 3); coarser < found; ++coarser)
                QVERIFY(measure(coarser) > error);
        }
        VERIFY_CONTAINS(thrown<LimitError>([&] { return sphereFrequencyFor(1e-12, options); }), "100,000,000");
    }

    void balancedFitHalvesTheTriangles()
    {
        SphereOptions options{.base = SphereBase::Icosahedron, .method = SphereMethod::GreatCircle};
        const double inscribed = sphereFrequencyFor(1e-4, options);
        options.fit = SphereFit::Balanced;
        VERIFY_NEAR(std::pow(sphereFrequencyFor(1e-4, options) / inscribed, 2), 0.5, 0.03);
    }
};

TESSERA_TEST(SphereQualityTest)
#include "sphere_quality_test.moc"
