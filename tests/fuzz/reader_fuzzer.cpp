// The libFuzzer target, for the format whose extension TESSERA_FUZZED_FORMAT holds. Only Error may leave a reader.

#include "formats/read_model.h"
#include "support/random_edit.h"

#include <tessera/inspect.h>
#include <tessera/pose.h>
#include <tessera/subdivide.h>

#include <unistd.h>

#include <algorithm>

using namespace tessera;

namespace {

/// Whatever is written into it goes when the process ends.
struct ScratchFolder {
    ScratchFolder() { std::filesystem::create_directory(path); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path = std::filesystem::temp_directory_path() / ("tessera-fuzz-" + std::to_string(getpid()));
};

/// The writer of the same format starts from what the file held, which a reader has not all checked.
void editAndWrite(Model model, const std::string& extension, unsigned seed, const JobControl& job)
{
    static const ScratchFolder scratch;
    std::mt19937 engine(seed);
    for (unsigned edit = 0; edit < seed % 4; ++edit)
        test::editAtRandom(model, engine);
    const bool isWritable = std::ranges::count(fileFormats(FileAccess::Write), findFormat("model" + extension)) > 0;
    try {
        writeModel(model, scratch.path / ("model" + (isWritable ? extension : ".glb")), {.fps = 0.001}, job);
    } catch (const FileError&) { // such as for a model that has been emptied
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size)
{
    const char* variable = std::getenv("TESSERA_FUZZED_FORMAT");
    const std::string extension = variable ? variable : "";
    const JobControl job{.threads = 1};
    const std::string path = "no-folder/model" + extension;
    requireFormat(path, FileAccess::Read);
    Model model;
    try {
        model = readModelBytes(path, {bytes, size}, {.maxTriangles = 2000}, job).model;
    } catch (const Error&) {
        return 0;
    }
    // What a reader accepts, the rest of the library must take.
    static_cast<void>(findEdgeFaults(model, job));
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip)
        static_cast<void>(poseAt(model, int(clip), 0.1));
    try {
        model = subdivide(model, {.scheme = Scheme(size % 3)}, job);
        limitInfluences(model, 2, job);
        editAndWrite(std::move(model), extension, unsigned(std::hash<std::string_view>()({bytes, size})), job);
    } catch (const LimitError&) {
    }
    return 0;
}
