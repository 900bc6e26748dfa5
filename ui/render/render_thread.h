#pragma once

#include "render/renderer.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace tessera::ui {

/// An OpenGL fence, which is deleted by whoever waits for it; null for none.
using Fence = void*;

/// A picture that stays on the graphics card, in the lower left corner of a renderbuffer.
struct SharedPicture {
    unsigned renderbuffer = 0;
    glm::ivec2 size{0};
    Fence drawn = nullptr;
};

// These two are for a context that shares objects with the thread's. Neither waits for the GPU.

/// Orders what follows after the drawing of `picture`. Returns a fence for all that came before, such as reading the
/// last one.
Fence takeOver(SharedPicture& picture);
/// Stretches it over a framebuffer of that size.
void showPicture(const SharedPicture& picture, unsigned framebuffer, const glm::ivec2& size);

/// A Renderer with a thread and a context of its own.
class RenderThread {
public:
    /// Called on the thread. The context is current there for as long as what it returns lives. Throws Error.
    using MakeContext = std::function<std::shared_ptr<void>()>;
    enum class Delivery { Pixels, Shared };

    struct Drawn {
        /// One of these two, by the delivery. A shared picture is overwritten by the next but one.
        RgbaImage pixels;
        SharedPicture shared;
        RenderReport report;
        double milliseconds = 0;
        /// In place of all the rest.
        std::exception_ptr failure;
    };

    RenderThread(MakeContext makeContext, Delivery delivery);
    ~RenderThread();

    /// Calls `done` on the thread. `released` is from the last takeOver().
    void draw(Frame frame, Fence released, std::function<void(Drawn)> done);
    /// Waits for a picture of any size, from any other thread. Throws Error, or Cancelled if it is stopped first.
    RgbaImage capture(const Frame& frame);
    /// Waits for the frame in hand, and drops the others.
    void stop();

private:
    class Worker;
    using Task = std::function<void(Worker&)>;

    void post(Task task);
    void run(const MakeContext& makeContext, Delivery delivery);

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<Task> m_tasks;
    bool m_isStopping = false;
    std::thread m_thread;
};

} // namespace tessera::ui
