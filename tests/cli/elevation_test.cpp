#include "base/globe.h"
#include "images/images.h"
#include "support/check.h"
#include "support/command_line.h"

#include <tessera/planet_files.h>
#include <tessera/planet_stream.h>

#include <QJsonArray>
#include <QJsonDocument>

using namespace tessera;
using namespace tessera::test;

namespace {

double metresAt(const PlanetOptions& options, const glm::dvec2& place)
{
    return PlanetSurface(options).radiusAt(directionOf(place)) - options.radius;
}

PlanetOptions moonWith(const ElevationMap& map)
{
    PlanetOptions options = planetOptions(PlanetPreset::Moon);
    options.elevation = map;
    return options;
}

/// Of a longitude and a latitude. It is the same at any longitude at the poles.
double worldHeight(double longitude, double latitude)
{
    return 2000 * std::sin(glm::radians(latitude)) +
           3000 * std::sin(glm::radians(longitude)) * std::cos(glm::radians(latitude));
}

Image<std::uint16_t> imageOf(const glm::ivec2& size, const std::function<int(int, int)>& valueAt)
{
    return generateImage<std::uint16_t>(size, [&](const glm::ivec2& at) { return valueAt(at.x, at.y); });
}

} // namespace

/// GDAL's own programs make the files.
class ElevationTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    /// An ESRI grid, whose no-data value is −9999.
    void writeGrid(const QString& name, const glm::ivec2& size, const glm::dvec2& southWest, double cell,
                   const std::function<double(double, double)>& valueAt)
    {
        QString text = QString("ncols %1\nnrows %2\nxllcorner %3\nyllcorner %4\ncellsize %5\nNODATA_value -9999\n")
                           .arg(size.x)
                           .arg(size.y)
                           .arg(southWest.x)
                           .arg(southWest.y)
                           .arg(cell);
        for (int y = size.y - 1; y >= 0; --y) {
            for (int x = 0; x < size.x; ++x)
                text +=
                    QString::number(valueAt(southWest.x + (x + 0.5) * cell, southWest.y + (y + 0.5) * cell), 'f', 2) +
                    ' ';
            text += '\n';
        }
        m_sandbox.write(name, text.toUtf8());
    }

    QString gdal(const QString& command)
    {
        const Outcome outcome =
            m_sandbox.runProgram(command.section(' ', 0, 0), command.split(' ').mid(1), {"GDAL_PAM_ENABLED=NO"});
        if (outcome.status != 0)
            qFatal("%s", qPrintable(command + ": " + outcome.err));
        return outcome.out;
    }

    ElevationResult read(const QString& name, std::size_t maxPixels = 1 << 20)
    {
        return readElevation(m_sandbox.path(name).toStdString(), {}, maxPixels).value();
    }

private slots:
    void initTestCase()
    {
        writeGrid("world.asc", {72, 36}, {-180, -90}, 5, worldHeight);
        writeGrid("alp.asc", {50, 50}, {7, 46}, 0.02, [](double x, double y) {
            const bool isVoid = glm::distance(glm::dvec2(x, y), {7.21, 46.21}) < 0.06;
            return isVoid ? -9999 : 500 + 2500 * std::exp(-40 * (std::pow(x - 7.5, 2) + std::pow(y - 46.5, 2)));
        });
        gdal("gdal_translate -ot Int16 -a_srs EPSG:4326 alp.asc alp.tif");
        m_sandbox.copyIn("defaults");
    }

    void heightsComeOutInMetres_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<glm::dvec2>("range");
        for (const auto& [arguments, range] :
             {std::pair("feet-dem.tif --region 39.7366,-104.9823,2500", glm::dvec2(304.8, 914.4)),
              {"feet-plain.tif --height-unit ft", {1524, 1828.8}},
              {"feet-plain.tif --height-unit m", {5000, 6000}},
              {"feet-plain.tif --height-range 10,20", {10, 20}},
              {"hole-utm.tif --region 46.5005,7.703,600", {1000, 1000}},
              {"lolafloat.lbl", {-7985, 7985}}})
            QTest::newRow(arguments) << arguments << range;
    }

    void heightsComeOutInMetres()
    {
        QFETCH(const QString, arguments);
        QFETCH(const glm::dvec2, range);
        const Outcome outcome =
            m_sandbox.run("planet --roughness 0 --map height --size 257x257 --json --heightmap " + arguments);
        const QJsonArray found = outcome.json()["height_range"].toArray();
        VERIFY_NEAR(glm::dvec2(found[0].toDouble(), found[1].toDouble()), range, 0.01 + 0.03 * (range.y - range.x));
    }

    void aUnitInDoubtIsAskedForButAnEarlierSceneKeepsItsMetres()
    {
        const Outcome refused = m_sandbox.run("planet --heightmap feet-plain.tif -o x.png");
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.err, "--height-unit");
        const QString scene =
            R"({"version": %1, "scene": "planet", "settings": {"preset": "moon", "heightmap": "feet-plain.tif"%2}})";
        m_sandbox.write("old.tessera", scene.arg("2", "").toUtf8());
        m_sandbox.write("new.tessera", scene.arg("3", R"(, "height-unit": "m")").toUtf8());
        for (const QString name : {"old", "new"})
            QCOMPARE(m_sandbox.run(QString("render %1.tessera --size 32x32 --pixel-error 20 -o %1.png").arg(name)).err,
                     "");
        QCOMPARE(m_sandbox.read("old.png"), m_sandbox.read("new.png"));
    }

    void theRadiusIsTheFilesUnlessOneIsGiven()
    {
        for (const auto& [flags, radius] :
             {std::pair("", 1737400.0), {"--preset terran", 1737400.0}, {"--radius 1e6", 1e6}}) {
            const QJsonObject report =
                m_sandbox.run(QString("planet --heightmap lolafloat.lbl --map height --size 8x4 --json ") + flags)
                    .json();
            VERIFY_NEAR(report["spacing"].toDouble(), glm::radians(45.0) * radius, 1.0);
        }
    }

    void undeclaredHolesAreNotAveragedIn()
    {
        gdal("gdal_translate -a_nodata none alp.tif undeclared.tif");
        gdal("gdal_translate -ot Float32 undeclared.tif undeclared.nc");
        for (const char* name : {"undeclared.tif", "undeclared.nc"}) {
            const ElevationMap map = read(name, 300).map;
            QCOMPARE(map.metres.size, glm::ivec2(17, 17));
            VERIFY_AT_MOST(499.9, *std::min_element(map.metres.pixels.get(), map.metres.pixels.get() + 17 * 17));
        }
    }

    void aRegionalFileExportsItsOwnExtent()
    {
        const Outcome own = m_sandbox.run("planet --heightmap alp.tif -o own.r16 --json");
        QCOMPARE(own.err, "");
        const double degree = glm::radians(6'371'009.0);
        const double columns = double(m_sandbox.read("own.r16").size()) / 2 / 1025;
        VERIFY_NEAR(own.json()["spacing_south"].toDouble() * 1024, degree, 0.01 * degree);
        VERIFY_NEAR(own.json()["spacing"].toDouble() * (columns - 1), degree * std::cos(glm::radians(47.0)),
                    0.002 * degree);
        VERIFY_NEAR(own.json()["spacing"].toDouble() / own.json()["spacing_south"].toDouble(), 1.0, 0.002);

        const QString print = "planet --heightmap alp.tif --resolution 8 --json -o x.stl ";
        VERIFY_NEAR(m_sandbox.run(print).json()["size"][0].toDouble(), 68.3, 0.3);
        QCOMPARE(m_sandbox.run(print + "--region 46.5,7.5,40000x10000").json()["size"][1], 25);
        QCOMPARE(m_sandbox.run(print + "--globe").json()["triangles"], 12 * 8 * 8);
    }

    void aPrintKeepsLandBelowSeaLevelAndItsBudget()
    {
        writeGrid("valley.asc", {50, 50}, {35, 31}, 0.002,
                  [](double x, double y) { return 300 - 7000 * (x - 35) + 30 * std::sin(300 * y); });
        const QString print =
            "planet --heightmap valley.asc --region 31.05,35.05,8000 --diameter 80 --json -o valley.stl ";
        VERIFY_NEAR(m_sandbox.run(print).json()["size"][2].toDouble(), 3 + (588 + 60) / 100.0, 0.1);
        VERIFY_NEAR(m_sandbox.run(print + "--level-sea").json()["size"][2].toDouble(), 3 + (244 + 30) / 100.0, 0.1);
        for (const QString tiles : {"1x1", "3x2"}) {
            const QJsonObject report = m_sandbox.run(print + "--budget 2000 --tiles " + tiles).json();
            qsizetype written = 0;
            for (const auto& file : report["files"].toArray())
                written += (m_sandbox.read(file.toString()).size() - 84) / 50;
            QCOMPARE(report["triangles"].toInt(), written);
            QVERIFY2(written > 1980 && written <= 2000, qPrintable(QString::number(written)));
        }
    }

    void everyWayToStoreTheWorldGivesTheSameMetres()
    {
        writeGrid("eastward.asc", {72, 36}, {0, -90}, 5, worldHeight);
        writeGrid("points.asc", {73, 37}, {-182.5, -92.5}, 5, worldHeight);
        gdal("gdal_translate -ot Int16 -co PROFILE=BASELINE world.asc signed.tif");
        gdal("gdal_translate -ot UInt16 -a_nodata none -scale -10000 10000 0 40000 -a_scale 0.5 -a_offset -10000 "
             "world.asc halves.tif");
        gdal("gdal_translate -ot Int16 -scale 0 1 0 2 -a_scale 0.5 -a_offset 1737400 world.asc radii.tif");
        gdal("gdal_translate -of netCDF eastward.asc eastward.nc");
        writeGrid("flipped.asc", {72, 36}, {-180, -90}, 5, [](double x, double y) { return worldHeight(x, -y); });
        gdal("gdal_translate -a_ullr -180 -90 180 90 flipped.asc south-up.tif");
        for (const char* name :
             {"world.asc", "points.asc", "signed.tif", "halves.tif", "radii.tif", "eastward.nc", "south-up.tif"}) {
            const ElevationResult result = read(name);
            QVERIFY2(result.warnings.empty() && !result.map.isRegional(), name);
            for (const glm::dvec2 place : {glm::dvec2(0, 0), {33, 179}, {-50, -179.5}, {10, -91}, {-21, 77}})
                QVERIFY2(std::abs(metresAt(moonWith(result.map), place) - worldHeight(place.y, place.x)) < 2, name);
            VERIFY_NEAR(metresAt(moonWith(result.map), {90, 0}), 2000.0, 5);
        }
    }

    void aRegionSitsInItsPlaceAndAgreesWithGdal()
    {
        const PlanetOptions options = moonWith(read("alp.tif").map);
        for (const glm::dvec2 place : {glm::dvec2(46.51, 7.51), {46.41, 7.63}, {46.99, 7.01}}) {
            const QString answer =
                gdal(QString("gdallocationinfo -valonly -wgs84 alp.tif %1 %2").arg(place.y).arg(place.x));
            VERIFY_NEAR(metresAt(options, place), answer.toDouble(), 0.5);
        }
        VERIFY_NEAR(metresAt(options, {46.21, 7.21}), 505.0, 15);
        QCOMPARE(metresAt(options, {-20, 100}), metresAt(planetOptions(PlanetPreset::Moon), {-20, 100}));

        const PlanetSurface surface(options);
        for (int step = 0; step < 1000; ++step) {
            const auto radiusAt = [&](int at) { return surface.radiusAt(directionOf({46.95 + at * 0.0005, 7.5})); };
            VERIFY_NEAR(radiusAt(step), radiusAt(step + 1), 25); // in 15 m
        }
        VERIFY_NEAR(surface.findScenicSpot().place, glm::dvec2(46.5, 7.5), 0.5);
    }

    void aProjectedFileIsWarpedToItsPlace()
    {
        gdal("gdalwarp -t_srs EPSG:32632 -tr 500 500 -r cubic alp.tif utm.tif");
        VERIFY_NEAR(metresAt(moonWith(read("utm.tif").map), {46.5, 7.6}), 500 + 2500 * std::exp(-0.4), 15);
        gdal("gdal_translate -a_ullr 400000 5200000 410000 5190000 alp.asc nowhere.tif");
        VERIFY_CONTAINS(thrown<FileError>([&] { return read("nowhere.tif"); }), "which projection");
    }

    void aProjectedFileMayCrossTheDateLineOrHoldAPole()
    {
        gdal("gdal_translate -a_srs EPSG:32760 -a_ullr 800000 8220000 840000 8180000 alp.tif dateline.tif");
        gdal("gdal_translate -a_srs EPSG:3031 -a_ullr -20000 25000 20000 -15000 alp.tif pole.tif");
        for (const auto& [name, place] :
             {std::pair("dateline.tif", glm::dvec2(-16.26, -179.96)), {"pole.tif", {-89.93, 40}}}) {
            const QString answer =
                gdal(QString("gdallocationinfo -valonly -wgs84 %1 %2 %3").arg(name).arg(place.y).arg(place.x));
            VERIFY_BELOW(1000, answer.toDouble());
            VERIFY_NEAR(metresAt({.elevation = read(name).map}, place), answer.toDouble(),
                        200); // the pixel's own slope
        }
    }

    void holesAreFoundHoweverTheyAreMarked()
    {
        gdal("gdal_translate -a_nodata none alp.tif undeclared.gtiff -of GTiff");
        gdal("gdalwarp -ot UInt16 -dstalpha -dstnodata none alp.tif masked.tif");
        for (const char* name : {"undeclared.gtiff", "masked.tif"})
            VERIFY_NEAR(metresAt({.elevation = read(name).map}, {46.21, 7.21}), 505.0, 15);
    }

    void rangeAndExaggerationScaleTheHeights()
    {
        PlanetOptions options = moonWith(read("world.asc").map);
        options.exaggeration = 20;
        VERIFY_NEAR(metresAt(options, {30, 0}), 20'000.0, 20);
        options.exaggeration = 1000;
        VERIFY_CONTAINS(thrown<OptionError>([&] { return PlanetSurface(options); }), "exaggerate less");

        const PlanetOptions image{.seaLevel = -1,
                                  .heightMap = imageOf({64, 32}, [](int x, int) { return x < 32 ? 1000 : 3000; }),
                                  .heightRange = {-20'000, 500}};
        VERIFY_NEAR(metresAt(image, {0, -90}), -20'000.0, 0.5);
        VERIFY_NEAR(metresAt(image, {0, 90}), 500.0, 0.5);
    }

    void aLargeMapIsReducedWithANotice()
    {
        const ElevationResult result = read("world.asc", 36 * 18);
        QCOMPARE(result.map.metres.size.x, 36);
        VERIFY_CONTAINS(result.warnings.at(0).text().c_str(), "reduced from 72x36 to 36x18");
        VERIFY_NEAR(metresAt(moonWith(result.map), {10, -91}), worldHeight(-91, 10), 15);
    }

    void aFlatOrMissingSeaIsDeepWater()
    {
        writeGrid("coast.asc", {40, 40}, {0, 0}, 0.01,
                  [](double x, double) { return x < 0.2 ? -9999 : 1000 * (x - 0.2); });
        const PlanetOptions missing{.elevation = read("coast.asc").map};
        const PlanetOptions black{.seaLevel = -0.99,
                                  .heightMap = imageOf({64, 32}, [](int x, int) { return x < 40 ? 0 : 9000; })};
        for (const PlanetOptions& options : {missing, black}) {
            const QString path = m_sandbox.path("sea.png");
            exportPlanetMap(options, {PlanetRegion{0.2, 0.08, 5000}, PlanetMapOptions::Kind::Color, {16, 16}},
                            path.toStdString());
            const RgbaImage picture = decodeTexture(m_sandbox.read("sea.png").toStdString());
            QCOMPARE(picture.size, glm::ivec2(16));
            for (int byte = 0; byte < 3 * 256; ++byte)
                VERIFY_NEAR(float(picture.pixels[byte / 3][byte % 3]) / 255,
                            PlanetSurface(options).waterColor(1)[byte % 3], 0.03);
        }
    }

    void aPoleHasNoStreaks()
    {
        const PlanetOptions options{.seaLevel = -1,
                                    .heightMap = imageOf({256, 128}, [](int x, int) { return x % 2 * 1000; }),
                                    .heightRange = {0, 1000}};
        const auto swingAt = [&](double latitude) {
            return std::abs(metresAt(options, {latitude, 180.0 / 256}) - metresAt(options, {latitude, 540.0 / 256}));
        };
        VERIFY_BELOW(990, swingAt(60));
        VERIFY_BELOW(swingAt(88), 60);
    }

    void mapsThatCannotBeMeantAreNamed()
    {
        const auto warningsOf = [](const PlanetOptions& options) {
            const PlanetSurface surface(options);
            return QString::fromStdString(std::accumulate(surface.warnings().begin(), surface.warnings().end(),
                                                          std::string(), std::plus<std::string>()));
        };
        const auto high = [](int, int) { return 50'000; };
        QCOMPARE(warningsOf({.heightMap = imageOf({64, 32}, high)}), "");
        VERIFY_CONTAINS(warningsOf({.heightMap = imageOf({64, 64}, high)}), "not 2:1");
        VERIFY_CONTAINS(warningsOf({.heightMap = imageOf({64, 32}, [](int x, int) { return x < 48 ? 100 : 50'000; })}),
                        "covers 75%");
        VERIFY_CONTAINS(warningsOf({.colorMap = {{2, 1}, std::make_shared<glm::u8vec4[]>(2)}}), "procedural land");
    }

    void aPictureOfARegionIsNotStretchedOverTheGlobe()
    {
        const auto drape = [&](const QString& corners) {
            gdal("gdal_translate -q -ot Byte -scale -b 1 -b 1 -b 1 -co PHOTOMETRIC=RGB -a_ullr " + corners +
                 " alp.tif photo.tif");
            return m_sandbox.run("planet --relief 0 --texture photo.tif --resolution 2");
        };
        QCOMPARE(drape("-180 90 180 -90").status, 0);
        VERIFY_CONTAINS(drape("7 47 8 46").err, "from longitude 7 to 8 and latitude 46 to 47");
        QCOMPARE(drape("0 90 360 -90").status, 1);
    }

    void theCommandIsQuietAndNamesWhatIsDamaged()
    {
        const Outcome good = m_sandbox.run(
            "planet --preset terran --heightmap alp.tif --region 46.5,7.5,20000 --size 33x33 --json -o a.r16");
        QCOMPARE(good.err, "");
        VERIFY_NEAR(good.json()["height_range"].toArray()[1].toDouble(), 3000.0, 5);
        const Outcome beside =
            m_sandbox.run("planet --radius 1737400 --heightmap alp.tif --region 46.5,-7.5,200 --size 3x3 -o a.r16");
        VERIFY_CONTAINS(beside.err, "reaches past the elevation");
        VERIFY_CONTAINS(beside.err, "radius is 6,371,009 m");
        m_sandbox.write("cut.tif", m_sandbox.read("alp.tif").left(2000));
        m_sandbox.write("text.nc",
                        "<VRTDataset rasterXSize='2' rasterYSize='1'><VRTRasterBand band='1'/></VRTDataset>");
        gdal("gdal_translate -of netCDF alp.tif whole.nc");
        m_sandbox.write("cut.nc", m_sandbox.read("whole.nc").left(4000));
        for (const QString name : {"cut.tif", "cut.nc", "text.nc", "missing.hgt"}) {
            const Outcome bad = m_sandbox.run("planet --resolution 2 --heightmap " + name);
            QCOMPARE(bad.status, 1);
            QCOMPARE(bad.err.count('\n'), 1);
            VERIFY_CONTAINS(bad.err, name);
        }
    }

    void anUnsignedTiffStaysAnImageInAFirstVersionScene()
    {
        gdal("gdal_translate -ot UInt16 -a_nodata none -scale -4000 4000 20000 60000 world.asc placed.tif");
        gdal("gdal_translate -co PROFILE=BASELINE placed.tif plain.tif");
        QVERIFY(!readElevation(m_sandbox.path("plain.tif").toStdString()));
        const auto pictureOf = [&](int version, const QString& map) {
            const QJsonObject scene{
                {"version", version}, {"scene", "planet"}, {"settings", QJsonObject{{"heightmap", map}}}};
            m_sandbox.write("s.tessera", QJsonDocument(scene).toJson());
            return m_sandbox.run("render s.tessera --size 48x48 -o s.png").status == 0 ? m_sandbox.read("s.png")
                                                                                       : QByteArray();
        };
        const QByteArray asImage = pictureOf(1, "plain.tif");
        QVERIFY(!asImage.isEmpty() && pictureOf(1, "placed.tif") == asImage);
        const QByteArray asElevation = pictureOf(2, "placed.tif");
        QVERIFY(!asElevation.isEmpty() && asElevation != asImage);
    }
};

TESSERA_TEST(ElevationTest)
#include "elevation_test.moc"
