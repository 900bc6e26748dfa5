#include "support/check.h"
#include "support/constructions.h"
#include "support/mesh_checks.h"

#include <numbers>
#include <random>

using namespace tessera;
using namespace tessera::test;

namespace {

constexpr double pi = std::numbers::pi;

glm::dvec3 directionAt(double latitude, double longitude)
{
    return {std::cos(latitude) * std::sin(longitude), std::sin(latitude), std::cos(latitude) * std::cos(longitude)};
}

/// The direct problem of spherical trigonometry: where a point of the picture lies on the globe.
glm::dvec3 decalPoint(const Decal& decal, const glm::dvec2& uv)
{
    const double longer = glm::radians(decal.angle);
    const double east = (uv.x - 0.5) * (decal.aspect >= 1 ? longer : longer * decal.aspect);
    const double north = (0.5 - uv.y) * (decal.aspect >= 1 ? longer / decal.aspect : longer);
    const double arc = std::hypot(east, north);
    const double course = std::atan2(east, north);
    const double from = glm::radians(decal.latitude);
    const double latitude =
        std::asin(std::sin(from) * std::cos(arc) + std::cos(from) * std::sin(arc) * std::cos(course));
    const double turn = std::atan2(std::sin(course) * std::sin(arc),
                                   std::cos(from) * std::cos(arc) - std::sin(from) * std::sin(arc) * std::cos(course));
    return directionAt(latitude, glm::radians(decal.longitude) + turn);
}

/// As a triangle in the plane z = 0, with V turned upward.
Triangle textureTriangle(const Mesh& mesh, const glm::uvec3& triangle)
{
    const auto uvs = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
    const auto lifted = [&](unsigned vertex) { return glm::dvec3(uvs[vertex].x - 0.5, 0.5 - uvs[vertex].y, 0); };
    return {lifted(triangle.x), lifted(triangle.y), lifted(triangle.z)};
}

std::vector<Decal> awkwardDecals()
{
    // On vertices, edges and faces of the solids, and then anywhere.
    std::vector<Decal> decals = {{0, 0},  {90, 0},    {-90, 40},         {0, 180},
                                 {45, 0}, {0, 11.25}, {35.26438968, 45}, {0.001, 0.001}};
    std::mt19937 random(7);
    std::uniform_real_distribution<double> unit(0, 1);
    for (int count = 0; count < 12; ++count)
        decals.push_back(
            {unit(random) * 180 - 90, unit(random) * 360 - 180, 10 + unit(random) * 110, 0.4 + unit(random) * 1.5});
    return decals;
}

bool hasSmallFaces(const SphereOptions& options)
{
    return options.frequency > 3 || (options.base != SphereBase::Tetrahedron && options.base != SphereBase::Cube);
}

} // namespace

class SphereMappingTest : public QObject {
    Q_OBJECT

private slots:
    void worldMapIsUprightAndUnbroken_data() { addConstructionRows({1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 21}); }
    void worldMapIsUprightAndUnbroken()
    {
        QFETCH(SphereOptions, options);
        const std::size_t plainCount = makeSphere(options).triangles.size();
        options.mapping = SphereMapping::Equirectangular;
        options.tangents = true;
        const Mesh mesh = makeSphere(options);
        const bool poleOnEdge =
            options.frequency % 2 == 1 && (options.base == SphereBase::Cube || options.base == SphereBase::Tetrahedron);
        QCOMPARE(mesh.triangles.size(), plainCount + (poleOnEdge ? 4 : 0));
        QVERIFY(topologyByPosition(mesh).isSphere());
        QCOMPARE(topologyByIndex(mesh.triangles, mesh.positions.size()).unusedVertices, 0U);

        const auto uvs = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
        const auto tangents = viewAs<glm::vec4>(mesh.find(attribute::tangent));
        for (std::size_t vertex = 0; vertex < uvs.size(); ++vertex) {
            const double longitude = (uvs[vertex].x - 0.5) * 2 * pi;
            VERIFY_NEAR(glm::dvec3(mesh.positions[vertex]), directionAt((0.5 - uvs[vertex].y) * pi, longitude), 2e-6);
            VERIFY_NEAR(glm::dvec4(tangents[vertex]), glm::dvec4(directionAt(0, longitude + pi / 2), 1), 2e-6);
        }
        for (const glm::uvec3& triangle : mesh.triangles) {
            const Triangle flat = textureTriangle(mesh, triangle);
            QVERIFY(areaVector(flat).z > 0 || !hasSmallFaces(options));
            VERIFY_BELOW(std::max({flat[0].x, flat[1].x, flat[2].x}) - std::min({flat[0].x, flat[1].x, flat[2].x}),
                         0.5);
            QVERIFY(glm::dot(areaVector(cornersOf(mesh, triangle)), glm::dvec3(mesh.positions[triangle.x])) > 0);
        }
    }

    void decalIsAzimuthalEquidistant()
    {
        for (const Decal& decal : awkwardDecals()) {
            const Mesh mesh =
                makeSphere({.frequency = 16, .mapping = SphereMapping::Decal, .decal = decal, .tangents = true});
            const auto uvs = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
            const auto tangents = viewAs<glm::vec4>(mesh.find(attribute::tangent));
            for (std::size_t vertex = 0; vertex < uvs.size(); ++vertex) {
                const glm::dvec3 position = mesh.positions[vertex];
                const glm::dvec3 tangent(tangents[vertex]);
                VERIFY_NEAR(glm::length(tangent), 1.0, 1e-6);
                VERIFY_NEAR(glm::dot(tangent, position), 0.0, 1e-6);
                if (glm::dot(position, decalPoint(decal, {0.5, 0.5})) < -0.5)
                    continue;
                const glm::dvec2 uv = uvs[vertex];
                const glm::dvec2 step(1e-3, 0);
                VERIFY_NEAR(position, decalPoint(decal, uv), 1e-5);
                VERIFY_NEAR(tangent, glm::normalize(decalPoint(decal, uv + step) - decalPoint(decal, uv - step)), 1e-3);
            }
        }
    }

    void decalHasNoGhostAndNoFlippedTriangle_data() { addConstructionRows({1, 2, 3, 4, 7, 16}); }
    void decalHasNoGhostAndNoFlippedTriangle()
    {
        QFETCH(SphereOptions, options);
        options.mapping = SphereMapping::Decal;
        for (const Decal& decal : awkwardDecals()) {
            options.decal = decal;
            const Mesh mesh = makeSphere(options);
            QVERIFY(topologyByPosition(mesh).isSphere());
            QCOMPARE(topologyByIndex(mesh.triangles, mesh.positions.size()).unusedVertices, 0U);
            const glm::dvec3 centre = decalPoint(decal, {0.5, 0.5});
            for (const glm::uvec3& triangle : mesh.triangles) {
                const Triangle flat = textureTriangle(mesh, triangle);
                QVERIFY(areaVector(flat).z > 0 || !hasSmallFaces(options));
                // These pictures end within 85° of their centre, so none may reach the far half.
                if (std::ranges::all_of(cornersOf(mesh, triangle),
                                        [&](const glm::dvec3& p) { return glm::dot(p, centre) < 0; }))
                    VERIFY_BELOW(0.5, distanceToOrigin(flat));
            }
        }
    }
};

TESSERA_TEST(SphereMappingTest)
#include "sphere_mapping_test.moc"
