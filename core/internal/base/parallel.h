#pragma once

#include <tessera/job.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <vector>

namespace tessera {

/// Calls body(begin, end) on every `grain`-sized piece of [0, count), reporting progress and honouring stop.
/// The pieces are the same for any thread count, so begin / grain can index per-piece results.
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

constexpr std::size_t pieceCount(std::size_t count, std::size_t grain)
{
    return (count + grain - 1) / grain;
}

/// The part of a job that fills its progress from `from` to `to`.
JobControl subJob(const JobControl& job, double from, double to);

/// The same job, for a step too short to show in its progress.
JobControl withoutProgress(const JobControl& job);

/// Reports progress from sequential code. Throws Cancelled if stop was requested.
void checkpoint(const JobControl& job, double fraction);

/// For files, which are parsed or printed in pieces but must be gone through in order. Calls make(piece, slot) in
/// parallel, and then take(piece, slot) for one piece after another, while later ones are being made. Slots are used
/// again. It ends early if `take` returns false. If `make` throws, its piece is taken first, so that a fault is met
/// where one thread would meet it. Progress is left to `take`.
template <class Slot, class Make, class Take>
void parallelInOrder(std::size_t pieces, const JobControl& job, const Make& make, const Take& take)
{
    constexpr std::size_t widestWave = 16;
    struct alignas(64) Entry {
        Slot slot;
        std::exception_ptr failure;
    };
    std::vector<Entry> ring(std::min(pieces, 2 * widestWave));
    const auto makePiece = [&](std::size_t piece) {
        Entry& entry = ring[piece % ring.size()];
        try {
            make(piece, entry.slot);
        } catch (...) {
            entry.failure = std::current_exception();
        }
    };
    std::size_t taken = 0;
    const auto takeUpTo = [&](std::size_t end) {
        while (taken < end) {
            Entry& entry = ring[taken % ring.size()];
            if (!take(taken, entry.slot))
                taken = pieces;
            else if (entry.failure)
                std::rethrow_exception(entry.failure);
            else
                ++taken;
        }
    };
    const auto hasEnded = [&] { return taken == pieces; };
    // Waves start narrow, so that little is wasted if it ends early.
    for (std::size_t made = 0; !hasEnded();) {
        const std::size_t wave = std::min({pieces - made, made + 1, widestWave});
        const auto runTask = [&](std::size_t task) { task == 0 ? takeUpTo(made) : makePiece(made + task - 1); };
        parallelForEach(1 + wave, pieces > 1 ? withoutProgress(job) : JobControl{.stop = job.stop, .threads = 1},
                        runTask, 1);
        made += wave;
    }
}

} // namespace tessera
