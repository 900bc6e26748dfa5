#include "planet/options.h"
#include "planet/tectonic/sketch.h"
#include "support/check.h"
#include "support/tectonic_kit.h"

using namespace tessera;
using namespace tessera::planet;
using namespace tessera::test;

class SketchTest : public QObject {
    Q_OBJECT

    static constexpr glm::u8vec4 white{255, 255, 255, 255};
    static constexpr glm::u8vec4 black{0, 0, 0, 255};
    static constexpr glm::u8vec4 green{60, 170, 60, 255};
    static constexpr glm::u8vec4 blue{40, 90, 220, 255};

    /// Bands from north to south, with so many of the 64 rows each, inside margins at the left and the right.
    static RgbaImage bandsOf(std::initializer_list<std::pair<int, glm::u8vec4>> bands, glm::u8vec4 margins)
    {
        std::vector<glm::u8vec4> rows;
        for (const auto& [count, color] : bands)
            rows.insert(rows.end(), count, color);
        return generateImage<glm::u8vec4>({128, 64}, [&](const glm::ivec2& pixel) {
            return pixel.x < 16 || pixel.x >= 112 ? margins : rows.at(pixel.y);
        });
    }

    /// Going from north to south along longitude 0: '~' for sea and '#' for land, at each of the rows.
    static QString readingOf(const RgbaImage& image, std::initializer_list<int> rows)
    {
        const CubeGrid grid{64};
        const Sketch sketch(image, grid);
        QString reading;
        for (const int row : rows) {
            const planet::FacePoint point = facePointOf(directionOf({90 - (row + 0.5) * 180 / 64, 0}));
            reading += grid.interpolate<float>(sketch.land, point) > 0.5F ? '#' : '~';
        }
        return reading;
    }

private slots:
    void aSketchPlacesLandAndMountainsWhoseLeeIsDry()
    {
        // A continent from 60° west to 60° east, with a range along longitude 0.
        const Terrain terrain(tectonicWith([](auto& options) {
            options.sketch = generateImage<glm::u8vec4>({360, 180}, [](const glm::ivec2& pixel) {
                const int off = std::abs(pixel.x - 180);
                return off > 60 || std::abs(pixel.y - 90) > 70 ? glm::u8vec4(40, 90, 220, 255)
                       : off < 4                               ? glm::u8vec4(130, 80, 30, 255)
                                                               : glm::u8vec4(60, 170, 60, 255);
            });
        }));
        const auto mean = [&](double longitude, auto Ground::*member) {
            double sum = 0;
            for (int latitude = 42; latitude < 54; ++latitude)
                sum += double(groundAt(terrain, directionOf({latitude, longitude}), 300).*member) / 12;
            return sum;
        };
        VERIFY_BELOW(mean(100, &Ground::height), 0);
        VERIFY_BELOW(0, mean(35, &Ground::height));
        VERIFY_BELOW(1.5 * mean(35, &Ground::height), mean(0, &Ground::height));
        // The wind there is from the west.
        VERIFY_BELOW(1.5 * mean(9, &Ground::moisture), mean(-9, &Ground::moisture));
    }

    void sketchesAreReadAsTheyWereMeant()
    {
        const std::pair<glm::u8vec4, glm::u8vec4> seasAndLands[] = {{{212, 230, 234, 255}, {60, 170, 60, 255}},
                                                                    {{255, 255, 255, 255}, {60, 170, 60, 255}},
                                                                    {{64, 64, 64, 255}, {150, 150, 150, 255}},
                                                                    {{0, 0, 0, 0}, {0, 0, 0, 255}},
                                                                    {{1, 5, 20, 255}, {23, 49, 4, 255}},
                                                                    {{64, 224, 208, 255}, green},
                                                                    {white, black},
                                                                    {white, {245, 245, 220, 255}},
                                                                    {{0, 0, 0, 255}, {255, 255, 255, 255}}};
        for (const auto& colors : seasAndLands) {
            const RgbaImage image = generateImage<glm::u8vec4>(
                {16, 8}, [&](const glm::ivec2& pixel) { return pixel.x / 4 == 2 ? colors.second : colors.first; });
            VERIFY_NEAR(Sketch(image, CubeGrid{16}).ocean, 0.75, 0.02);
        }
    }

    void aCanvasIsSeaAndIceIsNot()
    {
        const glm::u8vec4 shaded(205, 203, 198, 255);
        const RgbaImage framed =
            bandsOf({{1, black}, {19, white}, {8, green}, {8, blue}, {8, black}, {19, shaded}, {1, black}}, white);
        QCOMPARE(readingOf(framed, {10, 24, 32, 40, 54}), "~#~#~");
        QCOMPARE(readingOf(bandsOf({{20, green}, {44, white}}, white), {10, 40}), "#~");
        QCOMPARE(readingOf(bandsOf({{2, {}}, {30, black}, {32, white}}, black), {20, 44}), "~#");
        for (const glm::u8vec4 sea : {blue, black})
            QCOMPARE(readingOf(bandsOf({{10, white}, {44, sea}, {10, white}}, sea), {4, 32, 59}), "#~#");
        QCOMPARE(readingOf(bandsOf({{12, white}, {40, blue}, {12, white}}, white), {4, 32}), "#~");
    }

    void aSketchWithNoSeaOrNoLandIsReported()
    {
        const auto warningsOf = [](const RgbaImage& image) {
            return warningsAbout(tectonicWith([&](auto& options) { options.sketch = image; }), std::nullopt);
        };
        QVERIFY(warningsOf(bandsOf({{44, blue}, {20, green}}, blue)).empty());
        // The blue is a tenth of the picture, but little of the globe.
        const Diagnostics ofDryLand = warningsOf(bandsOf({{8, blue}, {56, green}}, green));
        QCOMPARE(ofDryLand.size(), 1U);
        QVERIFY(ofDryLand[0].text().starts_with("the sea covers 3% of the sketch."));
        QCOMPARE(warningsOf(bandsOf({{44, blue}, {20, {0, 255, 255, 255}}}, blue)).size(), 1U);
    }
};

TESSERA_TEST(SketchTest)
#include "sketch_test.moc"
