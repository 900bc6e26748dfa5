#include "base/srgb.h"
#include "base/text.h"
#include "support/block_figure.h"
#include "support/check.h"
#include "support/mesh_checks.h"
#include "support/random_mesh.h"
#include "support/relief_kit.h"

#include <tessera/image_codec.h>
#include <tessera/inspect.h>
#include <tessera/pipeline.h>
#include <tessera/pose.h>
#include <tessera/sphere.h>

#include <QTest>

using namespace tessera;
using namespace tessera::test;

class BakeTest : public QObject {
    Q_OBJECT

    static Mesh& meshOf(Model& model) { return model.shapes[0].primitives[0].mesh; }

    /// What a glTF viewer shows at one point of a baked model.
    struct Seen {
        glm::vec3 position;
        glm::vec3 normal;
        glm::vec4 color;
        float occlusion;
    };

    static std::vector<Seen> lookAt(const Model& baked)
    {
        const Model model = posed(baked, poseAt(baked));
        std::vector<Seen> seen;
        for (const Part& part : listParts(model)) {
            const Primitive& primitive = model.shapes[part.shape].primitives[part.primitive];
            const Mesh& mesh = primitive.mesh;
            const Material& material = model.materials.at(primitive.material);
            const auto decode = [](const TextureMap& map, const glm::u8vec4& otherwise) {
                return map.image ? decodeImage(*map.image, Decoding::Texture).image
                                 : makeImage<glm::u8vec4>({1, 1}, {otherwise});
            };
            const std::array images = {decode(material.normalMap, {128, 128, 255, 255}),
                                       decode(material.baseColorMap, glm::u8vec4(255)),
                                       decode(material.bakedOcclusionMap, glm::u8vec4(255))};
            for (std::size_t point = 0; point < 16 * mesh.triangles.size(); ++point) {
                const glm::uvec3 corners = mesh.triangles[point / 16];
                glm::vec2 along = glm::fract(glm::vec2(0.754878, 0.56984) * float(point % 16 + 1));
                along = along.x + along.y > 1 ? 1.0F - along : along;
                const auto blend = [&](const auto& values) {
                    return values[corners.x] * (1 - along.x - along.y) + values[corners.y] * along.x +
                           values[corners.z] * along.y;
                };
                const auto read = [&](const RgbaImage& image) {
                    return glm::vec4(image.at(glm::fract(blend(texCoordsOf(mesh, 0))) * glm::vec2(image.size))) /
                           255.0F;
                };
                const glm::vec3 normal = blend(viewAs<glm::vec3>(mesh.find(attribute::normal)));
                const glm::vec4 tangent = blend(viewAs<glm::vec4>(mesh.find(attribute::tangent)));
                const glm::mat3 frame(tangent, glm::cross(normal, glm::vec3(tangent)) * tangent.w, normal);
                const glm::vec4 color = read(images[1]);
                seen.push_back(
                    {blend(mesh.positions), glm::normalize(frame * (glm::vec3(read(images[0])) * 2.0F - 1.0F)),
                     material.color * glm::vec4(toLinear(color.r), toLinear(color.g), toLinear(color.b), color.a),
                     read(images[2]).r});
            }
        }
        return seen;
    }

    /// In degrees.
    static double meanAngle(const Model& baked, const std::function<glm::vec3(const glm::vec3&)>& trueNormalAt)
    {
        const std::vector<Seen> all = lookAt(baked);
        double sum = 0;
        for (const Seen& seen : all)
            sum += glm::degrees(
                std::acos(std::min(1.0F, glm::dot(seen.normal, glm::normalize(trueNormalAt(seen.position))))));
        return sum / double(all.size());
    }

    static Model ball(int frequency)
    {
        return modelOf(
            makeSphere({.base = SphereBase::Icosahedron, .method = SphereMethod::OnePass, .frequency = frequency}));
    }

    /// With slopes that are the same for x and 1 − x, mirrored.
    static glm::vec3 normalOfWaves(const glm::vec3& at)
    {
        return {0.02F * 20 * std::sin(20 * (at.x - 0.5F)), -0.02F * 15 * std::cos(15 * at.y), 1};
    }

    static Model waves()
    {
        Model model = subdivide(modelOf(texturedSquare()), {.level = 6});
        meshOf(model).attributes.clear();
        for (glm::vec3& at : meshOf(model).positions)
            at.z = 0.02F * (std::cos(20 * (at.x - 0.5F)) + std::sin(15 * at.y));
        return model;
    }

    /// Squares in one shape, each at a height, with a colour, and facing up or down.
    struct Layer {
        float height;
        glm::vec3 color;
        bool facesUp = true;
        float size = 1;
    };
    static Model layers(std::initializer_list<Layer> all)
    {
        Model model{.shapes = {{}}};
        for (const auto& [height, color, facesUp, size] : all) {
            Mesh square = texturedSquare();
            square.attributes.clear();
            for (glm::vec3& at : square.positions)
                at = {size * (facesUp ? at.x : at.y), size * (facesUp ? at.y : at.x), height};
            model.shapes[0].primitives.push_back({square, int(model.materials.size())});
            model.materials.push_back({.color = {color, 1}});
        }
        return model;
    }
    static constexpr glm::vec3 red{1, 0, 0};
    static constexpr glm::vec3 green{0, 1, 0};
    static constexpr glm::vec3 blue{0, 0, 1};

private slots:
    void aFacettedBallShowsASpheresNormals()
    {
        for (const glm::dvec3 scale : {glm::dvec3(1), {-1, 1, 1}}) {
            Model coarse = ball(3);
            meshOf(coarse).attributes.clear();
            coarse.nodes = {{.scale = scale, .shape = 0}};
            const BakeReport report = bakeMaps(coarse, ball(24), {.size = 256});
            QCOMPARE(report.missedShare, 0);
            QCOMPARE(report.maps, std::vector<std::string>{"normal"});
            VERIFY_BELOW(meanAngle(coarse, std::identity()), 0.7);
        }
    }

    void wavesAreRightOnMirroredTexCoordsToo()
    {
        for (const bool isMirrored : {false, true}) {
            Model coarse = subdivide(modelOf(texturedSquare()), {.level = 1});
            for (glm::vec2& texCoord : editAs<glm::vec2>(*meshOf(coarse).find(attribute::texCoord)))
                texCoord = {isMirrored ? std::abs(2 * texCoord.x - 1) : 1 - texCoord.x, texCoord.y - 3};
            Model unwrapped = coarse;
            QCOMPARE(bakeMaps(unwrapped, waves(), {.size = 256}).atlas.has_value(), isMirrored);
            VERIFY_BELOW(meanAngle(unwrapped, normalOfWaves), 2);
            QCOMPARE(bakeMaps(coarse, waves(), {.size = 256, .unwraps = false}).warnings.size(), isMirrored ? 1U : 0U);
            VERIFY_BELOW(meanAngle(coarse, normalOfWaves), 2);
        }
    }

    void theFineModelsOwnNormalMapComesThrough()
    {
        Model mapped = modelOf(texturedSquare());
        bakeMaps(mapped, waves(), {.size = 256});
        Model coarse = modelOf(texturedSquare());
        for (glm::vec2& texCoord : editAs<glm::vec2>(*meshOf(coarse).find(attribute::texCoord)))
            texCoord = {texCoord.y, texCoord.x};
        bakeMaps(coarse, mapped, {.size = 256});
        VERIFY_BELOW(meanAngle(coarse, normalOfWaves), 2);
    }

    void aReliefGoesIntoTheNormalMapAndLeavesTheRest()
    {
        Model wall = modelOf(texturedSquare());
        wall.materials = {{.name = "brick", .color = {0.5, 0.2, 0.1, 1}}};
        wall.shapes[0].primitives[0].material = 0;
        const Displacement ramp{
            .map = heightMapOf({64, 64},
                               [](int x, int) { return 0.5 + 0.5 * std::cos(2 * std::numbers::pi * (x + 0.5) / 64); }),
            .height = 0.1};
        RefineResult result = refine(wall, {.subdivision = {.level = 6, .displacement = ramp}, .mapSize = 128});
        QVERIFY(meshOf(result.model).positions == meshOf(wall).positions);
        QCOMPARE(result.model.materials.size(), 1U);
        QCOMPARE(result.model.materials[0].name, "brick");
        VERIFY_BELOW(meanAngle(result.model,
                               [](const glm::vec3& at) {
                                   return glm::vec3(0.1 * std::numbers::pi * std::sin(2 * std::numbers::pi * at.x), 0,
                                                    1);
                               }),
                     2);
    }

    void eachSideOfAThinPartAndEachLayerKeepsItsOwn()
    {
        // The coarse faces are nearer to the wrong fine ones than to their own.
        Model coarse = layers({{-0.009F, {}}, {-0.001F, {}, false}, {0.03F, {}}});
        bakeMaps(coarse, layers({{0, red}, {-0.01F, green, false}, {0.015F, blue}, {0.09F, red, false}}), {.size = 64});
        for (const Seen& seen : lookAt(coarse))
            VERIFY_NEAR(glm::vec3(seen.color), seen.position.z > 0.01F ? blue : seen.normal.z > 0 ? red : green, 1e-3);
    }

    void aButtonThatWasTakenAwayIsBakedOnWhatWasUnderIt()
    {
        Model coarse = layers({{0, {}}});
        bakeMaps(coarse, layers({{0, red}, {0.02F, green, true, 0.5F}}), {.size = 128});
        for (const Seen& seen : lookAt(coarse)) {
            if (const float out = std::max(seen.position.x, seen.position.y); std::abs(out - 0.5F) > 0.02F)
                VERIFY_NEAR(glm::vec3(seen.color), out < 0.5F ? green : red, 1e-3);
        }
    }

    void anEdgeBetweenColorsIsAntialiased()
    {
        Model coarse = modelOf(texturedSquare());
        bakeMaps(coarse, layers({{0, red}, {0.01F, green, true, 8.5F / 16}}), {.size = 16});
        const RgbaImage image = decodeImage(*coarse.materials.at(0).baseColorMap.image, Decoding::Texture).image;
        QCOMPARE(image.at({7, 12}), glm::u8vec4(0, 255, 0, 255));
        QCOMPARE(image.at({8, 12}), glm::u8vec4(188, 188, 0, 255));
    }

    void glassIsLaidOverWhatIsBehindIt()
    {
        Model fine = layers({{0, red}, {0.01F, green}});
        fine.materials[1].color.a = 0.25F;
        Model coarse = layers({{0, {}}});
        bakeMaps(coarse, fine, {.size = 32});
        VERIFY_NEAR(coarse.materials.at(0).color, glm::vec4(0.75, 0.25, 0, 1), 1e-3);
        QVERIFY(!coarse.materials[0].imageHasAlpha);
    }

    void aGreyMetalAndAnUnlitLookAreTaken()
    {
        for (const bool isUnlit : {false, true}) {
            Model fine = layers({{0, glm::vec3(0.8F)}});
            fine.materials[0] = {
                .roughness = 0.1F, .metalness = isUnlit ? 0.0F : 1.0F, .isDoubleSided = true, .isUnlit = isUnlit};
            Model coarse = layers({{0, red}});
            bakeMaps(coarse, fine, {.size = 16});
            VERIFY_NEAR(coarse.materials.at(0).metalness, fine.materials[0].metalness, 1e-5);
            QCOMPARE(coarse.materials[0].isUnlit, isUnlit);
            QCOMPARE(coarse.materials[0].isDoubleSided, true);
        }
    }

    void aCutOutThatIsAllClearStaysSo()
    {
        Model fine = layers({{0, red}});
        fine.materials[0].imageHasAlpha = true;
        fine.materials[0].alphaCutoff = 0.5F;
        std::ranges::fill(addAttribute<glm::vec4>(meshOf(fine), attribute::color), glm::vec4(0.3F));
        meshOf(fine).morphTargets = {{{{"COLOR_0", 4, Buffer<float>(16, 0.1F)}}}};
        RefineResult result =
            refine(fine, {.subdivision = {.level = 0}, .simplification = SimplifyOptions{.budget = 2}, .mapSize = 16});
        VERIFY_BELOW(1, result.model.materials.at(0).alphaCutoff.value_or(0));
        QVERIFY(meshOf(result.model).morphTargets.at(0).find(attribute::position));
        VERIFY_CONTAINS(result.report.warnings.at(0).text().c_str(), "morph targets");
    }

    void aSmoothSurfaceIsFoundHoweverFarItHasShrunk()
    {
        const RefineResult result =
            refine(modelOf(plainBox({1, 1, 1})), {.subdivision = {.scheme = Scheme::Loop, .level = 3}, .mapSize = 64});
        QCOMPARE(result.report.bake->missedShare, 0);
    }

    void namesSayWhichPartsBelongTogether()
    {
        const auto split = [](Model model, const char* first, const char* second) {
            model.shapes = {{first, {model.shapes[0].primitives[0]}}, {second, {model.shapes[0].primitives[1]}}};
            return model;
        };
        Model coarse = split(layers({{0, {}}, {0.01F, {}}}), "Box_low", "lid_low");
        bakeMaps(coarse, split(layers({{0, green}, {0.01F, red}}), "lid_high.001", "box_hi_bolts"), {.size = 64});
        for (const Seen& seen : lookAt(coarse))
            VERIFY_NEAR(glm::vec3(seen.color), seen.position.z < 0.005F ? red : green, 1e-3);
    }

    void texelsThatFindNothingAreCounted()
    {
        Model coarse = layers({{0, {}}, {-0.3F, {}, false}});
        const BakeReport report = bakeMaps(coarse, layers({{0, red}}), {.size = 64});
        VERIFY_NEAR(report.missedShare, 0.5, 0.03);
        QCOMPARE(report.warnings.at(0).code(), DiagnosticCode::Bake);
        VERIFY_CONTAINS(thrown<OptionError>([&] {
                            return bakeMaps(coarse, layers({{0, red, true, 100}}));
                        }),
                        "not in the same place");
    }

    void colorsAreFilteredInLinearLight()
    {
        Model fine = modelOf(texturedSquare());
        const auto stripes =
            generateImage<glm::u8vec3>({512, 512}, [](const glm::ivec2& at) { return glm::ivec3(at.x % 2 * 255); });
        fine.materials = {{.baseColorMap = {shareImageFile("stripes", encodePng(stripes))}}};
        fine.shapes[0].primitives[0].material = 0;
        std::ranges::fill(addAttribute<glm::vec3>(meshOf(fine), attribute::color), glm::vec3(1, 0.5, 0));
        Model coarse = modelOf(texturedSquare());
        QVERIFY(bakeMaps(coarse, fine, {.size = 32}).maps.empty());
        VERIFY_NEAR(coarse.materials.at(0).color, glm::vec4(0.5, 0.25, 0, 1), 0.005);
    }

    void aSecondSetOfColorsKeepsItsNumber()
    {
        Model fine = modelOf(texturedSquare());
        for (const char* name : {"COLOR_0", "COLOR_1"})
            std::ranges::fill(addAttribute<glm::vec3>(meshOf(fine), name), red);
        Model coarse = fine;
        bakeMaps(coarse, fine, {.size = 16});
        QCOMPARE(viewAs<glm::vec3>(meshOf(coarse).find("COLOR_0"))[0], glm::vec3(1));
        QCOMPARE(viewAs<glm::vec3>(meshOf(coarse).find("COLOR_1"))[0], red);
    }

    void aCoarseModelKeepsItsColorsIfTheFineOneHasNone()
    {
        Model coarse = layers({{0, red}, {-0.01F, green, false}});
        bakeMaps(coarse, layers({{0, glm::vec3(0.8F)}, {-0.01F, glm::vec3(0.8F), false}}), {.size = 64});
        for (const Seen& seen : lookAt(coarse))
            VERIFY_NEAR(glm::vec3(seen.color), seen.normal.z > 0 ? red : green, 1e-3);
    }

    void materialsBecomeOneOfEachKind()
    {
        Model model = layers({{0, red}, {1, green}, {2, blue}, {3, blue}, {4, red}});
        model.materials[1].emission = {0, 4, 0};
        model.materials[1].metalness = 1;
        model.materials[2].color.a = 0.5F;
        model.materials[3].isDoubleSided = true;
        model.materials[4].name = "spared";
        const SimplifyOptions fewer{.budget = 10, .except = {"spared"}};
        const RefineResult result = refine(subdivide(model, {.level = 1, .except = {"spared"}}),
                                           {.subdivision = {.level = 0}, .simplification = fewer, .mapSize = 64});
        QCOMPARE(listNames(result.report.bake->maps).c_str(), "color, metal-roughness, emission");
        QCOMPARE(listParts(result.model).size(), 4U);
        const std::vector<Material>& materials = result.model.materials;
        QCOMPARE(materials.size(), 4U);
        QCOMPARE(materials[0].name, "spared");
        QCOMPARE(std::ranges::count(materials, true, &Material::imageHasAlpha), 1);
        QCOMPARE(std::ranges::count(materials, true, &Material::blendsAlpha), 1);
        QCOMPARE(std::ranges::count(materials, true, &Material::isDoubleSided), 1);
        QCOMPARE(materials[1].emission, glm::vec3(4));
    }

    void occlusionIsThatOfTheFineModel()
    {
        Model coarse = layers({{0, {}}});
        bakeMaps(coarse, layers({{0, red}, {0.02F, red, false, 0.5F}}),
                 {.size = 64, .occlusion = OcclusionOptions{.rays = 64}});
        for (const Seen& seen : lookAt(coarse)) {
            if (const glm::vec2 at = seen.position; std::max(at.x, at.y) > 0.7F)
                VERIFY_BELOW(0.95, seen.occlusion);
            else if (glm::distance(at, glm::vec2(0.25F)) < 0.15F)
                VERIFY_BELOW(seen.occlusion, 0.3);
        }
    }

    void aCharacterStillMovesAndThreadsChangeNothing()
    {
        for (const Model& model :
             {subdivide(blockFigure(), {.scheme = Scheme::Curved}), subdivide(randomModel(4), {.level = 2})}) {
            const RefineOptions options{.subdivision = {.level = 0},
                                        .simplification = SimplifyOptions{.isFast = true},
                                        .mapSize = 128,
                                        .unwraps = true};
            RefineResult alone = refine(model, options, {.threads = 1});
            RefineResult together = refine(model, options, {.threads = 4});
            QVERIFY(meshOf(alone.model) == meshOf(together.model));
            QVERIFY(alone.model.materials.back().normalMap.image->bytes ==
                    together.model.materials.back().normalMap.image->bytes);
            const Comparison found = compare(refine(model, {.subdivision = {.level = 0}}).model, alone.model);
            QVERIFY(found.warnings.empty() && found.poses > 1);
            VERIFY_BELOW(found.posed.max, 1.2 * alone.report.simplification->error->max);
        }
    }

    void aCancelledBakeLeavesTheModelAsItWas()
    {
        std::stop_source source;
        const auto stopHalfway = [&](double share) {
            if (share > 0.3)
                source.request_stop();
        };
        Model coarse = ball(2);
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, bakeMaps(coarse, ball(4), {.size = 256}, {.stop = source.get_token(), .progress = stopHalfway}));
        QVERIFY(meshOf(coarse) == ball(2).shapes[0].primitives[0].mesh);
    }
};

TESSERA_TEST(BakeTest)
#include "bake_test.moc"
