#include "scene/executor.h"

#include <algorithm>

namespace tessera::ui {

ThreadExecutor::ThreadExecutor(std::function<void()> finished) : m_finished(std::move(finished))
{
    // At least two, so that a long job does not hold up a short one.
    const unsigned count = std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
    for (unsigned worker = 0; worker < count; ++worker)
        m_workers.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

void ThreadExecutor::post(std::function<void()> task)
{
    const std::lock_guard lock(m_mutex);
    m_tasks.push_back(std::move(task));
    m_posted.notify_one();
}

void ThreadExecutor::work(const std::stop_token& stop)
{
    for (;;) {
        std::unique_lock lock(m_mutex);
        m_posted.wait(lock, stop, [this] { return !m_tasks.empty(); });
        if (stop.stop_requested())
            return;
        auto task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        task();
        task = nullptr;
        m_finished();
    }
}

} // namespace tessera::ui
