// One libFuzzer target for each reader, picked by TESSERA_FUZZED_FILE. Only Error may leave it.

#include "formats/input.h"
#include "mesh/summary.h"
#include "skin/pose.h"

#include <tessera/error.h>
#include <tessera/subdivide.h>

#ifndef TESSERA_FUZZED_FILE
#define TESSERA_FUZZED_FILE "model.smd"
#endif

using namespace tessera;

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size)
{
    const JobControl job{.threads = 1};
    Model model;
    try {
        model = readModelBytes(TESSERA_FUZZED_FILE, {bytes, size}, {.maxTriangles = 2000}, job).model;
    } catch (const Error&) {
        return 0;
    }
    // What a reader accepts, the rest of the library must take.
    summarize(model);
    for (const Clip& clip : model.clips)
        poseAt(model, &clip, 0.1);
    try {
        model = subdivide(model, {.scheme = Scheme(size % 3)}, job);
        limitInfluences(model, 2, job);
    } catch (const LimitError&) {
    }
    return 0;
}
