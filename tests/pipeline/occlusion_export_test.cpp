// Occlusion on its way to an engine: in triangles that follow it, in images, and in morph targets.

#include "base/attribute_view.h"
#include "base/srgb.h"
#include "images/images.h"
#include "images/vtf.h"
#include "mesh/weld.h"
#include "model/animation.h"
#include "support/check.h"
#include "support/plain_occlusion.h"

#include <tessera/error.h>
#include <tessera/inspect.h>
#include <tessera/pipeline.h>
#include <tessera/pose.h>
#include <tessera/sphere.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

using namespace tessera;
using namespace tessera::test;

namespace {

const Mesh& meshOf(const Model& model, std::size_t shape = 0)
{
    return model.shapes[shape].primitives[0].mesh;
}

/// The floor has texture coordinates and a grey image. The unit ball has neither, and is at `centre`.
Model ballOverTexturedFloor(const glm::vec3& centre)
{
    Mesh ball = makeSphere({.base = SphereBase::Icosahedron, .frequency = 8});
    for (glm::vec3& position : ball.positions)
        position += centre;
    return {.shapes = {{"floor", {{squareAt(0, 4), 0}}}, {"ball", {{ball, 0}}}},
            .materials = {{.name = "stone",
                           .baseColorMap = {shareImageFile(
                               "grey.png", encodePng(makeImage<glm::u8vec3>({1, 1}, {glm::u8vec3(200)})))}}}};
}

float openUnderBall(const glm::vec3& centre, const glm::vec2& uv)
{
    return 1 - centre.y / std::pow(glm::distance(centre, {8 * uv.x - 4, 0, 8 * uv.y - 4}), 3.0F);
}

/// Between the red of an image and expected(uv).
float worstTexel(const std::string& png, const std::function<float(glm::vec2)>& expected)
{
    const RgbaImage image = decodeTexture(png);
    float worst = image.pixels ? 0 : 1;
    for (int texel = 0; texel < image.size.x * image.size.y; ++texel) {
        const glm::ivec2 at(texel % image.size.x, texel / image.size.x);
        worst = std::max(
            worst, std::abs(float(image.at(at).r) / 255 - expected((glm::vec2(at) + 0.5F) / float(image.size.x))));
    }
    return worst;
}

/// The ball rolls along x in one clip and along z in another. The floor has a morph target, which the first one plays.
Model rollingBall(Channel::Interpolation ofWeights = Channel::Interpolation::Linear)
{
    Mesh floor = subdivide(squareAt(0, 2), {.level = 4});
    const Buffer<float> tiny(3 * floor.positions.size(), 0.001F);
    floor.morphTargets = {{{{"POSITION", 3, tiny}, {"NORMAL", 3, tiny}}, "own"}};
    Model model{.shapes = {{"floor", {{floor}}},
                           {"ball", {{makeSphere({.base = SphereBase::Icosahedron, .frequency = 2, .radius = 0.8})}}}},
                .nodes = {{.shape = 0, .morphWeights = {0.25F}}, {.translation = {0, 1, 0}, .shape = 1}}};
    const auto roll = [](std::vector<float> places) {
        return Channel{1, Channel::Property::Translation, Channel::Interpolation::Linear, {0, 0.5F}, std::move(places)};
    };
    const bool isCubic = ofWeights == Channel::Interpolation::CubicSpline;
    const Channel weights{0,
                          Channel::Property::MorphWeights,
                          ofWeights,
                          {0.1F, 0.237F, 0.4F},
                          isCubic ? std::vector<float>{0, 0, 9, -5, 1, 3, 2, 0.5F, 0} : std::vector<float>{0, 1, 0.5F}};
    model.clips = {{"along", {roll({-1, 1, 0, 1, 1, 0}), weights}}, {"across", {roll({0, 1, -1, 0, 1, 1})}}};
    return model;
}

double rootMeanSquare(const Buffer<float>& a, const Buffer<float>& b)
{
    double sum = 0;
    for (std::size_t index = 0; index < a.size(); ++index)
        sum += std::pow(a[index] - b[index], 2);
    return std::sqrt(sum / double(a.size()));
}

bool warns(const Diagnostics& warnings, std::string_view part)
{
    return std::ranges::any_of(warnings,
                               [&](const std::string& warning) { return warning.find(part) != std::string::npos; });
}

} // namespace

class OcclusionExportTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::filesystem::path file(const char* name) const { return m_folder.filePath(name).toStdString(); }

    [[nodiscard]] std::string bytesOf(const char* name) const
    {
        QFile opened(m_folder.filePath(name));
        return opened.open(QFile::ReadOnly) ? opened.readAll().toStdString() : "";
    }

    [[nodiscard]] QJsonObject jsonOf(const char* name) const
    {
        return QJsonDocument::fromJson(QByteArray::fromStdString(bytesOf(name))).object();
    }

    QTemporaryDir m_folder;

private slots:
    void aBudgetHalvesTheErrorOverTheFloor()
    {
        const Model input = furnishedFloor();
        const RefineResult even =
            refine(input, {.subdivision = {.level = 5, .only = {"floor"}}, .occlusion = OcclusionOptions()});
        const std::uint64_t count = summarize(even.model).triangles;
        const RefineResult following =
            refine(input, {.subdivision = {.budget = count, .only = {"floor"}}, .occlusion = OcclusionOptions()});
        VERIFY_AT_MOST(summarize(following.model).triangles, count);
        const double evenError = errorOverSurface(even.model, bakedValues(even.model), 0, 4000);
        const double error = errorOverSurface(following.model, bakedValues(following.model), 0, 4000);
        qInfo("over the floor: %.4f, and %.4f with even triangles", error, evenError);
        VERIFY_BELOW(error, evenError / 2);
    }

    void aToleranceIsMetWhereTheShadowIsAndNowhereElse()
    {
        const glm::vec3 centre(1, 1.2, -0.7);
        const RefineOptions options{.subdivision = {.level = 5},
                                    .occlusion = OcclusionOptions{.rays = 1024, .maxError = 0.03}};
        const RefineResult result = refine(ballOverTexturedFloor(centre), options);
        VERIFY_AT_MOST(*result.report.occlusionError, 0.0301);
        const Mesh& floor = meshOf(result.model);
        VERIFY_BELOW(floor.triangles.size(), 400);
        const Buffer<float> open = bakedValues(result.model)[0];
        for (const glm::uvec3& triangle : floor.triangles) {
            const glm::vec3 middle =
                (floor.positions[triangle.x] + floor.positions[triangle.y] + floor.positions[triangle.z]) / 3.0F;
            VERIFY_NEAR((open[triangle.x] + open[triangle.y] + open[triangle.z]) / 3,
                        openUnderBall(centre, {middle.x / 8 + 0.5, middle.z / 8 + 0.5}), 1.3 * 0.03);
        }
        QVERIFY(meshOf(refine(ballOverTexturedFloor(centre), options, {.threads = 1}).model) == floor);
    }

    void aSmallShadowOnALargeFaceIsFound()
    {
        const Model model{
            .shapes = {{"floor", {{squareAt(0, 10)}}}, {"cup", {{boxBetween({3.1, 0, 1.2}, {3.4, 0.4, 1.5})}}}}};
        const RefineResult result = refine(model, {.occlusion = OcclusionOptions{.maxError = 0.05}});
        VERIFY_BELOW(std::ranges::min(bakedValues(result.model)[0]), 0.7);
        VERIFY_BELOW(meshOf(result.model).triangles.size(), 1000);
    }

    void shapeAndShadowShareABudgetByTheirTolerances()
    {
        const auto floorShare = [](double shapeTolerance) {
            const SubdivideOptions subdivision{.scheme = Scheme::Curved, .maxError = shapeTolerance, .budget = 2500};
            return meshOf(refine(ballOverTexturedFloor({0, 1.2, 0}),
                                 {.subdivision = subdivision, .occlusion = OcclusionOptions(), .bakes = false})
                              .model)
                .triangles.size();
        };
        VERIFY_BELOW(4 * floorShare(1e-4), floorShare(1e-2));
    }

    void anImageHoldsTheClosedFormAndOtherMeshesGetColours()
    {
        const glm::vec3 centre(1, 1.5, -2);
        const RefineResult result =
            refine(ballOverTexturedFloor(centre),
                   {.subdivision = {.level = 0}, .occlusion = OcclusionOptions{.rays = 1024, .textureSize = 64}});
        const Model& model = result.model;
        const Material& shaded = model.materials[model.shapes[0].primitives[0].material];
        VERIFY_BELOW(
            worstTexel(shaded.bakedOcclusionMap.image->bytes, [&](glm::vec2 uv) { return openUnderBall(centre, uv); }),
            0.03);
        QVERIFY(!meshOf(model).find(attribute::color) && meshOf(model, 1).find(attribute::color));
        QVERIFY(!model.materials[model.shapes[1].primitives[0].material].bakedOcclusionMap.image);
        QVERIFY(warns(result.report.warnings, "vertex colours: ball") && !warns(result.report.warnings, "overlap"));

        writeModel(model, file("shaded.gltf"));
        const QJsonObject root = jsonOf("shaded.gltf");
        const QJsonValue use = root["materials"][model.shapes[0].primitives[0].material]["occlusionTexture"];
        QCOMPARE(root["images"][root["textures"][use["index"].toInt(-1)]["source"].toInt(-1)]["name"].toString(),
                 "occlusion");
    }

    void objAndSmdGetAShadedCopyOfTheBaseImage()
    {
        const glm::vec3 centre(1, 1.5, -2);
        for (const auto& [name, listing, image] :
             {std::tuple("a.obj", "a.mtl", "a_grey_ao.png"),
              std::tuple("a.smd", "materials/models/a/stone.vmt", "materials/models/a/stone.vtf")}) {
            const RefineOptions options{.subdivision = {.level = 0},
                                        .occlusion = OcclusionOptions{.rays = 1024, .strength = 0.5, .textureSize = 32},
                                        .destination = file(name)};
            writeModel(refine(ballOverTexturedFloor(centre), options).model, file(name));
            VERIFY_CONTAINS(bytesOf(listing).c_str(), std::filesystem::path(image).stem().c_str());
            const auto expected = [&](glm::vec2 uv) {
                return toSrgb(toLinear(200.0F / 255) * (0.5F + openUnderBall(centre, uv) / 2));
            };
            // A VTF is compressed to five bits of red.
            const bool isVtf = std::string_view(image).ends_with(".vtf");
            VERIFY_BELOW(worstTexel(isVtf ? encodePng(decodeVtf(bytesOf(image))) : bytesOf(image), expected),
                         isVtf ? 0.02 + 0.5 / 31 : 0.02);
        }
    }

    void guttersAreFilledAndOverlapsGetTheMean()
    {
        // Two floors share the middle of the image. One is open, and the other under a glass that takes 0.6.
        Model model{.shapes = {{"", {{squareAt(0, 0.1F), 0}, {squareAt(2, 0.1F), 0}, {squareAt(1, 100), 1}}}},
                    .materials = {{"floors"}, {.color = {1, 1, 1, 0.6}}}};
        std::vector<Primitive>& parts = model.shapes[0].primitives;
        parts[2].mesh.attributes.pop_back();
        for (const int floor : {0, 1})
            parts[floor].mesh.find(attribute::texCoord)->values = {0.3F, 0.3F, 0.3F, 0.6F, 0.6F, 0.6F, 0.6F, 0.3F};
        const Occlusion shared = traceOcclusion(model, {.textureSize = 32});
        QVERIFY(std::ranges::all_of(shared.images[0].open.all(), [](int open) { return std::abs(open - 178) <= 3; }));
        QVERIFY(warns(shared.warnings, "overlap on about 100% of the surface of 'floors'"));

        parts[0].mesh.attributes.push_back({"TEXCOORD_1", 2, {0, 0, 0, 1, 0.4F, 1, 0.4F, 0}});
        parts[1].mesh.attributes.push_back({"TEXCOORD_1", 2, {0.6F, 0, 0.6F, 1, 1, 1, 1, 0}});
        const Occlusion apart = traceOcclusion(model, {.textureSize = 32});
        QCOMPARE(apart.images[0].texCoordSet, 1);
        QVERIFY(!warns(apart.warnings, "overlap"));
        VERIFY_NEAR(float(apart.images[0].open.pixels[0]), 102.0F, 3);
        QCOMPARE(apart.images[0].open.pixels[31], 255);
        QVERIFY(!traceOcclusion(model, {.rays = 4, .textureSize = 32, .followsBaseImage = true}).images[0].texCoordSet);
    }

    void anImageThatRepeatsEndlesslyTakesNoLonger()
    {
        Model model = ballOverTexturedFloor({0, 2, 0});
        model.materials[0].baseColorMap.uvTransform = glm::mat3(1e7F, 0, 0, 0, 3e5F, 0, 0, 0, 1);
        QVERIFY(
            warns(traceOcclusion(model, {.rays = 4, .textureSize = 16, .followsBaseImage = true}).warnings, "overlap"));
    }

    void anExportPlaysItsShadowsBetweenTheKeys()
    {
        const Model input = rollingBall();
        const OcclusionOptions options{.rays = 128, .motionTargets = 8};
        const Occlusion occlusion = traceOcclusion(input, options);
        Model baked = input;
        applyOcclusion(baked, occlusion);
        writeModel(baked, file("moving.glb"));
        const Model reread = readModel(file("moving.glb")).model;
        const Buffer<float> still = traceOcclusion(input).primitives[0].open;
        for (const auto& [clip, seconds] : {std::pair(0, 0.033), {0, 0.411}, {1, 0.468}}) {
            const Buffer<float> truth = traceOcclusion(input, {.clip = clip, .seconds = seconds}).primitives[0].open;
            const Buffer<float> played = bakedValues(posed(reread, poseAt(reread, clip, seconds)))[0];
            VERIFY_BELOW(rootMeanSquare(played, truth), rootMeanSquare(still, truth) / 4);
            VERIFY_BELOW(rootMeanSquare(played, truth), 2 * *occlusion.motionError);
            VERIFY_BELOW(rootMeanSquare(played, occlusionAt(input, occlusion, clip, seconds)[0]), 0.002);
        }
        VERIFY_BELOW(*occlusion.motionError, 0.03);
        const std::vector<MorphTarget>& targets = meshOf(reread).morphTargets;
        VERIFY_AT_MOST(targets.size(), 9);
        QCOMPARE(targets[0].name, "own");
        for (const MorphTarget& target : targets)
            QVERIFY(target.find("POSITION") && target.find("NORMAL") && target.find("COLOR_0"));
        QVERIFY(traceOcclusion(input, options, {.threads = 1}).primitives[0].targets ==
                occlusion.primitives[0].targets);
    }

    void theModelsOwnWeightsPlayAsTheyDid()
    {
        using enum Channel::Interpolation;
        for (const Channel::Interpolation interpolation : {Linear, Step, CubicSpline}) {
            const Model input = rollingBall(interpolation);
            const Occlusion occlusion = traceOcclusion(input, {.rays = 8, .motionTargets = 2});
            Model baked = input;
            applyOcclusion(baked, occlusion);
            for (int step = 0; step < 200; ++step) {
                const int clip = step % 3 - 1;
                const double seconds = step * 0.00263;
                const std::vector<float> weights = poseAt(baked, clip, seconds).morphWeights[0];
                QCOMPARE(weights.size(), 3U);
                VERIFY_NEAR(weights[0], poseAt(input, clip, seconds).morphWeights[0][0], 1e-4);
                if (clip >= 0)
                    VERIFY_NEAR(double(weights[1]), sampleChannel(occlusion.motions[0].ofClips[clip], seconds)[0],
                                1e-3);
            }
        }
    }

    void keysFollowEachClipsOwnSpan()
    {
        Model model = rollingBall();
        model.clips[0].channels = {model.clips[1].channels[0]};
        model.clips[0].channels[0].times = {100, 100.5};
        model.shapes[0].primitives[0].mesh = subdivide(squareAt(0, 2), {.level = 2});
        model.nodes[0].morphWeights.clear();
        const Occlusion occlusion = traceOcclusion(model, {.rays = 64, .motionTargets = 2});
        const std::vector<Channel>& weights = occlusion.motions[0].ofClips;
        QCOMPARE(weights[0].times.front(), 100.0F);
        QCOMPARE(weights[0].times.size(), weights[1].times.size());
        applyOcclusion(model, occlusion);
        QVERIFY(warns(traceOcclusion(model, {.rays = 1}).warnings, "doubled"));
    }

    void linesBesideMovingColoursGetAsManyTargets()
    {
        writeModel(rollingBall(), file("lines.gltf"));
        QJsonObject root = jsonOf("lines.gltf");
        QJsonArray meshes = root["meshes"].toArray();
        const QJsonObject surface = meshes.at(0)["primitives"][0].toObject();
        QJsonObject lines = surface;
        lines["mode"] = 1;
        meshes[0] = QJsonObject{{"primitives", QJsonArray{surface, lines}}};
        root["meshes"] = meshes;
        QFile edited(m_folder.filePath("lines.gltf"));
        QVERIFY(edited.open(QFile::WriteOnly) && edited.write(QJsonDocument(root).toJson()) > 0 && edited.flush());
        Model model = readModel(file("lines.gltf")).model;
        bakeOcclusion(model, {.rays = 8, .motionTargets = 2});
        writeModel(model, file("padded.gltf"));
        const QJsonObject written = jsonOf("padded.gltf");
        for (const int primitive : {0, 1})
            QCOMPARE(written["meshes"][0]["primitives"][primitive]["targets"].toArray().size(), 3);
    }

    void aBoxWithoutNormalsIsNotStainedAcrossItsEdges()
    {
        Mesh box = boxBetween(glm::vec3(0), glm::vec3(1));
        box.attributes.clear();
        const Model model{.shapes = {{"", {{mergeEqualVertices(box, {})}}}}};
        const Mesh baked =
            meshOf(refine(model, {.subdivision = {.level = 0}, .occlusion = OcclusionOptions{.ground = true}}).model);
        QCOMPARE(std::ranges::count(viewAs<glm::vec3>(baked.find(attribute::color)), glm::vec3(1)), 4);
        QVERIFY(!baked.find(attribute::normal));
    }

    void aFormatThatCannotHoldTheBakeSaysSo()
    {
        const auto warningsFor = [](const char* name, const OcclusionOptions& options) {
            return refine(rollingBall(), {.subdivision = {.level = 0}, .occlusion = options, .destination = name})
                .report.warnings;
        };
        QVERIFY(warns(warningsFor("a.ply", {.rays = 1, .motionTargets = 8}), "standing still"));
        QVERIFY(warns(warningsFor("a.ply", {.rays = 1, .textureSize = 8}), "baked into vertex colours"));
        QVERIFY(warns(warningsFor("a.stl", {.rays = 1, .textureSize = 8}), "no ambient occlusion"));
        QVERIFY(warns(warningsFor("a.smd", {.rays = 1}), "textureSize"));
    }

    void glassCutOutsAndHiddenNodesSurviveAGltf()
    {
        Model model = ballOverTexturedFloor({0, 2, 0});
        model.shapes.pop_back();
        model.nodes = {{.shape = 0, .visible = false}};
        model.materials[0] = {.baseColorMap = model.materials[0].baseColorMap,
                              .imageHasAlpha = true,
                              .alphaCutoff = 0.25F,
                              .transmission = 0.5F};
        writeModel(model, file("glass.glb"));
        const Model reread = readModel(file("glass.glb")).model;
        QVERIFY(!reread.nodes[0].visible);
        QCOMPARE(reread.materials[0].alphaCutoff, 0.25F);
        QCOMPARE(reread.materials[0].transmission, 0.5F);
    }

    void everyKindOfBakeCanBeCancelled()
    {
        for (const OcclusionOptions& options :
             {OcclusionOptions{.maxError = 0.01}, {.textureSize = 4096}, {.motionTargets = 8}}) {
            std::stop_source stop;
            const auto stopSoon = [&](double done) {
                if (done > 0.07)
                    stop.request_stop();
            };
            QCOMPARE(thrown<Cancelled>([&] {
                         return refine(rollingBall(), {.subdivision = {.level = 0}, .occlusion = options},
                                       {stop.get_token(), stopSoon});
                     }),
                     "Cancelled");
        }
    }
};

TESSERA_TEST(OcclusionExportTest)
#include "occlusion_export_test.moc"
