#include "support/broken_models.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/relief_kit.h"

#include <tessera/inspect.h>
#include <tessera/pipeline.h>
#include <tessera/pose.h>

#include <QRegularExpression>

using namespace tessera;
using namespace tessera::test;

class RefineTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    static Model waving(double fps)
    {
        return readModel(dataFile("awkward-names.smd").toStdString(),
                         {.animations = {dataFile("awkward-names-wave.smd").toStdString()}, .fps = fps})
            .model;
    }

private slots:
    void everyFunctionRefusesABrokenModel_data() { addBrokenModelRows(); }

    void everyFunctionRefusesABrokenModel()
    {
        QFETCH(Model, model);
        QFETCH(QString, place);
        QFETCH(FoundBy, foundBy);
        const QString fault = thrown<OptionError>([&] { validate(model); });
        VERIFY_CONTAINS(fault, place);
        for (const FileFormat* format : fileFormats(FileAccess::Write)) {
            const std::filesystem::path path = m_sandbox.path("broken").toStdString() + std::string(format->extension);
            const bool passes = foundBy == FoundBy::MaterialWriters && format->holds.materials == Support::None;
            QCOMPARE(thrown<OptionError>([&] { return writeModel(model, path); }), passes ? QString() : fault);
            QCOMPARE(std::filesystem::remove(path), passes);
        }
        const QString message = foundBy <= FoundBy::Readers ? fault : QString();
        QCOMPARE(thrown<OptionError>([&] { return refine(model); }), message);
        QCOMPARE(thrown<OptionError>([&] { return forecastRefinement(model, {}); }), message);
        QCOMPARE(thrown<OptionError>([&] { return traceOcclusion(model, {.rays = 1}); }), message);
        QCOMPARE(thrown<OptionError>([&] { bakeOcclusion(model, {.rays = 1}); }), message);
    }

    void itIsTheStepsOneAfterAnother()
    {
        const Model coarse = randomModel(3);
        Model expected = subdivide(coarse, {Scheme::Curved, 2});
        const InfluenceReport influences = limitInfluences(expected, 4);
        bakeOcclusion(expected, {.rays = 16});
        const RefineResult result = refine(coarse, {{Scheme::Curved, 2}, OcclusionOptions{.rays = 16}});
        for (std::size_t primitive = 0; primitive < 2; ++primitive)
            QVERIFY(result.model.shapes[0].primitives[primitive].mesh == expected.shapes[0].primitives[primitive].mesh);
        VERIFY_BELOW(0, influences.poseError);
        QCOMPARE(result.report.influences.poseError, influences.poseError);
        VERIFY_CONTAINS(result.report.warnings.at(1).text().c_str(), "The option maxInfluences");
    }

    void theDestinationDecidesWhatIsMade()
    {
        const Model coarse = randomModel(3);
        const auto influencesFor = [&](RefineOptions options) {
            options.subdivision.level = 2;
            return refine(coarse, options).report.influences.maxInfluences;
        };
        QCOMPARE(influencesFor({.destination = "a.GLB"}), 4U);
        QCOMPARE(influencesFor({.destination = "a.smd"}), 3U);
        QCOMPARE(influencesFor({.destination = "a.obj"}), summarize(subdivide(coarse, {.level = 2})).maxInfluences);
        QCOMPARE(influencesFor({.destination = "a.obj", .engine = Engine::GoldSrc}), 1U);
        QCOMPARE(influencesFor({.destination = "a.smd", .maxInfluences = 2}), 2U);
        const RefineResult unbaked = refine(coarse, {{.level = 0}, OcclusionOptions(), "a.stl"});
        QVERIFY(unbaked.model.shapes[0].primitives[0].mesh.attributes ==
                coarse.shapes[0].primitives[0].mesh.attributes);
        VERIFY_CONTAINS(unbaked.report.warnings.at(0).text().c_str(), "STL cannot hold vertex colours");
        QCOMPARE(usualFormat(coarse).extension, ".glb");
        QCOMPARE(usualFormat(waving(30)).extension, ".smd");
    }

    void refusalsNameOptions()
    {
        const Model model = randomModel(3);
        VERIFY_CONTAINS(thrown<LimitError>([&] { return refine(model, {{.level = 12}}); }), "the option maxTriangles");
        VERIFY_CONTAINS(thrown<LimitError>([&] {
                            return refine(model, {{.level = 11, .maxTriangles = 1 << 30}, {}, "a.glb"});
                        }),
                        "4 GiB");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return refine(model, {.destination = "a.vta"}); }), ".smd or .qc");
        VERIFY_CONTAINS(
            thrown<OptionError>([&] { return forecastRefinement(model, {.occlusion = OcclusionOptions{.clip = 9}}); }),
            "option clip");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return refine(model, {.fps = 0}); }), "frame rate");
    }

    void forecastNamesTheLimitsThatRefiningPasses()
    {
        const RefineOptions options{.subdivision = {.level = 5}, .engine = Engine::GoldSrc};
        const RefineForecast coming = forecastRefinement(randomModel(3), options);
        const RefineResult result = refine(randomModel(3), options);
        QCOMPARE(coming.size.triangles, double(summarize(result.model).triangles));
        QCOMPARE(coming.passedLimits.size(), 2U);
        // The compiler joins vertices that are near each other, so their number is only estimated.
        const QRegularExpression number("[0-9][0-9,]+");
        const auto countIn = [&](const QString& text) { return number.match(text).captured().remove(',').toDouble(); };
        for (std::size_t limit = 0; limit < 2; ++limit) {
            QString expected = coming.passedLimits[limit].c_str();
            QString passed = result.report.passedLimits.at(limit).c_str();
            QCOMPARE(std::ranges::count(result.report.warnings,
                                        Diagnostic(DiagnosticCode::EngineLimit, passed.toStdString() + ".")),
                     1);
            VERIFY_NEAR(countIn(expected) / countIn(passed), 1.0, 0.05);
            QCOMPARE(expected.remove(number), passed.remove(number));
        }
    }

    void frameRateRetimesOnlyTheFramesThatWereRead()
    {
        Model model = waving(30);
        Clip own = model.clips.at(0);
        own.channels.at(0).times.back() = 7;
        model.clips.insert(model.clips.begin(), own);
        const Model retimed = refine(model, {.fps = 10}).model;
        QCOMPARE(duration(retimed.clips[0]), 7.0);
        VERIFY_BELOW(0, duration(model.clips[1]));
        VERIFY_NEAR(duration(retimed.clips[1]), 3 * duration(model.clips[1]), 1e-6);
        QCOMPARE(retimed.clips[1].channels[0].times, waving(10).clips[0].channels[0].times);
    }

    void choosesAReliefsErrorOnlyIfNothingElseIsGiven()
    {
        const Model square = modelOf(texturedSquare());
        const Displacement relief{.map = makeHeightMap(HeightPattern::Waves), .height = 0.1};
        const double suitable = suitableError(square, relief);
        const RefineOptions choosing{.subdivision = {.displacement = relief}, .choosesError = true};
        const RefineOptions told{.subdivision = {.maxError = suitable, .displacement = relief}};
        const RefineResult chosen = refine(square, choosing);
        QVERIFY(followsError(choosing));
        QVERIFY(chosen.report.chosenError == suitable);
        QVERIFY(chosen.model.shapes[0].primitives[0].mesh == refine(square, told).model.shapes[0].primitives[0].mesh);
        QCOMPARE(forecastRefinement(square, choosing).size.triangles, forecastRefinement(square, told).size.triangles);

        QVERIFY(!refine(square, {.subdivision = choosing.subdivision}).report.chosenError);
        for (const SubdivideOptions& other :
             {SubdivideOptions{.maxEdge = 0.5, .displacement = relief},
              SubdivideOptions{.maxError = 0.05, .displacement = relief},
              SubdivideOptions{.budget = 50, .displacement = relief}, SubdivideOptions{}})
            QVERIFY(!refine(square, {.subdivision = other, .choosesError = true}).report.chosenError);
    }

    void progressRisesAndStopIsHeard()
    {
        std::vector<double> reports;
        std::stop_source stop;
        const auto stopHalfWay = [&](double done) {
            reports.push_back(done);
            if (done > 0.5)
                stop.request_stop();
        };
        const RefineOptions options{{.level = 3}, OcclusionOptions{.rays = 64}};
        QCOMPARE(thrown<Cancelled>([&] {
                     return refine(randomModel(3), options, {stop.get_token(), stopHalfWay, 1});
                 }),
                 "Cancelled");
        QVERIFY(std::ranges::is_sorted(reports));
        VERIFY_BELOW(reports.back(), 0.6);
    }
};

TESSERA_TEST(RefineTest)
#include "refine_test.moc"
