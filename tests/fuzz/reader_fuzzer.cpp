// The libFuzzer target, for the format whose extension TESSERA_FUZZED_FORMAT holds. Only Error may leave a reader.

#include "formats/read_model.h"
#include "support/random_edit.h"

#include <tessera/inspect.h>
#include <tessera/pose.h>
#include <tessera/subdivide.h>

#include <unistd.h>

#include <algorithm>
#include <fstream>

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

const std::filesystem::path& scratchFolder()
{
    static const ScratchFolder folder;
    return folder.path;
}

/// A script and a flex file mean nothing alone, so they get the files of a model to go with.
Model readFuzzed(const std::string& extension, const std::string& bytes, const JobControl& job)
{
    const std::filesystem::path tree = TESSERA_SOURCE_DIR "/tests/data/guard";
    const std::string name = "model" + extension;
    ReadOptions options{.maxTriangles = 2000};
    if (findFormat(name)->isFlexFile) {
        std::ofstream(options.flexes.emplace_back(scratchFolder() / name), std::ios::binary) << bytes;
        return readModel(tree / "body.smd", options, job).model;
    }
    options.confine = findFormat(name)->isScript;
    return readModelBytes((options.confine ? tree : "no-folder") / name, Buffer<char>(bytes), options, job).model;
}

/// The writer of the same format starts from what the file held, which a reader has not all checked.
void editAndWrite(Model model, const std::string& extension, unsigned seed, const JobControl& job)
{
    std::mt19937 engine(seed);
    for (unsigned edit = 0; edit < seed % 4; ++edit)
        test::editAtRandom(model, engine);
    const FileFormat* format = findFormat("model" + extension);
    const bool isWritable = std::ranges::count(fileFormats(FileAccess::Write), format) > 0;
    const std::string other = format->isFlexFile ? ".smd" : ".glb";
    try {
        writeModel(model, scratchFolder() / ("model" + (isWritable ? extension : other)), {.fps = 0.001}, job);
    } catch (const FileError&) { // such as for a model that has been emptied
    } catch (const OptionError&) {
        // A script's meshes must keep to the bones of their files.
        if (!format->isScript)
            throw;
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size)
{
    const char* variable = std::getenv("TESSERA_FUZZED_FORMAT");
    const std::string extension = variable ? variable : "";
    const JobControl job{.threads = 1};
    if (!findFormat("model" + extension))
        throw OptionError("Set TESSERA_FUZZED_FORMAT to an extension, such as .glb.");
    Model model;
    try {
        model = readFuzzed(extension, {bytes, size}, job);
    } catch (const Error&) {
        return 0;
    }
    // What a reader accepts, the rest of the library must take.
    static_cast<void>(findEdgeFaults(model, job));
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip)
        static_cast<void>(poseAt(model, int(clip), 0.1));
    try {
        model = subdivide(model, {.scheme = Scheme(size % (std::size_t(Scheme::CatmullClark) + 1))}, job);
        limitInfluences(model, 2, job);
        editAndWrite(std::move(model), extension, unsigned(std::hash<std::string_view>()({bytes, size})), job);
    } catch (const LimitError&) {
    }
    return 0;
}
