#pragma once

#include "images/shared_library.h"

#include <mutex>
#include <string_view>
#include <vector>

#define TESSERA_GDAL(name) TESSERA_FUNCTION_OF(tessera::planet::gdal(), name)

namespace tessera::planet {

/// Loaded by the first call.
const SharedLibrary& gdal();

/// While it lives, GDAL on this thread prints nothing and reaches no network, and it has only the drivers for
/// elevation. A file can make GDAL open others with any driver that is registered, and many name services or further
/// files. That list is the whole program's, so there is one session at a time.
class GdalSession {
public:
    GdalSession();
    GdalSession(const GdalSession&) = delete;
    GdalSession& operator=(const GdalSession&) = delete;
    ~GdalSession();

    /// Takes one more driver off the list. What it has opened stays usable.
    void withdraw(const char* driver);
    /// Puts one back, until it is withdrawn again.
    void restore(const char* driver);

private:
    std::unique_lock<std::mutex> m_lock;
    std::vector<void*> m_withdrawn;
};

} // namespace tessera::planet
