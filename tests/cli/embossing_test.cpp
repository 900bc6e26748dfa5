#include "support/check.h"
#include "support/command_line.h"
#include "support/relief_kit.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>

#include <QImage>
#include <assimp/Importer.hpp>
#include <assimp/scene.h>

using namespace tessera;
using namespace tessera::test;

namespace {

struct Extent {
    glm::vec3 low{HUGE_VALF};
    glm::vec3 high{-HUGE_VALF};
};

template <class Counts>
Extent extentOf(const std::vector<glm::vec3>& points, const Counts& counts)
{
    Extent extent;
    for (const glm::vec3& point : points) {
        if (counts(point))
            extent = {glm::min(extent.low, point), glm::max(extent.high, point)};
    }
    return extent;
}

Extent extentOf(const std::vector<glm::vec3>& points)
{
    return extentOf(points, [](const glm::vec3&) { return true; });
}

} // namespace

class EmbossingTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;
    Outcome m_last;

    /// The result's vertices in the file's own numbers, as Assimp reads them. None if the command fails.
    std::vector<glm::vec3> embossed(const QString& arguments)
    {
        m_last = m_sandbox.run("subdivide " + arguments + " --force -o out.stl");
        Assimp::Importer importer;
        const aiScene* scene = importer.ReadFile(m_sandbox.path("out.stl").toStdString(), 0);
        std::vector<glm::vec3> points;
        for (unsigned index = 0; m_last.status == 0 && index < scene->mMeshes[0]->mNumVertices; ++index) {
            const aiVector3D& vertex = scene->mMeshes[0]->mVertices[index];
            points.emplace_back(vertex.x, vertex.y, vertex.z);
        }
        return points;
    }

    [[nodiscard]] bool isClean() const
    {
        const QJsonObject info = m_sandbox.run("info out.stl --json").json();
        return info["crossings"] == 0 && info["closed"] == true && info["nonmanifold_edges"] == 0;
    }

    void writeBoxes(const QString& name, std::initializer_list<std::pair<glm::vec3, glm::vec3>> boxes) const
    {
        Model model;
        for (const auto& [corner, size] : boxes) {
            Mesh box = plainBox(size);
            for (glm::vec3& position : box.positions)
                position += corner;
            model.shapes.push_back({.primitives = {{box}}});
        }
        writeModel(model, m_sandbox.path(name).toStdString(), {.up = UpAxis::Y});
    }

private slots:
    void initTestCase()
    {
        m_sandbox.copyIn("printing");
        writeBoxes("cube.stl", {{glm::vec3(0), glm::vec3(20)}});
        QImage image(64, 32, QImage::Format_RGB32);
        image.fill(Qt::white);
        QVERIFY(image.save(m_sandbox.path("white.png")));
        // The middle half of the right half.
        for (int pixel = 0; pixel < 64 * 32; ++pixel) {
            const QPoint at(pixel % 64, pixel / 64);
            image.setPixelColor(at, QRect(40, 8, 16, 16).contains(at) ? Qt::white : Qt::black);
        }
        QVERIFY(image.save(m_sandbox.path("mark.png")));
    }

    void aBoreKeepsItsSize()
    {
        const auto inBore = [](const glm::vec3& point) { return glm::length(glm::vec2(point)) < 5; };
        const QString knurl = "bushing.stl --displace-pattern knurl --displace-mapping cylindrical --keep-base";
        const std::vector<glm::vec3> points = embossed(knurl);
        QVERIFY(isClean());
        VERIFY_BELOW(10.3F, extentOf(points).high.x);
        QCOMPARE(extentOf(points).low.z, 0.0F);
        const auto narrowest = [](const std::vector<glm::vec3>& all) {
            float least = HUGE_VALF;
            for (const glm::vec3& point : all)
                least = std::min(least, glm::length(glm::vec2(point)));
            return least;
        };
        QVERIFY(std::ranges::any_of(points, inBore));
        VERIFY_NEAR(narrowest(points), 4.0F, 0.01F);
        VERIFY_BELOW(narrowest(embossed(knurl + " --faces all --max-error 0.1")), 3.8F);
    }

    void aChamferDoesNotCrossItself()
    {
        const std::vector<glm::vec3> points =
            embossed("chamfered-puck.stl --displace-pattern knurl --displace-mapping cylindrical --keep-base "
                     "--displace-tile 30 --displace-height 0.6");
        VERIFY_BELOW(10.5F, extentOf(points).high.x);
        QVERIFY(isClean());
    }

    void groupsOfAnObjHaveNames()
    {
        const Extent extent =
            extentOf(embossed("bushing-groups.obj --input-up z --only skin --displace-pattern knurl --max-error 0.1"));
        VERIFY_BELOW(10.2F, extent.high.x);
        VERIFY_NEAR(extent.high.z, 15.0F, 1e-4F);
    }

    void onlyTheSelectedFacesMove_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("raised");
        QTest::newRow("all") << ""
                             << "xyzXYZ";
        QTest::newRow("pick") << "--pick 10,10,25 --pick 10,-1,10"
                              << "yZ";
        QTest::newRow("skip") << "--skip 20,10,10"
                              << "xyzYZ";
        QTest::newRow("facing") << "--facing 1,1,0,50"
                                << "XY";
        QTest::newRow("inverted") << "--facing 1,1,0,50 --invert-selection"
                                  << "xyzZ";
        QTest::newRow("painted") << "--brush 0,10,10,4"
                                 << "x";
        QTest::newRow("erased") << "--pick 0,10,10 --pick 10,20,10 --brush 0,10,10,-15"
                                << "Y";
    }

    void onlyTheSelectedFacesMove()
    {
        QFETCH(QString, flags);
        QFETCH(QString, raised);
        const Extent extent = extentOf(embossed("cube.stl --displace white.png --displace-height 1 " + flags));
        for (int axis = 0; axis < 3; ++axis) {
            VERIFY_NEAR(extent.low[axis], raised.contains("xyz"[axis]) ? -1.0F : 0.0F, 0.06F);
            VERIFY_NEAR(extent.high[axis], raised.contains("XYZ"[axis]) ? 21.0F : 20.0F, 0.06F);
        }
        QVERIFY(isClean());
    }

    void aSelectionLimitsSubdividingAndSimplifying()
    {
        const auto countBelow = [](const std::vector<glm::vec3>& points) {
            return std::ranges::count_if(points, [](const glm::vec3& point) { return point.z == 0; });
        };
        const auto coarse = countBelow(embossed("cube.stl --level 0"));
        const std::vector<glm::vec3> top = embossed("cube.stl --level 3 --pick 10,10,20");
        QVERIFY(isClean());
        VERIFY_BELOW(3 * 100U, top.size());
        VERIFY_BELOW(countBelow(top), 8 * coarse);

        const auto fine = countBelow(embossed("cube.stl --level 3"));
        QCOMPARE(m_sandbox.run("simplify out.stl --pick 10,10,20 --max-error 0.01 -o light.stl").status, 0);
        const std::vector<glm::vec3> light = embossed("light.stl --level 0");
        QCOMPARE(countBelow(light), fine);
        VERIFY_BELOW(light.size(), 3 * 700U);
    }

    void eachStampHasItsOwnPlaceSizeAndAngle()
    {
        const std::vector<glm::vec3> points =
            embossed("cube.stl --displace-height 1 --stamp mark.png --stamp-at 10,10,20 --stamp-size 16 "
                     "--stamp mark.png --stamp-at 10,0,10 --stamp-size 40% --stamp-angle 0 --stamp-angle 90");
        QVERIFY(isClean());
        const Extent top = extentOf(points, [](const glm::vec3& point) { return point.z > 20.5F; });
        VERIFY_NEAR(top.low, glm::vec3(12, 8, 20.9), 0.6F);
        VERIFY_NEAR(top.high, glm::vec3(16, 12, 21), 0.5F);
        const Extent front = extentOf(points, [](const glm::vec3& point) { return point.y < -0.5F; });
        VERIFY_NEAR(front.low, glm::vec3(9, -1, 11), 0.5F);
        VERIFY_NEAR(front.high, glm::vec3(11, -0.9, 13), 0.6F);
    }

    void aStampIsNotStretchedRoundACylinder()
    {
        const std::vector<glm::vec3> points =
            embossed("bushing.stl --displace-height 0.5 --stamp mark.png --stamp-at 0,-10,7.5 --stamp-size 32");
        // The mark is from 4 to 12 mm along the surface, whose radius is 10.
        std::vector<glm::vec3> unrolled;
        for (const glm::vec3& point : points) {
            if (glm::length(glm::vec2(point)) > 10.25F)
                unrolled.emplace_back(10 * std::atan2(point.x, -point.y), point.z, 0);
        }
        VERIFY_NEAR(extentOf(unrolled).low, glm::vec3(4, 3.5, 0), 0.4F);
        VERIFY_NEAR(extentOf(unrolled).high, glm::vec3(12, 11.5, 0), 0.4F);
    }

    void textIsAStamp()
    {
        const auto isRaised = [](const glm::vec3& point) { return point.z > 20.2F; };
        const Extent letter = extentOf(embossed("cube.stl --stamp text:I --stamp-size 4"), isRaised);
        VERIFY_NEAR((letter.low + letter.high) / 2.0F, glm::vec3(10, 10, 20.3), 0.5F);
        VERIFY_BELOW(2 * (letter.high.x - letter.low.x), letter.high.y - letter.low.y);
    }

    void aStampWithoutAPlaceAvoidsAHole()
    {
        VERIFY_BELOW(15.3F, extentOf(embossed("bushing.stl --stamp text:H")).high.z);
    }

    void aCountersinkKeepsItsShape()
    {
        Mesh block = plainCylinder(48, 10);
        for (glm::vec3& position : block.positions)
            position *= glm::vec3(8, 1, 8);
        block.positions[1].y = 4;
        writeModel(modelOf(block), m_sandbox.path("sunk.stl").toStdString());
        const std::vector<glm::vec3> points = embossed("sunk.stl --displace white.png --displace-height 0.5");
        VERIFY_BELOW(8.4F, extentOf(points).high.x);
        for (const glm::vec3& point : points) {
            if (const float radius = glm::length(glm::vec2(point)); radius < 7.9F && point.z > 2)
                VERIFY_NEAR(point.z - extentOf(points).low.z - 0.5F, 4 + 0.75F * radius, 0.06F);
        }
    }

    void aRoundRimDoesNotFoldOverTheBase()
    {
        // Its wall leans out from the base by less than a hard edge.
        Mesh dish = plainCylinder(48, 1);
        for (glm::vec3& position : dish.positions)
            position *= glm::vec3(position.y > 0 ? 10 : 5, 2, position.y > 0 ? 10 : 5);
        writeModel(modelOf(dish), m_sandbox.path("dish.stl").toStdString());
        const std::vector<glm::vec3> points = embossed("dish.stl --displace white.png --displace-height 1 --keep-base");
        VERIFY_BELOW(2.9F, extentOf(points).high.z);
        VERIFY_NEAR(extentOf(points, [](const glm::vec3& point) { return point.z == 0; }).high.x, 5.0F, 1e-3F);
    }

    void aReliefIsLoweredWhereItWouldNotFit()
    {
        writeBoxes("gap.stl", {{glm::vec3(0), glm::vec3(20)}, {{21, 0, 0}, glm::vec3(20)}});
        const std::vector<glm::vec3> apart = embossed("gap.stl --displace white.png --displace-height 1 --faces all");
        VERIFY_CONTAINS(m_last.err, "lowered");
        QVERIFY(isClean());
        VERIFY_NEAR(extentOf(apart).high.x, 42.0F, 0.06F);

        writeBoxes("wall.stl", {{glm::vec3(0), {20, 20, 1}}});
        const std::vector<glm::vec3> thin = embossed("wall.stl --displace white.png --displace-height -1");
        VERIFY_CONTAINS(m_last.err, "lowered");
        QVERIFY(isClean());
        QVERIFY(std::ranges::none_of(thin, [](const glm::vec3& point) { return std::abs(point.z - 0.5F) < 0.05F; }));
    }

    void detailFollowsTheNozzleUnlessTheReliefIsShallow()
    {
        const auto errorFor = [&](const QString& flags) {
            const std::size_t corners =
                embossed("cube.stl --pick 10,10,20 --displace-pattern waves --json " + flags).size();
            return std::pair(m_last.json()["max_error"].toDouble(), corners);
        };
        const auto [fine, many] = errorFor("--displace-height 1");
        const auto [coarse, few] = errorFor("--displace-height 1 --nozzle 0.8");
        VERIFY_AT_MOST(fine, 0.05);
        VERIFY_BELOW(0.05, coarse);
        VERIFY_BELOW(few, many);
        VERIFY_AT_MOST(errorFor("--displace-height 0.08").first, 0.01);
    }

    void mistakesNameTheirFlags()
    {
        for (const auto& [flags, message] : {std::pair("--pick 1,2", "--pick must be X,Y,Z"),
                                             {"--facing 0,0,1,200", "from 0 to 180"},
                                             {"--facing 0,0,0,20", "must have a length"},
                                             {"--stamp mark.png --stamp-size 0", "--stamp-size must be"},
                                             {"--stamp mark.png --stamp-angle 1 --stamp-angle 2", "once for each"},
                                             {"--stamp none.png", "none.png"}}) {
            QVERIFY(embossed(QString("cube.stl ") + flags).empty());
            VERIFY_CONTAINS(m_last.err, message);
        }
    }

    void whatHasNoEffectIsSaid()
    {
        for (const auto& [flags, message] :
             {std::pair("--stamp-size 3", "needs --stamp"),
              {"--stamp mark.png --pick 0,0,0", "--pick has no effect"},
              {"--stamp mark.png --level 0 --nozzle 1", "--nozzle has no effect"},
              {"--stamp mark.png --stamp-at 10,10,0 --keep-base", "Stamp 1 has found no face"}}) {
            QVERIFY(!embossed(QString("cube.stl ") + flags).empty());
            VERIFY_CONTAINS(m_last.err, message);
        }
    }

    void aSceneOfAnEarlierReleaseKeepsItsRelief()
    {
        writeBoxes("large.stl", {{glm::vec3(0), glm::vec3(100)}});
        m_sandbox.write("old.tessera", R"({"version": 2, "scene": "mesh", "settings":
            {"model": "large.stl", "displace": "white.png", "displace-height": null}})");
        // Mitred corners, and 2% of the size.
        const std::vector<glm::vec3> points = embossed("old.tessera");
        QVERIFY(std::ranges::any_of(
            points, [](const glm::vec3& point) { return glm::distance(point, glm::vec3(102)) < 1e-3F; }));
    }

    void theManualsLampGivesNoWarning()
    {
        const Outcome lamp = m_sandbox.run("planet --preset moon --texture mark.png --diameter 150 --lithophane 0.8,3 "
                                           "--opening 60 --resolution 16 -o lamp.3mf");
        QCOMPARE(lamp.status, 0);
        QCOMPARE(lamp.err, "");
    }
};

TESSERA_TEST(EmbossingTest)
#include "embossing_test.moc"
