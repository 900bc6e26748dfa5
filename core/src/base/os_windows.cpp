#include "base/os.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <cerrno>

namespace tessera::os {
namespace {

Endings handlers;

HANDLE handleOf(std::FILE* file)
{
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

std::error_code lastError()
{
    return {int(GetLastError()), std::system_category()};
}

/// Windows calls this on a thread of its own. FALSE leaves the event to the default handler, which ends the program.
BOOL WINAPI onConsoleEvent(DWORD event)
{
    if ((event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && handlers.interrupt())
        return TRUE;
    handlers.tidyUp();
    return FALSE;
}

/// The C library's own files cannot be removed or replaced while they are open. These can, as on POSIX.
File openShared(const std::filesystem::path& path, DWORD access, DWORD disposition, const char* mode)
{
    const HANDLE handle = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                      nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        errno = lastError().default_error_condition().value();
        return nullptr;
    }
    return File(_fdopen(_open_osfhandle(reinterpret_cast<intptr_t>(handle), _O_BINARY), mode));
}

} // namespace

/// Large pages need a privilege that users do not have.
void adviseHugePages(void*, std::size_t) {}

std::filesystem::path pathOf(std::string_view text)
{
    std::wstring wide(text.size(), 0);
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), int(text.size()), wide.data(), int(wide.size())));
    return wide;
}

std::filesystem::path storedName(const std::filesystem::path& path)
{
    WIN32_FIND_DATAW found;
    const HANDLE search = FindFirstFileW(path.c_str(), &found);
    if (search == INVALID_HANDLE_VALUE)
        return path.filename();
    FindClose(search);
    // For "..", what is found is the name of that folder.
    const bool isSameName = CompareStringOrdinal(found.cFileName, -1, path.filename().c_str(), -1, TRUE) == CSTR_EQUAL;
    return isSameName ? found.cFileName : path.filename();
}

File openToRead(const std::filesystem::path& path)
{
    return openShared(path, GENERIC_READ, OPEN_EXISTING, "rb");
}

File createFile(const std::filesystem::path& path)
{
    return openShared(path, GENERIC_WRITE, CREATE_NEW, "wb");
}

bool readAt(std::FILE* file, std::uint64_t offset, std::span<char> bytes)
{
    while (!bytes.empty()) {
        OVERLAPPED place{};
        place.Offset = DWORD(offset);
        place.OffsetHigh = DWORD(offset >> 32);
        DWORD got = 0;
        const auto wanted = DWORD(std::min<std::size_t>(bytes.size(), MAXLONG));
        if (!ReadFile(handleOf(file), bytes.data(), wanted, &got, &place) || got == 0) {
            errno = EIO;
            return false;
        }
        bytes = bytes.subspan(got);
        offset += got;
    }
    return true;
}

bool syncToDisk(std::FILE* file)
{
    return _commit(_fileno(file)) == 0;
}

bool deniesWriting(const std::filesystem::path& path)
{
    return !openShared(path, GENERIC_WRITE, OPEN_EXISTING, "ab") && GetLastError() == ERROR_ACCESS_DENIED;
}

std::optional<FileId> fileId(const std::filesystem::path& path)
{
    const HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        return std::nullopt;
    BY_HANDLE_FILE_INFORMATION about{};
    const bool isKnown = GetFileInformationByHandle(file, &about) != 0;
    CloseHandle(file);
    const FileId id(about.dwVolumeSerialNumber, std::uint64_t{about.nFileIndexHigh} << 32 | about.nFileIndexLow);
    return isKnown ? std::optional(id) : std::nullopt;
}

std::filesystem::path homeFolder()
{
    const wchar_t* const home = _wgetenv(L"USERPROFILE");
    return home ? home : L"";
}

std::error_code replaceFile(const std::filesystem::path& from, const std::filesystem::path& to)
{
    // Virus scanners and indexers hold a new file open for a moment.
    constexpr int attempts = 20;
    for (int attempt = 1; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); ++attempt) {
        const std::error_code error = lastError();
        if (attempt == attempts || (error.value() != ERROR_SHARING_VIOLATION && error.value() != ERROR_ACCESS_DENIED))
            return error;
        Sleep(50);
    }
    return {};
}

void* loadLibrary(const char* name, std::string& cause)
{
    const HMODULE library = LoadLibraryW(pathOf(name).c_str());
    if (!library)
        cause = lastError().message();
    return library;
}

void* findFunction(void* library, const char* name)
{
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

bool isTerminal(std::FILE* stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handleOf(stream), &mode) &&
           SetConsoleMode(handleOf(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void printUtf8()
{
    // The console outlives the program, and keeps its code page.
    static const UINT before = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] {
        std::fflush(nullptr);
        SetConsoleOutputCP(before);
    });
}

void handleEndings(const Endings& endings)
{
    handlers = endings;
    SetConsoleCtrlHandler(onConsoleEvent, TRUE);
}

} // namespace tessera::os

#endif
