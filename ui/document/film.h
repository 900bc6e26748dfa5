#pragma once

#include <tessera/formats.h>

#include <QImage>

#include <memory>
#include <string>

namespace tessera::ui {

/// Where a clip's frames go. Every member throws Error.
class Film {
public:
    virtual ~Film() = default;

    virtual void add(const QImage& frame, const JobControl& job) = 0;
    /// Without this, no file is made or replaced.
    virtual WriteReport finish(const JobControl& job) = 0;
};

/// Whether the name ends in .mp4, .webm or .gif, or is a PNG's with a place for a number, such as %04d.
bool isClipName(const std::string& path);

/// The name of one of such PNG files.
std::string numberedName(const std::string& pattern, std::size_t number);

struct FilmFormat {
    QSize size;
    double frameRate = 30;
    bool transparent = false;
};

/// For a clip's name. Throws Error if it cannot be written, or needs ffmpeg and that is not there.
std::unique_ptr<Film> openFilm(const std::string& path, const FilmFormat& format, const WriteOptions& options);

} // namespace tessera::ui
