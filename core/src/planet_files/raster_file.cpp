#include "planet_files/raster_file.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/io/file_finder.h"
#include "planet_files/box_filter.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <fmt/format.h>
#include <gdal.h>
#include <gdal_utils.h>
#include <ogr_srs_api.h>

namespace tessera::planet {
namespace {

namespace fs = std::filesystem;

void closeDataset(void* dataset)
{
    TESSERA_GDAL(GDALClose)(dataset);
}

/// The usual values often lose their declaration on the way. A true height that is one of them is only smoothed.
bool isUsualNoData(float value)
{
    return value == -9999 || value == -32767 || value == -32768 || value == 65535;
}

bool isAbsurd(float value)
{
    return std::abs(value) >= 1e30F;
}

std::optional<float> declaredNoData(void* band)
{
    int isDeclared = 0;
    const double declared = TESSERA_GDAL(GDALGetRasterNoDataValue)(band, &isDeclared);
    // GDAL reports netCDF's default fill value for any file of floats, whether or not its author meant one.
    constexpr float defaultFill = 9.9692099683868690e36F;
    if (isDeclared == 0 || std::abs(declared / defaultFill - 1) < 1e-6)
        return std::nullopt;
    return float(std::clamp(declared, -1e30, 1e30));
}

/// GDAL passes on the scale and offset of a PDS label's IMAGE object, but not its UNIT.
std::string unitInLabel(const fs::path& path)
{
    std::string label = lowerCase(firstBytesOf(path, 1 << 18));
    std::erase_if(label, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '"' || c == '\''; });
    const std::size_t image = label.find("\nobject=image\n");
    const std::string_view key = "\nunit=";
    const std::size_t unit = label.find(key, image);
    if (unit >= label.find("\nend_object", image))
        return {};
    const std::size_t start = unit + key.size();
    return label.substr(start, label.find_first_of("\n/", start) - start);
}

} // namespace

RasterFile::RasterFile(const fs::path& path, const ReadOptions& options, const JobControl& job)
    : m_name(path.string()), m_file(nullptr, closeDataset), m_warped(nullptr, closeDataset)
{
    // Its library takes an address for a name, so it may open only the file that the user has named.
    if (const std::string start = firstBytesOf(path); !start.starts_with("CDF") && !start.starts_with("\x89HDF"))
        m_session.withdraw("netCDF");
    m_file.reset(TESSERA_GDAL(GDALOpenEx)(fs::absolute(path).string().c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY,
                                          nullptr, nullptr, nullptr));
    m_session.withdraw("netCDF");
    if (!m_file && lowerExtension(path) == ".hgt")
        fail("the file is damaged, or has lost its name, which must give its place as N46E007.hgt does.");
    if (!m_file)
        fail("the file is damaged, or holds no elevation in a known format.");
    if (TESSERA_GDAL(GDALGetRasterCount)(m_file.get()) == 0)
        fail("the file holds several grids, or none. Save the one with the heights as a GeoTIFF.");
    admitFiles(path, options);
    void* band = TESSERA_GDAL(GDALGetRasterBand)(m_file.get(), 1);
    scale = TESSERA_GDAL(GDALGetRasterScale)(band, nullptr);
    offset = TESSERA_GDAL(GDALGetRasterOffset)(band, nullptr);
    unit = TESSERA_GDAL(GDALGetRasterUnitType)(band);
    if (unit.empty() && TESSERA_GDAL(GDALGetDatasetDriver)(m_file.get()) == TESSERA_GDAL(GDALGetDriverByName)("PDS"))
        unit = unitInLabel(path);
    readSystem();
    isInColor = TESSERA_GDAL(GDALGetRasterColorInterpretation)(band) > GCI_GrayIndex;
    requireWhole(path);
    locate(job);
}

/// No pixel has been read yet. Listing the files also makes GDAL open the mask and the overviews now, and not later.
void RasterFile::admitFiles(const fs::path& path, const ReadOptions& options)
{
    if (TESSERA_GDAL(GDALGetMetadataItem)(m_file.get(), "OVERVIEW_FILE", "OVERVIEWS"))
        fail("it names a file of overviews, which could be anywhere. Save a plain copy with gdal_translate.");
    const std::unique_ptr<char*, void (*)(char**)> names(TESSERA_GDAL(GDALGetFileList)(m_file.get()),
                                                         TESSERA_GDAL(CSLDestroy));
    const FileFinder finder(path, options);
    inputs = {path};
    for (char** name = names.get(); name && *name; ++name) {
        const fs::path file = os::pathOf(*name);
        if (file == fs::absolute(path))
            continue;
        if (!finder.admit(m_name, file, FileFinder::Trust::Checked))
            fail(fmt::format("it needs {}, which is no plain file. Save a plain copy with gdal_translate.",
                             singleLine(*name)));
        inputs.push_back(file);
    }
    // GDAL would go on without a mask that it cannot open, and the holes would be taken for heights.
    for (const char* extension : {".msk", ".MSK"}) {
        const fs::path mask = os::pathOf(m_name + extension);
        if (os::fileId(mask) && std::ranges::count(inputs, os::fileId(mask), os::fileId) == 0)
            fail(fmt::format("its mask {} is damaged or is no TIFF. Remove it.", mask.filename().string()));
    }
}

void RasterFile::readSystem()
{
    void* system = TESSERA_GDAL(GDALGetSpatialRef)(m_file.get());
    if (!system)
        return;
    OGRErr failure = OGRERR_NONE;
    const double equatorial = TESSERA_GDAL(OSRGetSemiMajor)(system, &failure);
    const double polar = TESSERA_GDAL(OSRGetSemiMinor)(system, nullptr);
    radius = failure == OGRERR_NONE ? equatorial + (polar - equatorial) / 3 : 0;
    isMappedInFeet = std::abs(TESSERA_GDAL(OSRGetLinearUnits)(system, nullptr) - 0.3048) < 1e-3;
    if (char* name = nullptr; unit.empty() && TESSERA_GDAL(OSRIsVertical)(system) != 0) {
        TESSERA_GDAL(OSRGetTargetLinearUnits)(system, "VERT_CS", &name);
        unit = name ? name : "";
    }
}

/// For two formats that are not compressed, GDAL takes what is missing for zeros.
void RasterFile::requireWhole(const std::filesystem::path& path) const
{
    const std::string_view driver =
        TESSERA_GDAL(GDALGetDriverShortName)(TESSERA_GDAL(GDALGetDatasetDriver)(m_file.get()));
    if (driver != "ENVI" && !(driver == "netCDF" && firstBytesOf(path).starts_with("CDF")))
        return;
    void* band = TESSERA_GDAL(GDALGetRasterBand)(m_file.get(), 1);
    const double bytes = double(TESSERA_GDAL(GDALGetRasterBandXSize)(band)) *
                         TESSERA_GDAL(GDALGetRasterBandYSize)(band) *
                         TESSERA_GDAL(GDALGetDataTypeSizeBytes)(TESSERA_GDAL(GDALGetRasterDataType)(band));
    if (double(std::filesystem::file_size(path)) < bytes)
        fail("the file is cut short.");
}

void RasterFile::fail(const std::string& what) const
{
    const std::string cause = singleLine(TESSERA_GDAL(CPLGetLastErrorMsg)());
    throw FileError(fmt::format("{}: {}{}", m_name, what, cause.empty() ? "" : " GDAL says: " + cause));
}

void RasterFile::locate(const JobControl& job)
{
    void* dataset = m_warped ? m_warped.get() : m_file.get();
    size = {TESSERA_GDAL(GDALGetRasterXSize)(dataset), TESSERA_GDAL(GDALGetRasterYSize)(dataset)};
    std::array<double, 6> transform{};
    if (TESSERA_GDAL(GDALGetGeoTransform)(dataset, transform.data()) != CE_None ||
        transform == std::array<double, 6>{0, 1, 0, 0, 0, 1})
        return;
    void* system = TESSERA_GDAL(GDALGetSpatialRef)(dataset);
    const bool isTurned = transform[2] != 0 || transform[4] != 0 || transform[1] < 0;
    if (!m_warped && system && (isTurned || TESSERA_GDAL(OSRIsProjected)(system) != 0)) {
        warp(job);
        return;
    }
    const glm::dvec2 first(transform[0], transform[3]);
    const glm::dvec2 pixel(transform[1], transform[5]);
    corners = {first, first + pixel * glm::dvec2(size)};
    const auto isOnGlobe = [&](const glm::dvec2& corner) {
        return glm::all(glm::lessThanEqual(glm::abs(corner), glm::dvec2(360, 90) + glm::abs(pixel)));
    };
    if (isTurned || pixel.x == 0 || pixel.y == 0 || !std::ranges::all_of(*corners, isOnGlobe))
        fail("its coordinates are no latitudes and longitudes, and it does not say which projection they are in. Give "
             "it one, as gdal_translate does with -a_srs.");
}

/// GDAL's own grid has square pixels, and goes all round the globe for a file on a pole or across 180 degrees.
std::vector<std::string> RasterFile::gridFor(void* degrees) const
{
    void* system = TESSERA_GDAL(GDALGetSpatialRef)(m_file.get());
    std::array<double, 6> transform{};
    TESSERA_GDAL(GDALGetGeoTransform)(m_file.get(), transform.data());
    const glm::dvec2 first(transform[0], transform[3]);
    const glm::dvec2 last = first + glm::dvec2(transform[1], transform[5]) * glm::dvec2(size);
    const double degreesPerPixel =
        glm::degrees(std::abs(transform[1]) * TESSERA_GDAL(OSRGetLinearUnits)(system, nullptr) / radius);
    if (transform[2] != 0 || transform[4] != 0 || !(degreesPerPixel > 0 && degreesPerPixel * size.x < 350))
        return {};
    TESSERA_GDAL(OSRSetAxisMappingStrategy)(degrees, OAMS_TRADITIONAL_GIS_ORDER);
    const std::unique_ptr<void, void (*)(void*)> toDegrees(
        TESSERA_GDAL(OCTNewCoordinateTransformation)(system, degrees),
        TESSERA_GDAL(OCTDestroyCoordinateTransformation));
    glm::dvec2 low = glm::min(first, last);
    glm::dvec2 high = glm::max(first, last);
    if (!toDegrees || TESSERA_GDAL(OCTTransformBounds)(toDegrees.get(), low.x, low.y, high.x, high.y, &low.x, &low.y,
                                                       &high.x, &high.y, 64) == 0)
        return {};
    high.x += high.x < low.x ? 360 : 0;
    const double widest = std::cos(glm::radians(std::clamp(0.0, low.y, high.y)));
    const glm::dvec2 pixels = glm::ceil((high - low) * glm::dvec2(widest, 1) / degreesPerPixel);
    const auto text = [](double number) { return fmt::format("{}", number); };
    return {"-te", text(low.x), text(low.y), text(high.x), text(high.y), "-ts", text(pixels.x), text(pixels.y)};
}

std::optional<float> RasterFile::findUndeclaredNoData(const JobControl& job) const
{
    void* band = TESSERA_GDAL(GDALGetRasterBand)(m_file.get(), 1);
    if (declaredNoData(band))
        return std::nullopt;
    std::optional<float> found;
    readStrips(band, job, [&](int, std::span<const float> values) {
        for (const float value : values) {
            if (!isUsualNoData(value) && !(isAbsurd(value) && std::isfinite(value)))
                continue;
            if (found && found != value)
                fail(
                    fmt::format("it has both {} and {} where there is no data, and declares neither. Give it one value "
                                "for that, and declare it.",
                                *found, value));
            found = value;
        }
    });
    return found;
}

void RasterFile::warp(const JobControl& job)
{
    // Those of the file's own body, which need not be the Earth.
    const std::unique_ptr<void, void (*)(void*)> degrees(
        TESSERA_GDAL(OSRCloneGeogCS)(TESSERA_GDAL(GDALGetSpatialRef)(m_file.get())),
        TESSERA_GDAL(OSRDestroySpatialReference));
    char* text = nullptr;
    if (!degrees || TESSERA_GDAL(OSRExportToWkt)(degrees.get(), &text) != OGRERR_NONE)
        fail("its projection is of no place on a globe.");
    const std::unique_ptr<char, void (*)(void*)> target(text, TESSERA_GDAL(VSIFree));
    std::vector<std::string> more = gridFor(degrees.get());
    // Or it would be blended into the heights around it.
    if (const std::optional<float> noData = findUndeclaredNoData(job))
        more.insert(more.end(), {"-srcnodata", fmt::format("{}", double(*noData))});
    // The last keeps the values in the file's own unit, which is converted later.
    std::vector<const char*> words = {"-of", "VRT",     "-t_srs",     target.get(), "-r",       "bilinear",
                                      "-ot", "Float32", "-dstnodata", "nan",        "-novshift"};
    for (const std::string& word : more)
        words.push_back(word.c_str());
    words.push_back(nullptr);
    const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> options(
        TESSERA_GDAL(GDALWarpAppOptionsNew)(const_cast<char**>(words.data()), nullptr),
        TESSERA_GDAL(GDALWarpAppOptionsFree));
    void* source = m_file.get();
    m_session.restore("VRT");
    m_warped.reset(options ? TESSERA_GDAL(GDALWarp)("", nullptr, 1, &source, options.get(), nullptr) : nullptr);
    m_session.withdraw("VRT");
    if (!m_warped)
        fail("its projection cannot be turned into latitudes and longitudes.");
    isWarped = true;
    locate(job);
}

void RasterFile::readStrips(void* band, const JobControl& job,
                            const std::function<void(int, std::span<float>)>& take) const
{
    const int width = TESSERA_GDAL(GDALGetRasterBandXSize)(band);
    const int height = TESSERA_GDAL(GDALGetRasterBandYSize)(band);
    glm::ivec2 block(0);
    TESSERA_GDAL(GDALGetBlockSize)(band, &block.x, &block.y);
    // Whole rows of blocks if memory allows, so that none is decoded twice.
    const int usual = std::max(1, (1 << 20) / width / block.y) * block.y;
    const int rowsInAStrip = std::clamp((1 << 26) / width, 1, usual);
    Buffer<float> values;
    for (int first = 0, rows = 0; first < height; first += rows) {
        checkpoint(job, double(first) / height);
        rows = std::min(rowsInAStrip, height - first);
        values.resize(std::size_t(width) * rows);
        if (TESSERA_GDAL(GDALRasterIO)(band, GF_Read, 0, first, width, rows, values.data(), width, rows, GDT_Float32, 0,
                                       0) != CE_None)
            fail("the file is damaged or cut short.");
        take(first, values);
    }
}

std::shared_ptr<float[]> RasterFile::read(const glm::ivec2& wanted, const JobControl& job) const
{
    void* band = TESSERA_GDAL(GDALGetRasterBand)(m_warped ? m_warped.get() : m_file.get(), 1);
    std::shared_ptr<float[]> result(new float[std::size_t(wanted.x) * wanted.y]);
    // GDAL's own averaging would blend in the holes that are not declared.
    BoxFilter filter(size, wanted, result.get());
    const auto width = std::size_t(size.x);
    readStrips(band, job, [&](int firstRow, std::span<float> values) {
        markHoles(band, firstRow, values);
        if (wanted == size)
            std::ranges::copy(values, &result[firstRow * std::ptrdiff_t(width)]);
        for (std::size_t row = 0; wanted != size && row < values.size() / width; ++row)
            filter.addRow(firstRow + int(row), values.subspan(row * width, width));
    });
    return result;
}

void RasterFile::markHoles(void* band, int firstRow, std::span<float> values) const
{
    const std::optional<float> declared = declaredNoData(band);
    std::ranges::replace_if(
        values, [&](float value) { return isAbsurd(value) || (declared ? value == declared : isUsualNoData(value)); },
        NAN);
    if ((TESSERA_GDAL(GDALGetMaskFlags)(band) & GMF_PER_DATASET) == 0)
        return;
    std::vector<std::uint8_t> mask(values.size());
    const auto rows = int(values.size() / size.x);
    if (TESSERA_GDAL(GDALRasterIO)(TESSERA_GDAL(GDALGetMaskBand)(band), GF_Read, 0, firstRow, size.x, rows, mask.data(),
                                   size.x, rows, GDT_Byte, 0, 0) != CE_None)
        fail("the file is damaged or cut short.");
    for (std::size_t pixel = 0; pixel < values.size(); ++pixel)
        values[pixel] = mask[pixel] == 0 ? NAN : values[pixel];
}

} // namespace tessera::planet
