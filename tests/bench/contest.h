#pragma once

#include <tessera/job.h>

#include <functional>
#include <memory>
#include <string>

namespace tessera::bench {

/// Returns its result, which is freed after the clock has stopped.
using Work = std::function<std::shared_ptr<void>()>;

template <class Make>
Work keeping(Make make)
{
    return [make] { return std::make_shared<decltype(make())>(make()); };
}

/// Tessera and a peer on the same job.
struct Contest {
    std::string name;
    std::string against;
    /// The least that the peer's time over Tessera's should be; 0 if there is no target.
    double target = 0;
    Work ours;
    Work peer;
    /// Whether the two results, as they were returned, agree. Null if they are not meant to.
    std::function<bool(const void* ours, const void* peer)> agree;
    /// Of each side; the median counts.
    int rounds = 9;
};

template <class Ours, class Peers = Ours, class Check>
auto comparing(Check check)
{
    return [check](const void* ours, const void* peer) {
        return check(*static_cast<const Ours*>(ours), *static_cast<const Peers*>(peer));
    };
}

void enter(Contest contest);

/// Every core, or one thread under --one-thread.
const JobControl& job();

// Each enters its contests.
void enterGeometry();
void enterAdaptive();
void enterEmbossing();
void enterScaling();
void enterReading();
void enterTerrain();
void enterOcclusion();
void enterDrawing();
void enterCommands();

/// Prints the peak memory of the geometry jobs. False if one is over its limit.
bool reportMemory();
/// One of its jobs, for which it starts this program again.
void printFootprint(std::string_view name, bool tenfold);
/// Prints the cache misses of their triangle orders.
void reportVertexCache();

} // namespace tessera::bench
