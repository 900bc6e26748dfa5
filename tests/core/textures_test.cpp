#include "support/check.h"
#include "support/peer_subdivider.h"
#include "support/relief_kit.h"
#include "support/smoothing_checks.h"

#include <tessera/subdivide.h>
#include <tessera/tangents.h>

#include <QTest>

using namespace tessera;
using namespace tessera::test;

class TexturesTest : public QObject {
    Q_OBJECT

    /// Flat quads between these values of x, and uneven ones of y from 0 to 1. U is x plus `offset`, and V is y.
    static Mesh grid(const std::vector<float>& columns, float offset = 0)
    {
        Mesh mesh{.attributes = {{"TEXCOORD_0", 2}}};
        for (const float y : {0.0F, 0.1F, 0.5F, 0.6F, 1.0F}) {
            for (const float x : columns) {
                mesh.positions.push_back({x, y, 0});
                mesh.attributes[0].values.push_back(x + offset);
                mesh.attributes[0].values.push_back(y);
            }
        }
        Polygons quads;
        const auto width = std::uint32_t(columns.size());
        for (std::uint32_t first = 0; first < 4 * width; ++first) {
            if (first % width + 1 == width)
                continue;
            for (const std::uint32_t corner : {first, first + 1, first + width + 1, first + width})
                quads.corners.push_back(corner);
            quads.starts.push_back(std::uint32_t(quads.corners.size()));
        }
        setPolygons(mesh, quads);
        return mesh;
    }

    static Mesh unevenGrid() { return grid({0, 0.05F, 0.1F, 0.6F, 0.7F, 1}); }

    /// Of a grid() in any state.
    static double largestSlide(const Mesh& mesh, float offset = 0)
    {
        const auto texCoords = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
        float largest = 0;
        for (std::size_t vertex = 0; vertex < texCoords.size(); ++vertex)
            largest = std::max(
                largest, glm::distance(texCoords[vertex] - glm::vec2(offset, 0), glm::vec2(mesh.positions[vertex])));
        return texCoords.empty() ? HUGE_VAL : largest;
    }

    /// An arch under a normal map, with normals that lean to one side, so that any which are made anew differ.
    static Model mappedArch()
    {
        Mesh arch = unevenGrid();
        const std::span<glm::vec3> normals = addAttribute<glm::vec3>(arch, attribute::normal);
        for (std::size_t vertex = 0; vertex < normals.size(); ++vertex) {
            glm::vec3& at = arch.positions[vertex];
            at.z = at.x * (1 - at.x);
            normals[vertex] = glm::normalize(glm::vec3(2 * at.x - 1, 0.25F, 1));
        }
        Model model = modelOf(arch);
        model.shapes[0].primitives[0].material = 0;
        model.materials.emplace_back().normalMap.image = shareImageFile("bumps.png", "");
        return model;
    }

    static const Mesh& firstMesh(const Model& model) { return model.shapes[0].primitives[0].mesh; }

    static void addSmoothingRows()
    {
        QTest::addColumn<SubdivideOptions>("options");
        QTest::newRow("loop") << SubdivideOptions{Scheme::Loop, 3};
        QTest::newRow("loop to a budget") << SubdivideOptions{.scheme = Scheme::Loop, .budget = 2000};
        QTest::newRow("catmull-clark") << SubdivideOptions{Scheme::CatmullClark, 3};
        QTest::newRow("catmull-clark to a budget") << SubdivideOptions{.scheme = Scheme::CatmullClark, .budget = 2000};
    }

private slots:
    void tangentsAreThoseOfMikkTSpace()
    {
        // The second triangle is mirrored.
        Mesh fan{.positions = {{0, 0, 0}, {1, 0, 0.25}, {0.25, 1, 0}, {-1, 0.5, 0.5}, {-0.5, -1, 0}},
                 .triangles = {{0, 1, 2}, {0, 2, 3}, {0, 4, 1}},
                 .attributes = {{"NORMAL", 3, {0, 0, 1, -0.6F, 0, 0.8F, 0, 0.6F, 0.8F, 0.6F, 0, 0.8F, 0, -0.6F, 0.8F}},
                                {"TEXCOORD_0", 2, {0.5F, 0.5F, 0.9F, 0.6F, 0.6F, 0.1F, 0.8F, 0.3F, 0.2F, 0.9F}}}};
        // For each corner, from the npm package mikktspace with V turned upwards.
        const std::vector<glm::vec4> expected = {
            {0.97511, 0.22171, 0, 1}, {0.77699, 0.23809, 0.58275, 1},   {0.99889, 0.03761, -0.0282, 1},
            {-1, 0, 0, -1},           {-0.96623, -0.20613, 0.1546, -1}, {-0.8, 0, 0.6, -1},
            {0.97511, 0.22171, 0, 1}, {0.95486, 0.23765, 0.17824, 1},   {0.77699, 0.23809, 0.58275, 1}};
        addTangents(fan);
        QCOMPARE(fan.positions.size(), 7U);
        const auto tangents = viewAs<glm::vec4>(fan.find(attribute::tangent));
        for (std::size_t corner = 0; corner < expected.size(); ++corner)
            VERIFY_NEAR(tangents[fan.triangles[corner / 3][int(corner % 3)]], expected[corner], 2e-5);
    }

    void tangentsFollowTheChosenCoordinatesAndReplaceOldOnes()
    {
        Mesh square = texturedSquare();
        square.attributes.push_back({"TEXCOORD_1", 2, {1, 1, 0, 1, 0, 0, 1, 0}});
        addTangents(square, 1);
        for (const glm::vec4& tangent : viewAs<glm::vec4>(square.find(attribute::tangent)))
            VERIFY_NEAR(tangent, glm::vec4(-1, 0, 0, -1), 1e-6);
        addTangents(square);
        QVERIFY(*square.find(attribute::tangent) == *texturedSquare().find(attribute::tangent));
        VERIFY_CONTAINS(thrown<OptionError>([&] { addTangents(square, 2); }), "texture coordinates");
        Mesh bare = unevenGrid();
        VERIFY_CONTAINS(thrown<OptionError>([&] { addTangents(bare); }), "normals");
    }

    void mappedNormalsStayAsTheyWere_data()
    {
        addSmoothingRows();
        QTest::newRow("curved") << SubdivideOptions{Scheme::Curved, 2};
        QTest::newRow("curved to a budget") << SubdivideOptions{.scheme = Scheme::Curved, .budget = 500};
        QTest::newRow("crease angle") << SubdivideOptions{.creaseAngle = 10};
        QTest::newRow("curved with a crease angle") << SubdivideOptions{.scheme = Scheme::Curved, .creaseAngle = 60};
    }

    void mappedNormalsStayAsTheyWere()
    {
        QFETCH(SubdivideOptions, options);
        const Model arch = mappedArch();
        Mesh asAnEngineHasIt = firstMesh(arch);
        addTangents(asAnEngineHasIt);
        const Mesh fine = firstMesh(subdivide(arch, options));
        QVERIFY(fine.find(attribute::tangent));
        QCOMPARE(fine.attributes.size(), asAnEngineHasIt.attributes.size());
        VERIFY_BELOW(largestMappedTurn(asAnEngineHasIt, fine), 2);
    }

    void withoutAMapTheNormalsFollowTheShape()
    {
        Model arch = mappedArch();
        arch.materials[0].normalMap = {};
        const Mesh fine = firstMesh(subdivide(arch, {.creaseAngle = 60}));
        QVERIFY(!fine.find(attribute::tangent));
        for (const glm::vec3& normal : shadingNormals(fine))
            VERIFY_NEAR(normal.y, 0.0F, 1e-5);
    }

    void aTextureStaysInPlaceOnAnUnevenGrid_data() { addSmoothingRows(); }

    void aTextureStaysInPlaceOnAnUnevenGrid()
    {
        QFETCH(SubdivideOptions, options);
        VERIFY_BELOW(largestSlide(subdivide(unevenGrid(), options)), 1e-4);
    }

    void aSeamBetweenNarrowAndWideFacesDoesNotSlide_data() { addSmoothingRows(); }

    void aSeamBetweenNarrowAndWideFacesDoesNotSlide()
    {
        QFETCH(SubdivideOptions, options);
        Model halves{.shapes = {{"", {{grid({0, 0.05F, 0.1F}), 0}, {grid({0.1F, 0.6F, 1}, 2), 0}}}}};
        halves.materials.emplace_back().baseColorMap.image = shareImageFile("skin.png", "");
        const Model fine = subdivide(halves, options);
        // Left to itself, the seam would move by 0.075.
        VERIFY_BELOW(largestSlide(fine.shapes[0].primitives[0].mesh), 0.01);
        VERIFY_BELOW(largestSlide(fine.shapes[0].primitives[1].mesh, 2), 0.01);
    }

    void seamsThatBranchGetNoCreases_data()
    {
        QTest::addColumn<Mesh>("prism");
        QTest::newRow("cube") << plainBox({1, 1, 1});
        QTest::newRow("box") << plainBox({1, 2, 4});
    }

    void seamsThatBranchGetNoCreases()
    {
        QFETCH(Mesh, prism);
        // Each face is an island, which its normal puts somewhere else.
        Mesh islands{.attributes = {{"TEXCOORD_0", 2}}};
        for (const glm::uvec3& triangle : prism.triangles) {
            const auto first = std::uint32_t(islands.positions.size());
            const glm::vec3 offset = glm::round(8.0 * glm::normalize(areaVector(cornersOf(prism, triangle))));
            for (int k = 0; k < 3; ++k) {
                islands.positions.push_back(prism.positions[triangle[k]]);
                const glm::vec3 at = prism.positions[triangle[k]] + offset;
                islands.attributes[0].values.push_back(at.x + 0.3F * at.z);
                islands.attributes[0].values.push_back(at.y + 0.6F * at.z);
            }
            islands.triangles.push_back({first, first + 1, first + 2});
        }
        Model model = modelOf(islands);
        const Model bare = subdivide(model, {Scheme::Loop, 2});
        model.shapes[0].primitives[0].material = 0;
        model.materials.emplace_back().baseColorMap.image = shareImageFile("skin.png", "");
        QVERIFY(firstMesh(subdivide(model, {Scheme::Loop, 2})).positions == firstMesh(bare).positions);
    }

    void aCageMayHaveItsCoordinatesSmoothedAsOpenSubdivDoes()
    {
        Mesh mesh = unevenGrid();
        const std::span<glm::vec2> texCoords = editAs<glm::vec2>(*mesh.find(attribute::texCoord));
        PeerCage cage{.positions = mesh.positions, .faces = polygonsOf(mesh)};
        for (glm::vec2& texCoord : texCoords)
            cage.texCoords.push_back(texCoord *= texCoord);
        cage.texCoordOfCorner = cage.faces.corners;
        const PeerResult peer = smoothWithPeer(cage, Scheme::CatmullClark, 2);
        const Mesh fine = subdivide(mesh, {.scheme = Scheme::CatmullClark, .level = 2, .smoothsTexCoords = true});
        for (std::size_t corner = 0; corner < peer.texCoords.size(); ++corner) {
            const glm::vec3 place = peer.positions[peer.faces.corners[corner]];
            const auto found = std::ranges::find_if(
                fine.positions, [&](const glm::vec3& at) { return glm::distance(at, place) < 1e-5F; });
            QVERIFY(found != fine.positions.end());
            VERIFY_NEAR(viewAs<glm::vec2>(fine.find(attribute::texCoord))[std::size_t(found - fine.positions.begin())],
                        peer.texCoords[corner], 1e-5);
        }
    }
};

TESSERA_TEST(TexturesTest)
#include "textures_test.moc"
