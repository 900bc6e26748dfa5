#include <tessera/buffer.h>

#include "base/os.h"

namespace tessera::detail {
namespace {

constexpr std::size_t hugePage = std::size_t{2} << 20;

} // namespace

void* allocateBuffer(std::size_t bytes)
{
    if (bytes < hugePage)
        return ::operator new(bytes);
    // Faulting in 4 KiB pages costs several times more than filling them.
    void* memory = ::operator new(bytes, std::align_val_t(hugePage));
    os::adviseHugePages(memory, bytes);
    return memory;
}

void freeBuffer(void* memory, std::size_t bytes) noexcept
{
    if (bytes < hugePage)
        ::operator delete(memory);
    else
        ::operator delete(memory, std::align_val_t(hugePage));
}

} // namespace tessera::detail
