#pragma once

#include "planet_files/gdal_session.h"

#include <tessera/planet_files.h>

#include <array>

namespace tessera::planet {

/// The first band of a file, through GDAL. Its members throw FileError.
class RasterFile {
public:
    /// One that is in a map projection is seen warped to latitudes and longitudes. The files that it leads GDAL to must
    /// be where the options allow. `job` shows no progress.
    RasterFile(const std::filesystem::path& path, const ReadOptions& options, const JobControl& job);

    /// Averaged down to `wanted`, with NaN where there is no data.
    [[nodiscard]] std::shared_ptr<float[]> read(const glm::ivec2& wanted, const JobControl& job) const;

    glm::ivec2 size{0};
    /// The longitude and latitude of the first pixel's outer corner, and of the last's.
    std::optional<std::array<glm::dvec2, 2>> corners;
    /// A value times the scale, plus the offset, is a height in that unit.
    double scale = 1;
    double offset = 0;
    std::string unit;
    bool isInColor = false;
    bool isWarped = false;
    /// Whether its projection counts in feet.
    bool isMappedInFeet = false;
    /// The body's mean, if the file says.
    double radius = 0;
    /// The one that was named first.
    std::vector<std::filesystem::path> inputs;

private:
    using Dataset = std::unique_ptr<void, void (*)(void*)>;

    void admitFiles(const std::filesystem::path& path, const ReadOptions& options);
    void readSystem();
    void locate(const JobControl& job);
    void warp(const JobControl& job);
    /// The value that stands for no data without being declared, if the file has one.
    [[nodiscard]] std::optional<float> findUndeclaredNoData(const JobControl& job) const;
    /// Arguments for the warp that give its extent and size; none if GDAL's own choice will do.
    [[nodiscard]] std::vector<std::string> gridFor(void* degrees) const;
    void requireWhole(const std::filesystem::path& path) const;
    /// Calls take(first row, values) for one strip of the band's rows after another.
    void readStrips(void* band, const JobControl& job, const std::function<void(int, std::span<float>)>& take) const;
    void markHoles(void* band, int firstRow, std::span<float> values) const;
    [[noreturn]] void fail(const std::string& what) const;

    GdalSession m_session;
    std::string m_name;
    Dataset m_file;
    /// It reads from the file, so it is closed first.
    Dataset m_warped;
};

} // namespace tessera::planet
