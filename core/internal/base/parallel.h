#pragma once

#include <tessera/job.h>

#include <cstddef>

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

} // namespace tessera
