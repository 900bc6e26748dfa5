#include "document/image_file.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"

#include <QBuffer>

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

QString huesOf(const ui::ImageRef& loaded)
{
    ui::Image copy = *loaded;
    const QImage image = ui::wrapOpaque(copy);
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
        return ui::loadImage(m_sandbox.write(name, bytes).toStdString(), m_warnings);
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
            QCOMPARE(load("grey.png", encoded(grey, "png"))->pixels[14], glm::u8vec4(100, 100, 100, 255));
        }
    }

    void premultipliesInLinearLight()
    {
        QImage image(1, 1, QImage::Format_ARGB32);
        image.fill(qRgba(255, 0, 0, 128));
        QCOMPARE(load("alpha.png", encoded(image, "png"))->pixels[0], glm::u8vec4(188, 0, 0, 128));
    }

    void turnsAPhotographUpright()
    {
        // An EXIF block whose one tag says that the picture must be turned a quarter clockwise.
        const QByteArray exif =
            QByteArray::fromHex("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000");
        const ui::ImageRef image = load("turned.jpg", encoded(quadrantImage(64, 32), "jpg").insert(2, exif));
        QCOMPARE(image->size, glm::ivec2(32, 64));
        QCOMPARE(huesOf(image), "bryg");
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

QTEST_GUILESS_MAIN(ImageFileTest)
#include "image_file_test.moc"
