#pragma once

#include <condition_variable>
#include <mutex>

namespace tessera::app {

/// Lets threads work on numbered items at once, and finish them in order.
class Turns {
public:
    [[nodiscard]] bool isTurnOf(std::size_t item) const
    {
        const std::lock_guard lock(m_mutex);
        return m_current == item;
    }

    void waitFor(std::size_t item) const
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [&] { return m_current == item; });
    }

    /// For the item whose turn it is.
    void pass()
    {
        const std::lock_guard lock(m_mutex);
        ++m_current;
        m_changed.notify_all();
    }

private:
    mutable std::mutex m_mutex;
    mutable std::condition_variable m_changed;
    std::size_t m_current = 0;
};

} // namespace tessera::app
