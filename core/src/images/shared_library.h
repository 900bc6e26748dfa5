#pragma once

#include <string>

namespace tessera::inline images {

/// A library that few jobs need, so that the others do not wait for it at start-up. It is never unloaded.
class SharedLibrary {
public:
    /// `purpose` is as in "for TIFF images". Throws Error if the library is not installed.
    SharedLibrary(const char* name, const char* purpose);

    /// Throws Error if it has no such function.
    template <class Function>
    [[nodiscard]] Function* find(const char* name) const
    {
        return reinterpret_cast<Function*>(address(name));
    }

private:
    [[nodiscard]] void* address(const char* name) const;

    void* m_handle;
};

} // namespace tessera::inline images

/// A function of the library, with the type that its header declares.
#define TESSERA_FUNCTION_OF(library, name) (library).find<decltype(name)>(#name)
