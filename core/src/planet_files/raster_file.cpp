#include "planet_files/raster_file.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "images/shared_library.h"

#include <cpl_conv.h>
#include <fmt/format.h>
#include <gdal.h>
#include <gdal_utils.h>
#include <ogr_srs_api.h>

#define TESSERA_GDAL(name) TESSERA_FUNCTION_OF(gdal(), name)

namespace tessera::planet {
namespace {

const SharedLibrary& gdal()
{
    static const SharedLibrary library = [] {
        const SharedLibrary loaded(TESSERA_LIBGDAL, "to read elevation");
        TESSERA_FUNCTION_OF(loaded, GDALAllRegister)();
        return loaded;
    }();
    return library;
}

/// While it lives, GDAL on this thread prints nothing, and follows no file's reference to an address on a network.
class GdalScope {
public:
    GdalScope()
    {
        TESSERA_GDAL(CPLPushErrorHandler)(TESSERA_GDAL(CPLQuietErrorHandler));
        TESSERA_GDAL(CPLErrorReset)();
        TESSERA_GDAL(CPLSetThreadLocalConfigOption)(onlyAddress, "none");
    }
    GdalScope(const GdalScope&) = delete;
    GdalScope& operator=(const GdalScope&) = delete;
    ~GdalScope()
    {
        TESSERA_GDAL(CPLSetThreadLocalConfigOption)(onlyAddress, nullptr);
        TESSERA_GDAL(CPLPopErrorHandler)();
    }

private:
    static constexpr const char* onlyAddress = "CPL_VSIL_CURL_ALLOWED_FILENAME";
};

/// Those of elevation. Others, such as VRT, may name any file or service.
constexpr const char* drivers[] = {"GTiff", "SRTMHGT",     "netCDF", "GSAG", "GSBG",    "GS7BG",
                                   "HFA",   "AAIGrid",     "EHdr",   "ENVI", "USGSDEM", "DTED",
                                   "PDS",   "JP2OpenJPEG", "XYZ",    "PNG",  "BT",      nullptr};

void closeDataset(void* dataset)
{
    const GdalScope scope;
    TESSERA_GDAL(GDALClose)(dataset);
}

/// GDAL is C, so nothing may be thrown through it.
int followReading(double fraction, const char*, void* job)
{
    try {
        checkpoint(*static_cast<const JobControl*>(job), fraction);
        return TRUE;
    } catch (const Cancelled&) {
        return FALSE;
    }
}

} // namespace

RasterFile::RasterFile(const std::filesystem::path& path)
    : m_name(path.string()), m_file(nullptr, closeDataset), m_warped(nullptr, closeDataset)
{
    const GdalScope scope;
    m_file.reset(TESSERA_GDAL(GDALOpenEx)(std::filesystem::absolute(path).string().c_str(),
                                          GDAL_OF_RASTER | GDAL_OF_READONLY, drivers, nullptr, nullptr));
    if (!m_file && lowerExtension(path) == ".hgt")
        fail("the file is damaged, or has lost its name, which must give its place as N46E007.hgt does.");
    if (!m_file)
        fail("the file is damaged, or holds no elevation in a known format.");
    if (TESSERA_GDAL(GDALGetRasterCount)(m_file.get()) == 0)
        fail("the file holds several grids, or none. Save the one with the heights as a GeoTIFF.");
    void* band = TESSERA_GDAL(GDALGetRasterBand)(m_file.get(), 1);
    scale = TESSERA_GDAL(GDALGetRasterScale)(band, nullptr);
    offset = TESSERA_GDAL(GDALGetRasterOffset)(band, nullptr);
    unit = TESSERA_GDAL(GDALGetRasterUnitType)(band);
    if (void* system = TESSERA_GDAL(GDALGetSpatialRef)(m_file.get())) {
        OGRErr failure = OGRERR_NONE;
        const double equatorial = TESSERA_GDAL(OSRGetSemiMajor)(system, &failure);
        radius = failure == OGRERR_NONE ? equatorial : 0;
        isMappedInFeet = std::abs(TESSERA_GDAL(OSRGetLinearUnits)(system, nullptr) - 0.3048) < 1e-3;
    }
    isInColor = TESSERA_GDAL(GDALGetRasterColorInterpretation)(band) > GCI_GrayIndex;
    requireWhole(path);
    locate();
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

void RasterFile::locate()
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
        warp();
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

void RasterFile::warp()
{
    // Those of the file's own body, which need not be the Earth.
    const std::unique_ptr<void, void (*)(void*)> degrees(
        TESSERA_GDAL(OSRCloneGeogCS)(TESSERA_GDAL(GDALGetSpatialRef)(m_file.get())),
        TESSERA_GDAL(OSRDestroySpatialReference));
    char* text = nullptr;
    if (!degrees || TESSERA_GDAL(OSRExportToWkt)(degrees.get(), &text) != OGRERR_NONE)
        fail("its projection is of no place on a globe.");
    const std::unique_ptr<char, void (*)(void*)> target(text, TESSERA_GDAL(VSIFree));
    const std::vector<std::string> grid = gridFor(degrees.get());
    std::vector<const char*> words = {"-of",      "VRT", "-t_srs",  target.get(), "-r",
                                      "bilinear", "-ot", "Float32", "-dstnodata", "nan"};
    for (const std::string& word : grid)
        words.push_back(word.c_str());
    words.push_back(nullptr);
    const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> options(
        TESSERA_GDAL(GDALWarpAppOptionsNew)(const_cast<char**>(words.data()), nullptr),
        TESSERA_GDAL(GDALWarpAppOptionsFree));
    void* source = m_file.get();
    m_warped.reset(options ? TESSERA_GDAL(GDALWarp)("", nullptr, 1, &source, options.get(), nullptr) : nullptr);
    if (!m_warped)
        fail("its projection cannot be turned into latitudes and longitudes.");
    isWarped = true;
    locate();
}

std::shared_ptr<float[]> RasterFile::read(const glm::ivec2& wanted, const JobControl& job) const
{
    const GdalScope scope;
    void* band = TESSERA_GDAL(GDALGetRasterBand)(m_warped ? m_warped.get() : m_file.get(), 1);
    const std::size_t count = std::size_t(wanted.x) * wanted.y;
    std::shared_ptr<float[]> values(new float[count]);
    GDALRasterIOExtraArg how;
    INIT_RASTERIO_EXTRA_ARG(how);
    how.eResampleAlg = GRIORA_Average;
    how.pfnProgress = followReading;
    how.pProgressData = const_cast<JobControl*>(&job);
    const CPLErr outcome = TESSERA_GDAL(GDALRasterIOEx)(band, GF_Read, 0, 0, size.x, size.y, values.get(), wanted.x,
                                                        wanted.y, GDT_Float32, 0, 0, &how);
    checkpoint(job, 1);
    if (outcome != CE_None)
        fail("the file is damaged or cut short.");

    markHoles(band, {values.get(), count}, wanted);
    return values;
}

void RasterFile::markHoles(void* band, std::span<float> values, const glm::ivec2& wanted) const
{
    int isDeclared = 0;
    const double declared = TESSERA_GDAL(GDALGetRasterNoDataValue)(band, &isDeclared);
    // The usual values often lose their declaration on the way. A true height that is one of them is only smoothed.
    const std::vector<float> noData = isDeclared == 0 ? std::vector<float>{-9999, -32767, -32768, 65535}
                                                      : std::vector{float(std::clamp(declared, -1e30, 1e30))};
    std::ranges::replace_if(
        values, [&](float value) { return !(std::abs(value) < 1e30F) || std::ranges::count(noData, value) > 0; }, NAN);
    if ((TESSERA_GDAL(GDALGetMaskFlags)(band) & GMF_PER_DATASET) == 0)
        return;
    std::vector<std::uint8_t> mask(values.size());
    if (TESSERA_GDAL(GDALRasterIO)(TESSERA_GDAL(GDALGetMaskBand)(band), GF_Read, 0, 0, size.x, size.y, mask.data(),
                                   wanted.x, wanted.y, GDT_Byte, 0, 0) != CE_None)
        fail("the file is damaged or cut short.");
    for (std::size_t pixel = 0; pixel < values.size(); ++pixel)
        values[pixel] = mask[pixel] == 0 ? NAN : values[pixel];
}

} // namespace tessera::planet
