#include "document/film.h"

#include "base/file_set.h"
#include "base/parallel.h"
#include "document/qt_image.h"
#include "document/qt_types.h"

#include <tessera/error.h>

#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace tessera::ui {
namespace {

/// Its first capture is the number of digits.
QRegularExpressionMatch placeForNumber(const std::string& path)
{
    return QRegularExpression("%(0[1-9])?d(?=[^/]*$)").match(toQt(path));
}

class NumberedPngs final : public Film {
public:
    NumberedPngs(std::string pattern, const WriteOptions& options) : m_pattern(std::move(pattern)), m_files(options)
    {
        requireWritable(nameOf(0));
    }

    void add(const QImage& frame, const JobControl&) override
    {
        m_report.files.emplace_back(nameOf(m_report.files.size()));
        m_files.putNamed(m_report.files.back(), encodePng(frame));
    }

    WriteReport finish(const JobControl& job) override
    {
        m_files.commit(job);
        WriteReport report = m_report;
        if (std::error_code ignored; std::filesystem::exists(nameOf(report.files.size()), ignored))
            report.warnings.emplace_back(
                DiagnosticCode::OutputNotice,
                nameOf(report.files.size()) +
                    " and any after it are left from another clip, and would be played with this one.");
        return report;
    }

private:
    [[nodiscard]] std::string nameOf(std::size_t number) const { return numberedName(m_pattern, number); }

    std::string m_pattern;
    FileSet m_files;
    WriteReport m_report;
};

/// One run of the program, in a folder. It is killed if it is not waited for.
class Ffmpeg {
public:
    Ffmpeg(const QString& folder, const QString& arguments)
    {
        const QString program = QStandardPaths::findExecutable("ffmpeg");
        if (program.isEmpty())
            throw Error(
                "A video or a GIF needs the program ffmpeg, which is not on the PATH (apt install ffmpeg, or winget "
                "install ffmpeg). Numbered PNG files, such as frame%04d.png, do not.");
        m_process.setWorkingDirectory(folder);
        m_process.start(program, ("-hide_banner -loglevel level+error " + arguments).split(' ', Qt::SkipEmptyParts));
        if (!m_process.waitForStarted())
            fail();
    }

    ~Ffmpeg()
    {
        m_process.kill();
        m_process.waitForFinished();
    }

    void feed(const QImage& pixels, const JobControl& job)
    {
        m_process.write(reinterpret_cast<const char*>(pixels.constBits()), pixels.sizeInBytes());
        while (m_process.bytesToWrite() > 0 && m_process.state() == QProcess::Running && !job.stop.stop_requested())
            m_process.waitForBytesWritten(pollIntervalMs);
        checkpoint(withoutProgress(job), 0);
        if (m_process.state() != QProcess::Running)
            fail();
    }

    void wait(const JobControl& job)
    {
        m_process.closeWriteChannel();
        do
            checkpoint(withoutProgress(job), 0);
        while (m_process.state() == QProcess::Running && !m_process.waitForFinished(pollIntervalMs));
        checkpoint(withoutProgress(job), 0);
        // When the end of a file cannot be written, it says so and still exits with 0.
        m_said += m_process.readAllStandardError();
        if (m_process.exitStatus() != QProcess::NormalExit || m_process.exitCode() != 0 || m_said.contains("[error]"))
            fail();
    }

private:
    static constexpr int pollIntervalMs = 50;

    [[noreturn]] void fail()
    {
        const QString said = QString::fromUtf8(m_said + m_process.readAllStandardError())
                                 .remove("[error] ")
                                 .remove("[fatal] ")
                                 .trimmed()
                                 .section('\n', 0, 0);
        throw Error("ffmpeg failed: " + (said.isEmpty() ? m_process.errorString() : said).toStdString());
    }

    QProcess m_process;
    QByteArray m_said;
};

/// ffmpeg works on names of our own in a folder of its own, so it never reads the user's as options or protocols.
class Video final : public Film {
public:
    Video(const std::string& path, const FilmFormat& format, const WriteOptions& options)
        : m_extension(toQt(lowerExtension(path))), m_files(options), m_file(m_files.addNamed(path)),
          m_encoder(folder(), argumentsFor(format))
    {
    }

    void add(const QImage& frame, const JobControl& job) override
    {
        m_encoder.feed(frame.convertToFormat(QImage::Format_RGBA8888), job);
    }

    WriteReport finish(const JobControl& job) override
    {
        m_encoder.wait(job);
        if (m_extension == ".gif") {
            // In one pass, it would hold every frame in memory until it had the palette.
            Ffmpeg(folder(), "-i lossless.mkv -vf palettegen palette.png").wait(job);
            Ffmpeg(folder(), "-i lossless.mkv -i palette.png -lavfi "
                             "paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle clip.gif")
                .wait(job);
        }
        m_file.write(readFile(m_folder.filePath("clip" + m_extension).toStdString()));
        m_files.commit(job);
        return {.files = {m_file.path()}};
    }

private:
    [[nodiscard]] QString folder() const
    {
        if (!m_folder.isValid())
            throw FileError("There is no temporary folder to encode in: " + m_folder.errorString().toStdString());
        return m_folder.path();
    }

    [[nodiscard]] QString argumentsFor(const FilmFormat& format) const
    {
        const QString input = QString("-f rawvideo -pixel_format rgba -video_size %1x%2 -framerate %3 -i pipe:0 ")
                                  .arg(format.size.width())
                                  .arg(format.size.height())
                                  .arg(format.frameRate);
        // Players take only even sides, and guess the colour matrix from the size unless they are told.
        const QString forPlayers =
            QString("-vf "
                    "pad=ceil(iw/2)*2:ceil(ih/"
                    "2)*2,fillborders=right=%1:bottom=%2:mode=smear,scale=out_color_matrix=bt709,format=%3 -colorspace "
                    "bt709 -color_primaries bt709 -color_trc iec61966-2-1 ")
                .arg(format.size.width() % 2)
                .arg(format.size.height() % 2)
                .arg(format.transparent ? "yuva420p" : "yuv420p");
        if (m_extension == ".mp4")
            return input + forPlayers + "-c:v libx264 -crf 17 -movflags +faststart clip.mp4";
        if (m_extension == ".webm")
            return input + forPlayers + "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 clip.webm";
        return input + "-c:v ffv1 -pix_fmt bgr0 lossless.mkv";
    }

    QString m_extension;
    FileSet m_files;
    AtomicFile& m_file;
    QTemporaryDir m_folder;
    Ffmpeg m_encoder;
};

} // namespace

std::string numberedName(const std::string& pattern, std::size_t number)
{
    const QRegularExpressionMatch place = placeForNumber(pattern);
    const QString digits = QString::number(number).rightJustified(place.captured(1).toInt(), '0');
    return toQt(pattern).replace(place.capturedStart(), place.capturedLength(), digits).toStdString();
}

bool isClipName(const std::string& path)
{
    const std::string extension = lowerExtension(path);
    return extension == ".mp4" || extension == ".webm" || extension == ".gif" ||
           (extension == ".png" && placeForNumber(path).hasMatch());
}

std::unique_ptr<Film> openFilm(const std::string& path, const FilmFormat& format, const WriteOptions& options)
{
    const std::string extension = lowerExtension(path);
    if (!isClipName(path))
        throw OptionError(path +
                          ": a clip's name ends in .mp4, .webm or .gif, or numbers PNG files, as frame%04d.png does.");
    if (extension == ".png")
        return std::make_unique<NumberedPngs>(path, options);
    if (format.transparent && extension != ".webm")
        throw OptionError("Only a WebM or numbered PNG files can have a transparent background.");
    // A GIF counts in hundredths of a second, and browsers play a frame of one as if it had ten.
    if (extension == ".gif" && format.frameRate > 50)
        throw OptionError("A GIF can have at most 50 frames a second.");
    return std::make_unique<Video>(path, format, options);
}

} // namespace tessera::ui
