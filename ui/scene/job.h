#pragma once

#include "scene/executor.h"

#include <tessera/error.h>
#include <tessera/job.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <utility>

namespace tessera::ui {

/// What slow work runs on, and within.
struct JobContext {
    Executor* executor = nullptr;
    int threads = 0;
    std::uint64_t maxTriangles = defaultMaxTriangles;
    /// Cancels every job.
    std::stop_token stop;
};

/// One piece of work in progress. Destroying it cancels the work, which must therefore own its inputs.
template <class Result>
class Job {
public:
    Job(const JobContext& jobContext, std::function<Result(const JobControl&)> work)
    {
        jobContext.executor->post([state = m_state, work = std::move(work), threads = jobContext.threads,
                                   stop = jobContext.stop] {
            const std::stop_callback relay(stop, [&] { state->stop.request_stop(); });
            try {
                if (state->stop.stop_requested())
                    throw Cancelled();
                state->result = work({state->stop.get_token(), [&](double done) { state->progress = done; }, threads});
            } catch (...) {
                state->failure = std::current_exception();
            }
            state->finished = true;
        });
    }
    ~Job() { cancel(); }
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    void cancel() { m_state->stop.request_stop(); }
    [[nodiscard]] bool finished() const { return m_state->finished; }
    /// Of a finished job.
    [[nodiscard]] bool failed() const { return m_state->failure != nullptr; }
    [[nodiscard]] double progress() const { return m_state->progress; }
    [[nodiscard]] auto age() const { return std::chrono::steady_clock::now() - m_start; }

    /// Hands over the result of a finished job, or throws what the work threw.
    Result take()
    {
        if (m_state->failure)
            std::rethrow_exception(m_state->failure);
        return std::move(m_state->result);
    }

private:
    struct State {
        std::stop_source stop;
        std::atomic<double> progress = 0;
        std::atomic<bool> finished = false;
        Result result{};
        std::exception_ptr failure;
    };
    std::shared_ptr<State> m_state = std::make_shared<State>();
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

/// A value that is rebuilt in the background whenever its key changes. The old value stays until the new is ready.
template <class Key, class Result>
class AsyncValue {
public:
    /// Starts build(key, job) unless that key is built or being built, and cancels any older build.
    /// Returns whether value() is the one for this key. Throws what a build threw.
    template <class Build>
    bool request(const JobContext& jobContext, const Key& key, Build build)
    {
        if (m_builtKey == key) {
            m_job.reset();
            return true;
        }
        if (!m_job || !(m_pendingKey == key)) {
            m_job.reset();
            m_job = std::make_unique<Job<Result>>(jobContext,
                                                  [key, build](const JobControl& job) { return build(key, job); });
            m_pendingKey = key;
        }
        if (!m_job->finished())
            return false;
        m_value = std::exchange(m_job, nullptr)->take();
        m_builtKey = key;
        return true;
    }

    /// The same for a key that is being dragged. A young build is left to finish, and becomes value() on the way, or a
    /// steady drag would show nothing until it ended.
    template <class Build>
    bool follow(const JobContext& jobContext, const Key& key, Build build)
    {
        if (m_job && !(m_builtKey == key) && !(m_pendingKey == key)) {
            if (!m_job->finished() && m_job->age() < std::chrono::milliseconds(1500))
                return false;
            if (m_job->finished() && !m_job->failed())
                request(jobContext, Key(*m_pendingKey), build);
        }
        return request(jobContext, key, build);
    }

    /// Of the build that is running, or that ran last.
    [[nodiscard]] const std::optional<Key>& pendingKey() const { return m_pendingKey; }

    /// Default-constructed until the first build ends.
    [[nodiscard]] const Result& value() const { return m_value; }
    [[nodiscard]] std::optional<double> progress() const
    {
        return m_job ? std::optional(m_job->progress()) : std::nullopt;
    }
    void cancel() { m_job.reset(); }

private:
    std::optional<Key> m_builtKey;
    std::optional<Key> m_pendingKey;
    std::unique_ptr<Job<Result>> m_job;
    Result m_value{};
};

} // namespace tessera::ui
