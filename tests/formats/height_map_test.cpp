#include "support/check.h"
#include "support/command_line.h"

#include <tessera/formats.h>

#include <QImage>
#include <tiffio.h>

using namespace tessera;
using namespace tessera::test;

namespace {

constexpr int width = 37;
constexpr int height = 21;

/// In steps of 1/65535, too fine for 8 bits.
int levelAt(int x, int y)
{
    return 1700 * x + 131 * y;
}

struct TiffLayout {
    bool isTiled = false;
    bool isBigEndian = false;
    bool isUpsideDown = false;
    int channels = 1;
    bool isPlanar = false;
};

template <class Number>
void writeTiff(const QString& path, const TiffLayout& layout, const std::function<Number(int, int)>& numberAt)
{
    TIFF* tiff = TIFFOpen(qPrintable(path), layout.isBigEndian ? "wb" : "wl8");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, int(8 * sizeof(Number)));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, std::is_integral_v<Number> ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, layout.channels);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, layout.channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, layout.isPlanar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, layout.isUpsideDown ? ORIENTATION_BOTLEFT : ORIENTATION_TOPLEFT);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(tiff, layout.isTiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (layout.isTiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    const int across = layout.isTiled ? 16 : width;
    std::uint32_t number = 0;
    for (int plane = 0; plane < (layout.isPlanar ? layout.channels : 1); ++plane) {
        for (int top = 0; top < height; top += 16) {
            for (int left = 0; left < width; left += across) {
                std::vector<Number> block;
                for (int y = top; y < top + 16 && (layout.isTiled || y < height); ++y) {
                    for (int x = left; x < left + across; ++x)
                        block.insert(block.end(), layout.isPlanar ? 1 : layout.channels,
                                     numberAt(x, layout.isUpsideDown ? height - 1 - y : y));
                }
                (layout.isTiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                    tiff, number++, block.data(), tmsize_t(block.size() * sizeof(Number)));
            }
        }
    }
    TIFFClose(tiff);
}

} // namespace

class HeightMapTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    [[nodiscard]] HeightMap read(const QString& name) const
    {
        return readHeightMap(m_sandbox.path(name).toStdString());
    }

    [[nodiscard]] double worstError(const QString& name, const std::function<double(int, int)>& expected) const
    {
        const HeightMap map = read(name);
        double worst = map.size == glm::ivec2(width, height) ? 0 : HUGE_VAL;
        for (int y = 0; y < map.size.y; ++y) {
            for (int x = 0; x < map.size.x; ++x)
                worst = std::max(worst, std::abs(map.at({x, y}) - expected(x, y)));
        }
        return worst;
    }

    void writePng(QImage::Format format, const std::function<QRgba64(int, int)>& colorAt) const
    {
        QImage image(width, height, QImage::Format_RGBA64);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x)
                reinterpret_cast<QRgba64*>(image.scanLine(y))[x] = colorAt(x, y);
        }
        QVERIFY(image.convertToFormat(format).save(m_sandbox.path("a.png")));
    }

private slots:
    void tiffsGiveTheirNumbersInAnyLayout()
    {
        for (const TiffLayout& layout : {TiffLayout{},
                                         {.isTiled = true},
                                         {.isBigEndian = true, .isUpsideDown = true},
                                         {.channels = 3},
                                         {.isTiled = true, .channels = 3, .isPlanar = true}}) {
            writeTiff<std::uint16_t>(m_sandbox.path("a.tif"), layout, levelAt);
            VERIFY_BELOW(worstError("a.tif", [](int x, int y) { return levelAt(x, y) / 65535.0; }), 1e-7);
            writeTiff<std::uint8_t>(m_sandbox.path("a.tif"), layout, [](int x, int y) { return 5 * x + y; });
            VERIFY_BELOW(worstError("a.tif", [](int x, int y) { return (5 * x + y) / 255.0; }), 1e-7);
            const auto metres = [](int x, int y) { return float(levelAt(x, y)) / 8 - 400; };
            writeTiff<float>(m_sandbox.path("a.tif"), layout, metres);
            QCOMPARE(worstError("a.tif", metres), 0.0);
        }
    }

    void pngsGiveTheirNumbers()
    {
        const auto greyAt = [](int x, int y) {
            const auto level = quint16(levelAt(x, y));
            return qRgba64(level, level, level, 65535);
        };
        const auto expected = [](int x, int y) { return levelAt(x, y) / 65535.0; };
        writePng(QImage::Format_RGBA64, greyAt);
        VERIFY_BELOW(worstError("a.png", expected), 1e-7);
        writePng(QImage::Format_RGB888, greyAt);
        VERIFY_BELOW(worstError("a.png", expected), 0.51 / 255);
    }

    void aLogoOnNothingIsRaisedWhetherItIsBlackOrWhite()
    {
        for (const quint16 ink : {quint16{0}, quint16{0x2323}, quint16{65535}}) {
            writePng(QImage::Format_RGBA64, [&](int x, int) { return qRgba64(ink, ink, ink, x < 9 ? 65535 : 0); });
            QCOMPARE(worstError("a.png", [](int x, int) { return x < 9; }), 0.0);
        }
    }

    void namesWhatIsWrong()
    {
        const auto refusal = [&](const QString& name) { return thrown<FileError>([&] { return read(name); }); };
        writeTiff<float>(m_sandbox.path("hole.tif"), {}, [](int x, int y) { return x == 5 && y == 7 ? NAN : 0; });
        VERIFY_CONTAINS(refusal("hole.tif"), "no number at pixel 5, 7");
        writePng(QImage::Format_RGB888, [](int x, int y) { return qRgba64(quint16(levelAt(x, y)), 0, 0, 65535); });
        for (const char* whole : {"a.png", "hole.tif"}) {
            m_sandbox.write("short", m_sandbox.read(whole).left(m_sandbox.read(whole).size() / 2));
            VERIFY_CONTAINS(refusal("short"), "short: the image is truncated or damaged");
        }
    }
};

TESSERA_TEST(HeightMapTest)
#include "height_map_test.moc"
