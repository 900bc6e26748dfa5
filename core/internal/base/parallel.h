#pragma once

#include <tessera/job.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <vector>

namespace tessera::inline base {

/// Calls body(begin, end) on every `grain`-sized chunk of [0, count), reporting progress and honouring stop.
/// The chunks are the same for any thread count, so begin / grain can index per-chunk results.
void parallelFor(std::size_t count, std::size_t grain, const JobControl& job,
                 const std::function<void(std::size_t, std::size_t)>& body);

/// Calls body(index) for each index below `count`.
template <class Body>
void parallelForEach(std::size_t count, const JobControl& job, const Body& body, std::size_t grain = 16384)
{
    parallelFor(count, grain, job, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index)
            body(index);
    });
}

constexpr std::size_t chunkCount(std::size_t count, std::size_t grain)
{
    return (count + grain - 1) / grain;
}

/// The part of a job that fills its progress from `from` to `to`.
JobControl subJob(const JobControl& job, double from, double to);

/// The same job, for a step too short to show in its progress.
JobControl withoutProgress(const JobControl& job);

/// Reports progress from sequential code. Throws Cancelled if stop was requested.
void checkpoint(const JobControl& job, double fraction);

/// For files, which are parsed or printed in chunks but must be gone through in order. Calls make(chunk, slot) in
/// parallel, and then take(chunk, slot) for one chunk after another, while later ones are being made. Slots are used
/// again. It ends early if `take` returns false. If `make` throws, its chunk is taken first, so that a fault is met
/// where one thread would meet it. Progress is left to `take`.
template <class Slot, class Make, class Take>
void parallelInOrder(std::size_t chunks, const JobControl& job, const Make& make, const Take& take)
{
    constexpr std::size_t widestWave = 16;
    struct alignas(64) Entry {
        Slot slot;
        std::exception_ptr failure;
    };
    std::vector<Entry> ring(std::min(chunks, 2 * widestWave));
    const auto makeChunk = [&](std::size_t chunk) {
        Entry& entry = ring[chunk % ring.size()];
        try {
            make(chunk, entry.slot);
        } catch (...) {
            entry.failure = std::current_exception();
        }
    };
    std::size_t taken = 0;
    const auto takeUpTo = [&](std::size_t end) {
        while (taken < end) {
            Entry& entry = ring[taken % ring.size()];
            if (!take(taken, entry.slot))
                taken = chunks;
            else if (entry.failure)
                std::rethrow_exception(entry.failure);
            else
                ++taken;
        }
    };
    const auto hasEnded = [&] { return taken == chunks; };
    // Waves start narrow, so that little is wasted if it ends early.
    for (std::size_t made = 0; !hasEnded();) {
        const std::size_t wave = std::min({chunks - made, made + 1, widestWave});
        const auto runTask = [&](std::size_t task) { task == 0 ? takeUpTo(made) : makeChunk(made + task - 1); };
        parallelForEach(1 + wave, chunks > 1 ? withoutProgress(job) : JobControl{.stop = job.stop, .threads = 1},
                        runTask, 1);
        made += wave;
    }
}

} // namespace tessera::inline base
