// Where the Mesh scene puts its model and its camera, and what it puts around them.

#include "scene/mesh/mesh_settings.h"
#include "support/check.h"
#include "support/material_fixtures.h"
#include "support/offscreen_scene.h"

#include <tessera/error.h>
#include <tessera/inspect.h>

using namespace tessera;
using namespace tessera::test;
using Kind = ui::Gesture::Kind;

namespace {

int covered(const QImage& picture)
{
    return countPixels(picture, [&](int x, int y) { return picture.pixel(x, y) != picture.pixel(0, 0); });
}

ui::ModelRef loaded(Model model)
{
    return std::make_shared<const ui::LoadedModel>(std::move(model));
}

} // namespace

class StagingTest : public QObject {
    Q_OBJECT

private slots:
    void theFigureIsClosedAndKeepsTheNamesThatScenesHold()
    {
        const ui::LoadedModel& figure = *ui::sampleModel();
        for (const EdgeFaults& faults : findEdgeFaults(figure.model))
            QVERIFY(faults.open.empty() && faults.nonManifold.empty());
        QCOMPARE(figure.clipNames, (std::vector<std::string>{"Wave", "March", "Walk"}));
        QCOMPARE(figure.jointNames,
                 (std::vector<std::string>{"hips", "chest", "head", "left arm", "left forearm", "right arm",
                                           "right forearm", "left thigh", "left shin", "right thigh", "right shin"}));
    }

    void aMorphWeightTakesThePlaceOfTheModelsOwn()
    {
        Model model = squareOf({});
        // Without a name, it goes by its number. It draws the right side in by half the width.
        model.shapes[0].primitives[0].mesh.morphTargets = {{{{"POSITION", 3, {0, 0, 0, -1, 0, 0, -1, 0, 0, 0, 0, 0}}}}};
        OffscreenScene offscreen("mesh", "level=0 samples=0 orbit=0,0");
        offscreen.settings->set("model", loaded(model));
        const double whole = covered(offscreen.picture());
        VERIFY_NEAR(covered(offscreen.set("morph=0=0.5").picture()) / whole, 0.75, 0.01);
        VERIFY_NEAR(covered(offscreen.set("morph=0").picture()) / whole, 0.5, 0.01);
        for (const auto& [given, cause] :
             {std::pair("smile=1", "It has: 0"), {"0=much", "must be a number"}, {"0=nan", "must be a number"}})
            VERIFY_CONTAINS(thrown<OptionError>(
                                [&, flag = QString("morph=") + given] { offscreen.set(flag).settings->check(100); }),
                            cause);
    }

    void aMorphThatGoesFarIsNotCutOff()
    {
        Model model = squareOf({});
        model.shapes[0].primitives[0].mesh.morphTargets = {
            {{{"POSITION", 3, {0, 0, -9, 0, 0, -9, 0, 0, -9, 0, 0, -9}}}}};
        OffscreenScene offscreen("mesh", "level=0 orbit=0,0");
        offscreen.settings->set("model", loaded(model));
        VERIFY_BELOW(1000, covered(offscreen.set("morph=0=1").picture()));
    }

    void aFollowedWalkerStaysLargeAndInPlace()
    {
        OffscreenScene offscreen("mesh", "level=0 clip=Walk orbit=90,0 samples=0");
        const int unfollowed = covered(offscreen.picture());
        const QImage start = offscreen.set("follow=true").picture();
        VERIFY_BELOW(1.8 * unfollowed, covered(start));
        offscreen.input.clock = 1; // one whole stride on
        VERIFY_BELOW(differingPixels(start, offscreen.picture(), 60), covered(start) / 20.0);
        // One that stays where it is does not make the world sway.
        offscreen.set("clip=March");
        const QImage followed = offscreen.picture();
        QCOMPARE(followed, offscreen.set("follow=false").picture());
    }

    void aSplitShowsTheInputLeftOfItsLineAndTheResultRightOfIt()
    {
        OffscreenScene offscreen("mesh", "scheme=curved level=0 samples=0");
        const QImage input = offscreen.picture();
        const QImage result = offscreen.set("level=2").picture();
        const QImage split = offscreen.set("split=0.45").picture();
        const QRect left(0, 0, 144, 320);
        const QRect right(144, 0, 176, 320);
        VERIFY_BELOW(differingPixels(split.copy(left), input.copy(left), 8), 20);
        VERIFY_BELOW(differingPixels(split.copy(right), result.copy(right), 8), 20);
        VERIFY_BELOW(200, differingPixels(input.copy(left), result.copy(left), 8));
        QCOMPARE(differingPixels(offscreen.set("split=0").picture(), result, 0), 0);
    }

    void theGroundHasTheModelsShadow()
    {
        OffscreenScene offscreen("mesh", "level=0 ground=true background=#c0c0c0 orbit=0,50 zoom=0.7");
        ui::Frame frame = offscreen.frame();
        const QImage withModel = offscreen.draw(frame);
        const QImage modelAlone = offscreen.set("ground=false").picture();
        frame.views[0].items.erase(frame.views[0].items.begin(), frame.views[0].items.end() - 1);
        const QImage groundAlone = offscreen.draw(frame);
        const auto isShadowed = [&](int x, int y) {
            return modelAlone.pixel(x, y) == 0xffc0c0c0 &&
                   qGray(withModel.pixel(x, y)) + 30 < qGray(groundAlone.pixel(x, y));
        };
        VERIFY_BELOW(1500, countPixels(withModel, isShadowed));
        VERIFY_BELOW(150, qGray(groundAlone.pixel(160, 200)));
    }

    void aFocusedPointStaysInTheMiddleWhileTheCameraOrbits()
    {
        OffscreenScene offscreen("mesh", "level=0 orbit=20,10");
        offscreen.settings->set("model", loaded(squareOf({.isUnlit = true})));
        const QImage before = offscreen.setTexture(quadrantImage(64, 64)).picture();
        QCOMPARE(hueAt(before, 100, 100), 'r');
        offscreen.scene->handle({Kind::Focus, {100, 100}}, *offscreen.settings, offscreen.input);
        for (const char* orbit : {"orbit=20,10", "orbit=-60,-50", "orbit=150,40"})
            QCOMPARE(hueAt(offscreen.set(orbit).picture(), 160, 160), 'r');
        const ui::Value pivot = offscreen.settings->get("pivot");
        VERIFY_AT_MOST(std::abs(std::get<glm::dvec3>(pivot).z), 1e-9);
        offscreen.set("zoom=0.1").scene->handle({Kind::Focus, {1, 1}}, *offscreen.settings, offscreen.input);
        QVERIFY(offscreen.settings->get("pivot") == pivot);
    }

    void theNearestPartIsTheOneUnderThePointer()
    {
        OffscreenScene offscreen("mesh", "orbit=0,0 compare=true");
        offscreen.settings->set(
            "model", loaded({.shapes = {{"back", {{uprightSquare(-0.2F)}}}, {"front", {{uprightSquare(0.2F)}}}}}));
        const auto partAt = [&](double x, double y) {
            offscreen.frame();
            return offscreen.scene->partAt({x, y}, *offscreen.settings, offscreen.input);
        };
        QVERIFY(partAt(80, 160) == 1U && partAt(240, 160) == 1U && !partAt(160, 160));
        offscreen.set("orbit=180,0");
        QVERIFY(partAt(240, 160) == 0U);
        // A back that is not drawn is not hit.
        offscreen.settings->set(
            "model", loaded({.shapes = {{"back", {{uprightSquare(-0.2F), 0}}}, {"front", {{uprightSquare(0.2F)}}}},
                             .materials = {{.isDoubleSided = false}}}));
        QVERIFY(partAt(240, 160) == 1U);
    }

    void aModelThatGrowsOnDiskLeavesTheCameraWhereItWas()
    {
        Model model = squareOf({});
        OffscreenScene offscreen("mesh", "level=0 samples=0");
        offscreen.settings->set("model", loaded(model));
        const QImage before = offscreen.set("zoom=1.3 pan=0.2,0.1 pivot=0.1,0,0").picture();
        model.shapes.push_back({"out of sight", {{uprightSquare(), 0}}});
        for (glm::vec3& position : model.shapes[1].primitives[0].mesh.positions)
            position.y += 9;
        Diagnostics warnings;
        offscreen.settings->reloadModel(loaded(model), warnings);
        VERIFY_BELOW(differingPixels(before, offscreen.picture(), 2), 10);
    }
};

TESSERA_TEST(StagingTest)
#include "staging_test.moc"
