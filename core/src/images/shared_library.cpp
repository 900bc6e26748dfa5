#include "images/shared_library.h"

#include <tessera/error.h>

#include <dlfcn.h>
#include <fmt/format.h>

namespace tessera {

SharedLibrary::SharedLibrary(const char* name, const char* purpose) : m_handle(dlopen(name, RTLD_NOW | RTLD_LOCAL))
{
    if (!m_handle)
        throw Error(fmt::format("{} is needed {}, and cannot be loaded ({}). Install it.", name, purpose, dlerror()));
}

void* SharedLibrary::address(const char* name) const
{
    void* found = dlsym(m_handle, name);
    if (!found)
        throw Error(
            fmt::format("An installed library lacks {}. Install the version that Tessera was built with.", name));
    return found;
}

} // namespace tessera
