#include "images/shared_library.h"

#include "base/os.h"

#include <tessera/error.h>

#include <fmt/format.h>

namespace tessera::inline images {

SharedLibrary::SharedLibrary(const char* name, const char* purpose)
{
    std::string cause;
    m_handle = os::loadLibrary(name, cause);
    if (!m_handle)
        throw Error(fmt::format("{} is needed {}, and cannot be loaded ({}). Install it.", name, purpose, cause));
}

void* SharedLibrary::address(const char* name) const
{
    void* found = os::findFunction(m_handle, name);
    if (!found)
        throw Error(
            fmt::format("An installed library lacks {}. Install the version that Tessera was built with.", name));
    return found;
}

} // namespace tessera::inline images
