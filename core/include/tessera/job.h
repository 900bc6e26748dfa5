#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

namespace tessera {

inline constexpr std::uint64_t defaultMaxTriangles = 100'000'000;

/// Steers a slow call. Results never depend on it.
struct JobControl {
    /// Once stop is requested, the call throws Cancelled.
    std::stop_token stop;
    /// Told the fraction done, from any thread, but never from two at once.
    std::function<void(double)> progress;
    /// The most threads to use; 0 is every core.
    int threads = 0;
};

} // namespace tessera
