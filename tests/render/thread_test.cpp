#include "render/headless_context.h"
#include "render/render_thread.h"
#include "scene/scene_type.h"
#include "support/check.h"

#include <tessera/error.h>

#include <future>

using namespace tessera;
using namespace tessera::test;
using ui::RenderThread;

namespace {

std::shared_ptr<void> headless()
{
    return std::make_shared<ui::HeadlessContext>();
}

ui::ImageRef plainChart(SphereMapping)
{
    return ui::asTexture(makeImage({2, 2}, Buffer<glm::u8vec4>(4, glm::u8vec4(255))));
}

std::future<RenderThread::Drawn> drawOn(RenderThread& thread, const ui::Frame& frame)
{
    const auto promise = std::make_shared<std::promise<RenderThread::Drawn>>();
    thread.draw(frame, nullptr, [promise](RenderThread::Drawn drawn) { promise->set_value(std::move(drawn)); });
    return promise->get_future();
}

} // namespace

class RenderThreadTest : public QObject {
    Q_OBJECT

private slots:
    /// Under the thread sanitizer, this shows that a frame shares nothing that its scene goes on changing.
    void scenesMoveOnWhileTheirFramesAreDrawn()
    {
        RenderThread thread(headless, RenderThread::Delivery::Pixels);
        ui::ThreadExecutor executor([] {});
        for (const ui::SceneType& type : ui::sceneTypes()) {
            const auto settings = type.makeSettings();
            settings->prepareForWindow(true);
            settings->pixelError = 8;
            const auto scene = type.makeScene({.jobContext = {.executor = &executor}, .chart = plainChart});
            ui::FrameInput input{.size = {96, 64}};
            ui::Frame frame = scene->update(*settings, input);
            for (int step = 0; step < 12 || !frame.settled; ++step) {
                auto drawn = drawOn(thread, std::exchange(frame, {}));
                if (step < 12) {
                    input.clock += 0.1;
                    scene->handle({ui::Gesture::Kind::Zoom, {48, 32}, {0, 0.5}}, *settings, input);
                    settings->perform(step % 2 == 0 ? ui::Command::Coarser : ui::Command::Finer);
                }
                frame = scene->update(*settings, input);
                QVERIFY(!drawn.get().failure);
            }
            const RgbaImage shown = drawOn(thread, frame).get().pixels;
            QVERIFY2(std::ranges::equal(shown.all(), thread.capture(frame).all()), type.name.c_str());
            VERIFY_BELOW(std::ranges::count(shown.all(), shown.pixels[0]), 0.98 * 96 * 64);
        }
    }

    void aContextThatCannotBeMadeIsReported()
    {
        RenderThread thread([]() -> std::shared_ptr<void> { throw Error("no context"); },
                            RenderThread::Delivery::Pixels);
        QVERIFY(drawOn(thread, {}).get().failure);
        QCOMPARE(thrown<Error>([&] { return thread.capture({}); }), "no context");
        thread.stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, thread.capture({}));
    }
};

TESSERA_TEST(RenderThreadTest)
#include "thread_test.moc"
