#pragma once

#include "scene/scene_type.h"

namespace tessera::ui {

/// Draws a frame, without its annotations.
using Capture = std::function<RgbaImage(const Frame&)>;

struct ClipOptions {
    /// By default, what is left of the scene's clip or story; or else 10 s.
    std::optional<double> seconds;
    double frameRate = 30;
    /// The camera goes once round the subject.
    bool turntable = false;
};

/// A scene of its own that waits for each frame, for pictures and clips. It can be on any thread.
class SceneRecorder {
public:
    /// `limits.executor` is not used.
    SceneRecorder(const SceneType& type, const Settings& settings, JobContext limits, const FrameInput& input,
                  bool transparent);

    Frame frame();
    /// Moves a tour or a story on, but not the clock.
    void skip(double seconds);
    /// Goes back to the start of the scene's clip or story, if it has one, and unpauses it.
    void rewind();
    /// Lets all of it run on.
    void play(double seconds);

    /// Writes what follows, under a name that isClipName(). Throws Error.
    WriteReport record(const ClipOptions& options, const std::string& path, const WriteOptions& how,
                       const Capture& capture, const JobControl& job);

private:
    InlineExecutor m_executor;
    std::unique_ptr<Settings> m_settings;
    std::unique_ptr<Scene> m_scene;
    FrameInput m_input;
    bool m_transparent;
};

/// Writes an SVG if the name says so, and otherwise a PNG. Annotations need a QGuiApplication. Throws Error.
WriteReport savePicture(const Frame& frame, const std::string& path, const WriteOptions& how, const Capture& capture);

} // namespace tessera::ui
