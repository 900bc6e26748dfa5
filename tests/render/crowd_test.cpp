#include "scene/model_file.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"
#include "support/random_mesh.h"

#include <tessera/lod_chain.h>

#include <glm/gtc/matrix_transform.hpp>

#include <QJsonArray>

#include <set>

using namespace tessera;
using namespace tessera::test;

namespace {

std::vector<ui::SkinnedItem> crowdIn(const ui::Frame& frame)
{
    std::vector<ui::SkinnedItem> items;
    for (const ui::Item& item : frame.views[0].items) {
        if (std::get<ui::SkinnedItem>(item).instancing)
            items.push_back(std::get<ui::SkinnedItem>(item));
    }
    return items;
}

ui::Frame withoutFloor(ui::Frame frame)
{
    std::erase_if(frame.views[0].items,
                  [](const ui::Item& item) { return std::get<ui::SkinnedItem>(item).lines.has_value(); });
    return frame;
}

/// How many pixels of the models in one picture have none within that distance in the other.
int pixelsBeyond(const QImage& from, const QImage& to, double reach)
{
    const QRgb background = qRgb(255, 0, 255);
    const int span = int(reach);
    return countPixels(from, [&](int x, int y) {
        bool isMet = from.pixel(x, y) == background;
        for (int dy = -span; dy <= span && !isMet; ++dy) {
            for (int dx = -span; dx <= span && !isMet; ++dx)
                isMet = std::hypot(dx, dy) <= reach &&
                        (!to.valid(x + dx, y + dy) || to.pixel(x + dx, y + dy) != background);
        }
        return !isMet;
    });
}

} // namespace

class CrowdTest : public QObject {
    Q_OBJECT

    [[nodiscard]] OffscreenScene crowdOf(const QString& flags, const glm::ivec2& size = {640, 360}) const
    {
        OffscreenScene offscreen("field", {}, size);
        offscreen.settings->set("model", m_chain);
        offscreen.set("layout=crowd samples=0 background=#ff00ff " + flags);
        return offscreen;
    }

    Sandbox m_sandbox;
    /// The built-in figure, from a file with its levels.
    ui::ModelRef m_chain;

private slots:
    void initTestCase()
    {
        OffscreenScene figure("mesh", "lod=true fast=true scheme=curved budget=400%,150%,60%,25%");
        static_cast<void>(
            figure.scene->prepareExport(*figure.settings, {}).write(m_sandbox.path("chain.glb").toStdString(), {}, {}));
        Diagnostics warnings;
        m_chain = ui::loadModel(m_sandbox.path("chain.glb").toStdString(), {}, {}, warnings);
        QCOMPARE(m_chain->levels, 4);
    }

    void outlinesMoveByNoMoreThanThePixelError()
    {
        OffscreenScene offscreen = crowdOf("count=60 pixel-error=2", {1280, 720});
        for (const double moment : {0.0, 2.3, 6.1}) {
            offscreen.input.clock = moment;
            const ui::Frame finest = withoutFloor(offscreen.set("adaptive=false").frame());
            const ui::Frame chosen = withoutFloor(offscreen.set("adaptive=true pixel-error=2").frame());
            VERIFY_BELOW(2 * chosen.statistics.triangles, finest.statistics.triangles);
            const QImage reference = offscreen.draw(finest);
            const QImage picture = offscreen.draw(chosen);
            // Each outline is rounded to the pixels, by up to half a diagonal.
            const double reach = 2 + std::sqrt(2.0);
            QCOMPARE(pixelsBeyond(reference, picture, reach) + pixelsBeyond(picture, reference, reach), 0);
            if (moment == 0)
                VERIFY_BELOW(0, pixelsBeyond(reference,
                                             offscreen.draw(withoutFloor(offscreen.set("pixel-error=40").frame())),
                                             reach));
        }
    }

    void eachTakesTheCoarsestLevelWithinTheErrorAndLevelsAreDrawnTogether()
    {
        OffscreenScene offscreen = crowdOf("count=300");
        const ui::Frame frame = withoutFloor(offscreen.frame());
        std::map<int, double> errorOf;
        for (const ui::SphereReport& one : frame.statistics.spheres) {
            VERIFY_AT_MOST(one.errorPixels, 1.0);
            errorOf[one.level] = std::max(errorOf[one.level], one.errorPixels / one.radiusPixels);
        }
        VERIFY_BELOW(2U, errorOf.size());
        for (const ui::SphereReport& one : frame.statistics.spheres) {
            if (errorOf.contains(one.level - 1) && one.level > 1)
                VERIFY_BELOW(1 / levelHysteresis, errorOf[one.level - 1] * one.radiusPixels);
        }
        offscreen.draw(frame);
        VERIFY_AT_MOST(std::size_t(offscreen.drawCalls), 4 * m_chain->parts.size());
        QCOMPARE(offscreen.set("adaptive=false").frame().statistics.perLevel.size(), 4U);
        offscreen.settings->perform(ui::Command::Coarser);
        QCOMPARE(offscreen.frame().statistics.perLevel.size(), 3U);
    }

    void anInstanceIsDrawnAsTheModelAloneWouldBe()
    {
        OffscreenScene offscreen = crowdOf("count=5 adaptive=false");
        offscreen.input.clock = 0.7;
        ui::Frame frame = withoutFloor(offscreen.frame());
        const QImage together = offscreen.draw(frame);
        std::set<float> poses;
        std::vector<ui::Item> apart;
        for (const ui::SkinnedItem& item : crowdIn(frame)) {
            for (const ui::ModelInstance& instance : *item.instancing->instances) {
                ui::SkinnedItem one = item;
                one.instancing.reset();
                one.deformation = {item.instancing->poses, &item.instancing->poses->at(std::size_t(instance.pose))};
                one.model = glm::rotate(glm::translate(glm::dmat4(1), glm::dvec3(instance.centre)),
                                        double(std::atan2(instance.heading.y, instance.heading.x)), {0, 1, 0});
                apart.emplace_back(one);
                poses.insert(instance.pose);
            }
        }
        QCOMPARE(poses.size(), 5U);
        frame.views[0].items = apart;
        VERIFY_BELOW(differingPixels(together, offscreen.draw(frame), 8), 20);
        VERIFY_BELOW(2000,
                     countPixels(together, [&](int x, int y) { return together.pixel(x, y) != qRgb(255, 0, 255); }));
    }

    void aLevelFadesInOverManySteps()
    {
        OffscreenScene offscreen = crowdOf("count=1 color-by=level pixel-error=1000");
        const double threshold = offscreen.frame().statistics.spheres[0].errorPixels;
        const auto pictureAt = [&](double share) {
            return offscreen.set(QString("pixel-error=%1").arg(threshold * share)).picture();
        };
        const int whole = differingPixels(pictureAt(1.12), pictureAt(0.98), 40);
        VERIFY_BELOW(500, whole);
        for (int step = 0; step < 14; ++step)
            VERIFY_BELOW(differingPixels(pictureAt(1.12 - 0.01 * step), pictureAt(1.11 - 0.01 * step), 40),
                         whole / 6.0);
    }

    void aModelWithoutLevelsGetsSomeAndAnImageStaysTheTexture()
    {
        writeModel({.shapes = {{"stone", {{lumpyBall(3, 2)}}}}}, m_sandbox.path("stone.obj").toStdString());
        const QJsonObject report = m_sandbox.run("render field stone.obj --size 160x90 -o a.png --json").json();
        QCOMPARE(report["spheres"].toArray().size(), 200);
        VERIFY_BELOW(report["triangles"].toInt(), 200 * int(lumpyBall(3, 2).triangles.size()) / 2.0);
        QCOMPARE(m_sandbox.run("render field a.png --size 160x90 -o b.png --json").json()["spheres"].toArray().size(),
                 20);
    }

    void aClipThatFliesApartDoesNotHideTheCrowd()
    {
        OffscreenScene offscreen("field", {}, {320, 180});
        Diagnostics warnings;
        offscreen.settings->set("model", ui::loadModel(dataFile("stage-set.gltf").toStdString(), {}, {}, warnings));
        const QImage picture = offscreen.draw(withoutFloor(offscreen.set("count=20 background=#ff00ff").frame()));
        VERIFY_BELOW(50, countPixels(picture, [&](int x, int y) { return picture.pixel(x, y) != qRgb(255, 0, 255); }));
    }

    void theSavingIsSaidInThePicture()
    {
        OffscreenScene spheres("field", "layout=grid", {1280, 720});
        const ui::Frame frame = spheres.frame();
        VERIFY_CONTAINS(QString::fromStdString(frame.annotations.captions.at(0).title),
                        ",000 triangles in place of 2.6 million");
        VERIFY_BELOW(3, std::ranges::count_if(frame.statistics.perLevel, [](auto count) { return count > 0; }));
    }

    void theMeshSceneShowsAChainSideBySideOrByDistance()
    {
        OffscreenScene offscreen("mesh", {}, {800, 400});
        offscreen.settings->set("model", m_chain);
        QCOMPARE(offscreen.set("lod-view=side-by-side").frame().views.size(), 4U);
        const LodChain chain = splitLevels(m_chain->model);
        std::set<std::size_t> seen;
        offscreen.set("lod-view=by-distance");
        for (int step = 0; step < 14; ++step) {
            const ui::Frame frame = offscreen.set(QString("zoom=%1").arg(std::pow(0.7, step - 2))).frame();
            const QString title = QString::fromStdString(frame.annotations.captions.at(0).title);
            const auto level = std::size_t(title.mid(3, 1).toInt());
            const double pixels = title.section(' ', 1, 1).toDouble();
            QCOMPARE(frame.statistics.triangles, summarize(chain.levels[level].model).triangles);
            VERIFY_AT_MOST(pixels - 0.5, chain.measures[level].screenHeight);
            QVERIFY(level == 3 || pixels + 0.5 > chain.measures[level + 1].screenHeight);
            seen.insert(level);
        }
        QCOMPARE(seen.size(), 4U);
    }
};

TESSERA_TEST(CrowdTest)
#include "crowd_test.moc"
