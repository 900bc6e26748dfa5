#include "document/qt_image.h"
#include "scene/image_file.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"

#include <tessera/image_codec.h>

#include <QBuffer>
#include <QColorSpace>
#include <QImageReader>
#include <QImageWriter>
#include <QtEndian>

using namespace tessera;
using namespace tessera::test;

namespace {

QByteArray encoded(const QImage& image, const char* format)
{
    QBuffer buffer;
    image.save(&buffer, format, 95);
    return buffer.data();
}

/// The quadrants at 64×32, bottom row first and with no footer, as most programs write TGA.
QByteArray tga(bool compressed)
{
    QByteArray bytes = QByteArray::fromHex(compressed ? "00000a000000000000000000400020001800"
                                                      : "000002000000000000000000400020001800");
    for (int run = 0; run < 64; ++run) {
        const QByteArray pixel =
            QByteArray::fromHex(run < 32 ? (run % 2 ? "00ffff" : "ff0000") : (run % 2 ? "00ff00" : "0000ff"));
        bytes += compressed ? char(0x80 + 31) + pixel : pixel.repeated(32);
    }
    return bytes;
}

/// An EXIF block whose one tag is the orientation.
QByteArray exifBlock(int orientation)
{
    return QByteArray::fromHex("4d4d002a00000008000101120003000000010000000000000000")
        .replace(19, 1, QByteArray(1, char(orientation)));
}

QByteArray turnedJpeg(int orientation)
{
    return encoded(quadrantImage(64, 32), "jpg")
        .insert(2, QByteArray::fromHex("ffe10022457869660000") + exifBlock(orientation));
}

/// The largest difference in any channel.
int distanceBetween(const RgbaImage& ours, const QImage& qts)
{
    int worst = ours.size == glm::ivec2(qts.width(), qts.height()) ? 0 : 999;
    for (int pixel = 0; worst < 999 && pixel < ours.size.x * ours.size.y; ++pixel) {
        const QRgb other = qts.pixel(pixel % ours.size.x, pixel / ours.size.x);
        const glm::u8vec4 own = ours.pixels[pixel];
        worst = std::max(
            {worst, std::abs(own.r - qRed(other)), std::abs(own.g - qGreen(other)), std::abs(own.b - qBlue(other))});
    }
    return worst;
}

QString huesOf(const ui::ImageRef& loaded)
{
    const QImage image = ui::toQImage(loaded->colors);
    QString hues;
    for (int quarter = 0; quarter < 4; ++quarter)
        hues += hueAt(image, image.width() * (1 + 2 * (quarter % 2)) / 4, image.height() * (1 + 2 * (quarter / 2)) / 4);
    return hues;
}

} // namespace

class ImageFileTest : public QObject {
    Q_OBJECT

    ui::ImageRef load(const QString& name, const QByteArray& bytes)
    {
        m_warnings.clear();
        return ui::loadImage(m_sandbox.write(name, bytes).toStdString(), ui::ImageUse::Picture, m_warnings);
    }

    Sandbox m_sandbox;
    Diagnostics m_warnings;

private slots:
    void readsWholeFilesAndRefusesShortOnes_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        const QImage image = quadrantImage(64, 32);
        for (const char* format : {"png", "jpg", "tiff", "webp", "bmp"})
            QTest::newRow(format) << QString("plain.") + format << encoded(image, format);
        QTest::newRow("paletted") << "a.png" << encoded(image.convertToFormat(QImage::Format_Indexed8), "png");
        QTest::newRow("16-bit png") << "a.png" << encoded(image.convertToFormat(QImage::Format_RGBA64), "png");
        QTest::newRow("16-bit tiff") << "a.tif" << encoded(image.convertToFormat(QImage::Format_RGBX64), "tiff");
        QTest::newRow("wrong extension") << "a.png" << encoded(image, "jpg");
        QTest::newRow("awkward name") << "été à 2/Café Crème.JPG" << encoded(image, "jpg");
        QTest::newRow("tga") << "a.TGA" << tga(false);
        QTest::newRow("compressed tga") << "a.tga" << tga(true);
    }

    void readsWholeFilesAndRefusesShortOnes()
    {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        const ui::ImageRef image = load(name, bytes);
        QCOMPARE(image->size, glm::ivec2(64, 32));
        QCOMPARE(huesOf(image), "rgby");
        QVERIFY(m_warnings.empty());
        for (const int percent : {0, 5, 50, 90})
            VERIFY_CONTAINS(thrown<FileError>([&] { return load(name, bytes.left(bytes.size() * percent / 100)); }),
                            name);
    }

    void readsGrey()
    {
        for (const QImage::Format format : {QImage::Format_Grayscale8, QImage::Format_Grayscale16}) {
            QImage grey(5, 3, format);
            grey.fill(QColor(100, 100, 100));
            QCOMPARE(load("grey.png", encoded(grey, "png"))->colors.pixels[14], glm::u8vec4(100, 100, 100, 255));
        }
    }

    void premultipliesInLinearLight()
    {
        QImage image(1, 1, QImage::Format_ARGB32);
        image.fill(qRgba(255, 0, 0, 128));
        QCOMPARE(load("alpha.png", encoded(image, "png"))->colors.pixels[0], glm::u8vec4(188, 0, 0, 128));
    }

    void turnsAPhotographAsQtDoesButNotAModelsTexture()
    {
        for (int orientation = 1; orientation <= 8; ++orientation) {
            QByteArray bytes = turnedJpeg(orientation);
            QBuffer input(&bytes);
            QImageReader reader(&input);
            reader.setAutoTransform(true);
            const QImage upright = reader.read();
            const ui::ImageRef image = load("turned.jpg", bytes);
            QCOMPARE(distanceBetween(image->colors, upright), 0);
            QCOMPARE(image->portableBytes.empty(), orientation > 1);
            QCOMPARE(distanceBetween(decodeImage({"a", bytes.toStdString()}, Decoding::Texture).image,
                                     QImage::fromData(bytes)),
                     0);
            const HeightMap heights = readHeightMap(m_sandbox.path("turned.jpg").toStdString());
            QCOMPARE(heights.size, image->size);
            VERIFY_NEAR(255 * heights.pixels[0],
                        glm::dot(glm::vec3(image->colors.pixels[0]), {0.2126F, 0.7152F, 0.0722F}), 0.01);
        }
        QCOMPARE(huesOf(load("turned.jpg", turnedJpeg(6))), "bryg");
    }

    void turnsAWebPUpright()
    {
        // The extended header, which says that EXIF follows a picture of 64×32.
        QByteArray bytes = encoded(quadrantImage(64, 32), "webp");
        bytes = bytes.left(12) + "VP8X" + QByteArray::fromHex("0a000000080000003f00001f0000") +
                bytes.mid(bytes.indexOf("VP8 ")) + "EXIF" + QByteArray::fromHex("1a000000") + exifBlock(6);
        qToLittleEndian(quint32(bytes.size() - 8), bytes.data() + 4);
        QCOMPARE(huesOf(load("turned.webp", bytes)), "bryg");
        QCOMPARE(readHeightMap(m_sandbox.path("turned.webp").toStdString()).size, glm::ivec2(32, 64));
    }

    void convertsAColorProfileAsQtDoes()
    {
        QImage image(64, 64, QImage::Format_RGB32);
        for (int pixel = 0; pixel < 4096; ++pixel)
            image.setPixel(pixel % 64, pixel / 64, qRgb(90 + pixel % 64, 80 + pixel / 64, 110));
        for (const auto space : {QColorSpace::SRgb, QColorSpace::AdobeRgb, QColorSpace::SRgbLinear}) {
            image.setColorSpace(space);
            for (const char* format : {"png", "jpg", "tiff"}) {
                const QByteArray bytes = encoded(image, format);
                const ui::ImageRef loaded = load("profiled", bytes);
                VERIFY_BELOW(
                    distanceBetween(loaded->colors, QImage::fromData(bytes).convertedToColorSpace(QColorSpace::SRgb)),
                    3);
                QCOMPARE(loaded->portableBytes.empty(), space != QColorSpace::SRgb || format[0] == 't');
            }
        }
    }

    void readsRunLengthBitmapsAsQtDoes()
    {
        // Six by two pixels in three colours, with runs, literals and a jump.
        for (const auto& [bits, runs] : {std::pair("0800 01", "0301 0003 020102 00 0000 0202 0002 0200 0201 0001"),
                                         {"0400 02", "0312 0003 2120 0000 0222 0002 0200 0211 0001"}}) {
            const QByteArray bytes = QByteArray::fromHex(
                QByteArray("424d 00000000 00000000 42000000 28000000 06000000 02000000 0100 ") + bits +
                "000000 00000000 00000000 00000000 03000000 00000000 00000000 ff000000 0000ff00" + runs);
            // Qt leaves the pixels that are jumped over uninitialised. They have the first colour.
            QImage expected = QImage::fromData(bytes);
            for (const int x : {2, 3})
                expected.setPixel(x, 0, 0);
            QCOMPARE(distanceBetween(load("runs.bmp", bytes)->colors, expected), 0);
            VERIFY_CONTAINS(thrown<FileError>([&] { return load("runs.bmp", bytes.chopped(6)); }), "truncated");
        }
    }

    void refusesAProgressiveJpegThatEndsBetweenScans()
    {
        QBuffer buffer;
        QImageWriter writer(&buffer, "jpg");
        writer.setProgressiveScanWrite(true);
        QVERIFY(writer.write(quadrantImage(64, 32)));
        const QByteArray whole = buffer.data();
        QCOMPARE(huesOf(load("a.jpg", whole.chopped(2))), "rgby");
        VERIFY_CONTAINS(thrown<FileError>([&] { return load("a.jpg", whole.left(whole.lastIndexOf("\xff\xda"))); }),
                        "truncated");
    }

    void aPngNeedsNoRightCrc()
    {
        QByteArray bytes = encoded(quadrantImage(64, 32), "png");
        bytes[bytes.size() - 13] = char(~bytes[bytes.size() - 13]);
        bytes[32] = char(~bytes[32]);
        QCOMPARE(huesOf(load("a.png", bytes)), "rgby");
    }

    void aJpegNeedsNoLastMarker()
    {
        QCOMPARE(huesOf(load("a.jpg", encoded(quadrantImage(64, 32), "jpg").chopped(2))), "rgby");
        QVERIFY(m_warnings.empty());
    }

    void warnsOfDamageInsideAJpeg()
    {
        QByteArray bytes = encoded(quadrantImage(256, 256), "jpg");
        QVERIFY(load("damaged.jpg", bytes.remove(bytes.size() - 600, 500)));
        QCOMPARE(m_warnings.size(), 1U);
    }

    void refusesAHugeImageFromItsHeader()
    {
        const QByteArray bytes = tga(true).replace(12, 4, QByteArray::fromHex("00800080"));
        VERIFY_CONTAINS(thrown<LimitError>([&] { return load("huge.tga", bytes); }), "2 GiB");
        VERIFY_CONTAINS(thrown<LimitError>([&] { return load("long.png", encoded(quadrantImage(32769, 1), "png")); }),
                        "32,768");
    }
};

TESSERA_TEST(ImageFileTest)
#include "image_file_test.moc"
