#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tessera::ui {

/// Runs a scene's slow work. Tasks do not throw.
class Executor {
public:
    virtual ~Executor() = default;
    virtual void post(std::function<void()> task) = 0;
    /// Nobody watches the frames on the way, so a scene may go straight to the last.
    [[nodiscard]] virtual bool isInline() const { return false; }
};

/// Finishes each task before post() returns, so that commands need not wait.
class InlineExecutor final : public Executor {
public:
    void post(std::function<void()> task) override { task(); }
    [[nodiscard]] bool isInline() const override { return true; }
};

/// Runs tasks on worker threads, in order. On destruction it waits for those that have started and drops the rest.
class ThreadExecutor final : public Executor {
public:
    /// `finished` is called on the worker after each task.
    explicit ThreadExecutor(std::function<void()> finished);
    void post(std::function<void()> task) override;

private:
    void work(const std::stop_token& stop);

    std::function<void()> m_finished;
    std::mutex m_mutex;
    std::condition_variable_any m_posted;
    std::deque<std::function<void()>> m_tasks;
    std::vector<std::jthread> m_workers;
};

} // namespace tessera::ui
