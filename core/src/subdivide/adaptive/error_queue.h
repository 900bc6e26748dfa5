#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace tessera::inline subdivision {

/// Triangles in buckets of nearly equal error. An entry stays when its triangle changes, so the caller checks each one.
class ErrorQueue {
public:
    /// Sixteen for each doubling.
    static std::uint32_t bucketOf(float error) { return std::bit_cast<std::uint32_t>(error) >> 19; }

    /// Leaves out an error that is not above 0.
    void push(std::uint32_t triangle, float error)
    {
        if (!(error > 0))
            return;
        const std::uint32_t bucket = bucketOf(error);
        if (bucket >= m_buckets.size())
            m_buckets.resize(bucket + 1);
        m_buckets[bucket].push_back(triangle);
    }

    [[nodiscard]] bool empty() const { return m_buckets.empty(); }
    /// The number of the bucket that pop() gives, which may be an empty one.
    [[nodiscard]] std::uint32_t top() const { return std::uint32_t(m_buckets.size() - 1); }

    std::vector<std::uint32_t> pop()
    {
        std::vector<std::uint32_t> triangles = std::move(m_buckets.back());
        m_buckets.pop_back();
        return triangles;
    }

private:
    std::vector<std::vector<std::uint32_t>> m_buckets;
};

} // namespace tessera::inline subdivision
