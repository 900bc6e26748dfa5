#include "planet_files/gdal_session.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <fmt/format.h>
#include <gdal.h>

#include <algorithm>
#include <random>

namespace tessera::planet {
namespace {

constexpr std::string_view elevationDrivers[] = {"GTiff", "SRTMHGT",     "netCDF", "GSAG", "GSBG",    "GS7BG",
                                                 "HFA",   "AAIGrid",     "EHdr",   "ENVI", "USGSDEM", "DTED",
                                                 "PDS",   "JP2OpenJPEG", "XYZ",    "PNG",  "BT"};

/// GDAL's file systems for networks each heed one of these. No address can match what they are set to.
constexpr const char* addressFilters[] = {"CPL_VSIL_CURL_ALLOWED_FILENAME", "CPL_VSIL_CURL_ALLOWED_EXTENSIONS"};

std::mutex sessionMutex;

/// For every other request, such as one for a cloud's credentials.
CPLHTTPResult* refuseRequest(const char*, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc, void*, void*)
{
    auto* const result = static_cast<CPLHTTPResult*>(TESSERA_GDAL(CPLCalloc)(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    result->pszErrBuf = TESSERA_GDAL(CPLStrdup)("Tessera fetches nothing");
    return result;
}

std::string_view nameOfDriver(void* driver)
{
    return TESSERA_GDAL(GDALGetDriverShortName)(driver);
}

} // namespace

const SharedLibrary& gdal()
{
    static const SharedLibrary library = [] {
        const SharedLibrary loaded(TESSERA_LIBGDAL, "to read elevation");
        TESSERA_FUNCTION_OF(loaded, CPLPushErrorHandler)(TESSERA_FUNCTION_OF(loaded, CPLQuietErrorHandler));
        TESSERA_FUNCTION_OF(loaded, GDALAllRegister)();
        TESSERA_FUNCTION_OF(loaded, CPLPopErrorHandler)();
        return loaded;
    }();
    return library;
}

GdalSession::GdalSession() : m_lock(sessionMutex)
{
    TESSERA_GDAL(CPLPushErrorHandler)(TESSERA_GDAL(CPLQuietErrorHandler));
    TESSERA_GDAL(CPLErrorReset)();
    TESSERA_GDAL(CPLHTTPPushFetchCallback)(refuseRequest, nullptr);
    std::random_device random;
    const std::string unmatched = fmt::format("{}-{}", random(), random());
    for (const char* filter : addressFilters)
        TESSERA_GDAL(CPLSetThreadLocalConfigOption)(filter, unmatched.c_str());
    for (int index = 0; index < TESSERA_GDAL(GDALGetDriverCount)(); ++index) {
        if (void* driver = TESSERA_GDAL(GDALGetDriver)(index);
            std::ranges::count(elevationDrivers, nameOfDriver(driver)) == 0)
            m_withdrawn.push_back(driver);
    }
    std::ranges::for_each(m_withdrawn, TESSERA_GDAL(GDALDeregisterDriver));
}

GdalSession::~GdalSession()
{
    std::ranges::for_each(m_withdrawn, TESSERA_GDAL(GDALRegisterDriver));
    for (const char* filter : addressFilters)
        TESSERA_GDAL(CPLSetThreadLocalConfigOption)(filter, nullptr);
    TESSERA_GDAL(CPLHTTPPopFetchCallback)();
    TESSERA_GDAL(CPLPopErrorHandler)();
}

void GdalSession::withdraw(const char* driver)
{
    if (void* found = TESSERA_GDAL(GDALGetDriverByName)(driver)) {
        m_withdrawn.push_back(found);
        TESSERA_GDAL(GDALDeregisterDriver)(found);
    }
}

void GdalSession::restore(const char* driver)
{
    if (const auto found = std::ranges::find(m_withdrawn, driver, nameOfDriver); found != m_withdrawn.end()) {
        TESSERA_GDAL(GDALRegisterDriver)(*found);
        m_withdrawn.erase(found);
    }
}

} // namespace tessera::planet
