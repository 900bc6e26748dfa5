#include "base/parallel.h"

#include <tessera/error.h>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cassert>
#include <future>
#include <mutex>

namespace tessera::inline base {

namespace {

#ifdef __SANITIZE_THREAD__
// The packaged oneTBB hides its synchronisation from ThreadSanitizer, which would then report races everywhere.
template <class Run>
void runOnThreads(std::size_t chunks, int threads, const Run& run)
{
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> workers(std::size_t(threads > 0 ? threads : 3));
    for (std::future<void>& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (std::size_t chunk = next++; chunk < chunks; chunk = next++)
                run(chunk);
        });
    }
    for (std::future<void>& worker : workers)
        worker.get();
}
#else
template <class Run>
void runOnThreads(std::size_t chunks, int threads, const Run& run)
{
    const auto runAll = [&] { tbb::parallel_for(std::size_t{0}, chunks, run); };
    if (threads > 1 && threads < tbb::this_task_arena::max_concurrency())
        tbb::task_arena(threads).execute(runAll);
    else
        runAll();
}
#endif

} // namespace

void parallelFor(std::size_t count, std::size_t grain, const JobControl& job,
                 const std::function<void(std::size_t, std::size_t)>& body)
{
    assert(grain > 0);
    const std::size_t chunks = chunkCount(count, grain);
    std::mutex progressMutex;
    std::size_t done = 0;
    const auto runChunk = [&](std::size_t chunk) {
        if (job.stop.stop_requested())
            throw Cancelled();
        body(chunk * grain, std::min(count, (chunk + 1) * grain));
        if (job.progress) {
            const std::lock_guard lock(progressMutex);
            job.progress(double(++done) / double(chunks));
        }
    };

    if (chunks <= 1 || job.threads == 1) {
        for (std::size_t chunk = 0; chunk < chunks; ++chunk)
            runChunk(chunk);
    } else {
        runOnThreads(chunks, job.threads, runChunk);
    }
}

JobControl subJob(const JobControl& job, double from, double to)
{
    assert(!(from > to));
    JobControl part = job;
    if (job.progress)
        part.progress = [whole = job.progress, from, to](double fraction) { whole(from + (to - from) * fraction); };
    return part;
}

JobControl withoutProgress(const JobControl& job)
{
    return {.stop = job.stop, .threads = job.threads};
}

void checkpoint(const JobControl& job, double fraction)
{
    if (job.stop.stop_requested())
        throw Cancelled();
    if (job.progress)
        job.progress(fraction);
}

} // namespace tessera::inline base
