#pragma once

#include <tessera/planet_files.h>

#include <array>

namespace tessera::planet {

/// The first band of a file, through GDAL. Its members throw FileError.
class RasterFile {
public:
    /// One that is in a map projection is seen warped to latitudes and longitudes.
    explicit RasterFile(const std::filesystem::path& path);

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
    /// Of the body, if the file says.
    double radius = 0;

private:
    using Dataset = std::unique_ptr<void, void (*)(void*)>;

    void locate();
    void warp();
    /// Arguments for the warp that give its extent and size; none if GDAL's own choice will do.
    [[nodiscard]] std::vector<std::string> gridFor(void* degrees) const;
    void requireWhole(const std::filesystem::path& path) const;
    void markHoles(void* band, std::span<float> values, const glm::ivec2& wanted) const;
    [[noreturn]] void fail(const std::string& what) const;

    std::string m_name;
    Dataset m_file;
    /// It reads from the file, so it is closed first.
    Dataset m_warped;
};

} // namespace tessera::planet
