#include "render/render_thread.h"

#include "render/gl/render_target.h"

#include <tessera/error.h>

#include <array>
#include <future>

namespace tessera::ui {
namespace {

/// The GPU waits, and the caller does not.
void orderAfter(Fence fence)
{
    if (!fence)
        return;
    glWaitSync(static_cast<GLsync>(fence), 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(static_cast<GLsync>(fence));
}

/// Flushed, or another context could wait for it for ever.
Fence makeFence()
{
    const Fence fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    return fence;
}

/// Two pictures, of which one is on show while the other is drawn.
class SwapChain {
public:
    void draw(Renderer& renderer, const Frame& frame, RenderThread::Drawn& drawn)
    {
        // Waiting for the frame before keeps the GPU at most one behind. Its time stands in for this one's.
        GLuint64 nanoseconds = 0;
        if (std::exchange(m_isTimed, true))
            glGetQueryObjectui64v(m_timer.name(), GL_QUERY_RESULT, &nanoseconds);
        drawn.milliseconds = double(nanoseconds) / 1e6;

        glBeginQuery(GL_TIME_ELAPSED, m_timer.name());
        const std::shared_ptr<void> endQuery(nullptr, [](void*) { glEndQuery(GL_TIME_ELAPSED); });
        const RenderTarget& target = RenderTarget::atLeast(m_targets[m_next], frame.size, 0);
        drawn.report = renderer.draw(frame, target.framebuffer());
        drawn.shared = {target.color(), frame.size, makeFence()};
        m_next = 1 - m_next;
    }

private:
    std::array<std::optional<RenderTarget>, 2> m_targets;
    std::size_t m_next = 0;
    GlQuery m_timer;
    bool m_isTimed = false;
};

} // namespace

Fence takeOver(SharedPicture& picture)
{
    const Fence released = makeFence();
    orderAfter(std::exchange(picture.drawn, nullptr));
    return released;
}

void showPicture(const SharedPicture& picture, unsigned framebuffer, const glm::ivec2& size)
{
    // Framebuffers are not shared between contexts.
    const GlFramebuffer source;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source.name());
    glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, picture.renderbuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, picture.size.x, picture.size.y, 0, 0, size.x, size.y, GL_COLOR_BUFFER_BIT,
                      picture.size == size ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

/// All that lives on the thread. It starts with the first task, so that a failure has someone to go to.
class RenderThread::Worker {
public:
    Worker(const MakeContext& makeContext, Delivery delivery) : m_makeContext(makeContext), m_delivery(delivery) {}

    Renderer& renderer()
    {
        if (!m_context)
            m_context = m_makeContext();
        return m_renderer ? *m_renderer : m_renderer.emplace();
    }

    Drawn draw(const Frame& frame, Fence released)
    {
        Drawn drawn;
        Renderer& own = renderer();
        orderAfter(released);
        const auto start = std::chrono::steady_clock::now();
        if (m_delivery == Delivery::Pixels)
            drawn.report = own.capture(frame, &drawn.pixels);
        else
            (m_chain ? *m_chain : m_chain.emplace()).draw(own, frame, drawn);
        const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
        drawn.milliseconds = std::max(drawn.milliseconds, taken.count());
        return drawn;
    }

private:
    const MakeContext& m_makeContext;
    Delivery m_delivery;
    std::shared_ptr<void> m_context;
    std::optional<Renderer> m_renderer;
    std::optional<SwapChain> m_chain;
};

RenderThread::RenderThread(MakeContext makeContext, Delivery delivery)
    : m_thread(&RenderThread::run, this, std::move(makeContext), delivery)
{
}

RenderThread::~RenderThread()
{
    stop();
}

void RenderThread::stop()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_isStopping = true;
        m_tasks.clear();
    }
    m_changed.notify_one();
    if (m_thread.joinable())
        m_thread.join();
}

void RenderThread::post(Task task)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_isStopping)
        m_tasks.push_back(std::move(task));
    m_changed.notify_one();
}

void RenderThread::run(const MakeContext& makeContext, Delivery delivery)
{
    Worker worker(makeContext, delivery);
    for (;;) {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [&] { return m_isStopping || !m_tasks.empty(); });
        if (m_isStopping)
            return;
        const Task task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        task(worker);
    }
}

void RenderThread::draw(Frame frame, Fence released, std::function<void(Drawn)> done)
{
    post([frame = std::move(frame), released, done = std::move(done)](Worker& worker) {
        Drawn drawn;
        try {
            drawn = worker.draw(frame, released);
        } catch (const std::exception&) {
            drawn.failure = std::current_exception();
        }
        done(std::move(drawn));
    });
}

RgbaImage RenderThread::capture(const Frame& frame)
{
    auto task = std::make_shared<std::packaged_task<RgbaImage(Worker&)>>([&frame](Worker& worker) {
        constexpr double mostPixelsKept = 3840 * 2160;
        Renderer& usual = worker.renderer();
        RgbaImage picture;
        // For a poster, a renderer of its own gives back the large buffers afterwards.
        if (double(frame.size.x) * frame.size.y > mostPixelsKept)
            Renderer().capture(frame, &picture);
        else
            usual.capture(frame, &picture);
        return picture;
    });
    std::future<RgbaImage> picture = task->get_future();
    post([task = std::move(task)](Worker& worker) { (*task)(worker); });
    try {
        return picture.get();
    } catch (const std::future_error&) {
        throw Cancelled();
    }
}

} // namespace tessera::ui
