#include "document/image_decoder.h"

#include "base/files.h"
#include "base/height_image.h"

#include <tessera/error.h>

#include <QImageReader>
#include <QScopedValueRollback>
#include <fmt/format.h>
#include <stb_image.h>

namespace tessera::ui {
namespace {

/// Several decoders make up the rest of a short file. Asking for more than there is gives them away.
/// This is no QBuffer, because Qt's JPEG decoder goes behind the back of one.
class WatchedBuffer final : public QIODevice {
public:
    explicit WatchedBuffer(std::string_view bytes) : m_bytes(bytes) { QIODevice::open(ReadOnly | Unbuffered); }

    [[nodiscard]] qint64 size() const override { return qint64(m_bytes.size()); }

    bool gotLess = false;
    bool gotNothing = false;

protected:
    qint64 readData(char* data, qint64 wanted) override
    {
        const auto got = qint64(m_bytes.copy(data, std::size_t(wanted), std::size_t(std::min(pos(), size()))));
        gotLess = gotLess || got < wanted;
        gotNothing = gotNothing || (got == 0 && wanted > 0);
        return got;
    }
    qint64 writeData(const char*, qint64) override { return -1; }

private:
    std::string_view m_bytes;
};

thread_local QStringList* decoderLog = nullptr;

/// Qt reports damage only to its log, so that is diverted while this thread decodes.
void divertDecoderLog()
{
    static const QtMessageHandler previous =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
            if (decoderLog)
                decoderLog->append(message);
            else
                previous(type, context, message);
        });
}

void requireSize(const std::string& name, const QSize& size, int bytesPerPixel)
{
    constexpr int longestSide = 32768;
    if (std::max(size.width(), size.height()) > longestSide ||
        qint64(size.width()) * size.height() * bytesPerPixel > qint64{2} << 30) {
        throw LimitError(
            fmt::format("{}: {}×{} pixels pass the limit of 32,768 a side and 2 GiB decoded. Scale it down.", name,
                        size.width(), size.height()));
    }
}

/// Newer Qt refuses a WebP of under 40 bytes, as one of a single colour is. What follows the RIFF chunk is ignored.
std::string paddedIfTinyWebP(std::string_view bytes)
{
    constexpr std::size_t least = 40;
    const bool isWholeAndTiny = bytes.size() > 8 && bytes.size() < least && bytes.starts_with("RIFF") &&
                                std::size_t(bytes[4]) + 8 == bytes.size();
    return isWholeAndTiny ? std::string(bytes).append(least - bytes.size(), 0) : std::string();
}

[[noreturn]] void failDamaged(const std::string& name)
{
    throw FileError(name + ": the image is truncated or damaged. Save or download it again.");
}

QImage decodeTga(std::string_view bytes, const std::string& name)
{
    constexpr std::size_t headerSize = 18;
    if (bytes.size() < headerSize)
        failDamaged(name);
    const auto byte = [&](std::size_t at) { return int(std::uint8_t(bytes[at])); };
    const auto word = [&](std::size_t at) { return byte(at) + 256 * byte(at + 1); };
    QSize size(word(12), word(14));
    requireSize(name, size, 4);
    const bool compressed = byte(2) >= 8;
    if (!compressed &&
        bytes.size() < headerSize + byte(0) + std::size_t(size.width()) * size.height() * ((byte(16) + 7) / 8))
        failDamaged(name);

    WatchedBuffer input(bytes);
    const stbi_io_callbacks callbacks = {
        [](void* in, char* data, int count) { return int(static_cast<WatchedBuffer*>(in)->read(data, count)); },
        [](void* in, int count) { static_cast<WatchedBuffer*>(in)->skip(count); },
        [](void* in) { return int(static_cast<WatchedBuffer*>(in)->atEnd()); }};
    stbi_uc* pixels = stbi_load_from_callbacks(&callbacks, &input, &size.rwidth(), &size.rheight(), nullptr, 4);
    if (!pixels)
        failDamaged(name);
    // Some programs write a fourth channel of zeros, and say in the header that it is no alpha.
    bool invisible = (byte(17) & 0x0f) == 0;
    for (std::size_t pixel = 0; invisible && pixel < std::size_t(size.width()) * size.height(); ++pixel)
        invisible = pixels[4 * pixel + 3] == 0;
    QImage image(pixels, size.width(), size.height(), invisible ? QImage::Format_RGBX8888 : QImage::Format_RGBA8888,
                 stbi_image_free, pixels);
    if (input.gotNothing)
        failDamaged(name);
    const bool rightToLeft = (byte(17) & 0x10) != 0;
    return rightToLeft ? image.transformed(QTransform::fromScale(-1, 1)) : image;
}

} // namespace

QImage decodeImage(std::string_view bytes, const std::string& name, Diagnostics& warnings)
{
    divertDecoderLog();
    QStringList log;
    const QScopedValueRollback diversion(decoderLog, &log);

    const std::string padded = paddedIfTinyWebP(bytes);
    WatchedBuffer input(padded.empty() ? bytes : padded);
    const QByteArray format = QImageReader::imageFormat(&input);
    if (!QByteArrayList{"png", "jpeg", "tiff", "tif", "webp", "bmp"}.contains(format)) {
        if (lowerExtension(name) == ".tga")
            return decodeTga(bytes, name);
        throw FileError(name + ": not a whole PNG, JPEG, TIFF, WebP, BMP or TGA image. Save it as one of those.");
    }

    if (format.startsWith("tif"))
        silenceLibtiff();
    input.reset();
    QImageReader::setAllocationLimit(0);
    QImageReader reader(&input, format);
    reader.setAutoTransform(true);
    if (reader.size().isEmpty())
        failDamaged(name);
    requireSize(name, reader.size(), std::max(4, QImage::toPixelFormat(reader.imageFormat()).bitsPerPixel() / 8));
    input.gotLess = input.gotNothing = false;
    QImage image = reader.read();
    if (image.isNull() || (format == "jpeg" && input.gotNothing) || (format == "bmp" && input.gotLess))
        failDamaged(name);
    if (const QStringList damage = log.filter("Corrupt"); !damage.isEmpty())
        warnings.emplace_back(DiagnosticCode::InputLoss, fmt::format("{}: part of the image may be wrong ({}).", name,
                                                                     damage.first().toStdString()));
    return image;
}

} // namespace tessera::ui
