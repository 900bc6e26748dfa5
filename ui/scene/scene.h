#pragma once

#include "frame/frame.h"
#include "scene/job.h"
#include "scene/settings.h"

namespace tessera::ui {

struct SceneContext {
    Workplace workplace;
    /// The built-in texture for a mapping. Painting it needs Qt, which scenes do without.
    std::function<ImageRef(SphereMapping)> chart;
};

struct FrameInput {
    /// In device pixels.
    glm::ivec2 size{1280, 720};
    /// How far the animation has run: seconds times speed, summed, so that a change of speed causes no jump.
    double clock = 0;
};

/// Something the user did with the mouse, in device pixels from the top left.
struct Gesture {
    enum class Kind { Turn, Pan, Zoom, Pick, FrameAll };
    Kind kind = Kind::Turn;
    glm::dvec2 position{0};
    /// The drag so far unreported; for Zoom, y is wheel notches towards the scene.
    glm::dvec2 movement{0};
};

/// Turns settings into frames, and keeps what is slow to make between them.
class Scene {
public:
    virtual ~Scene() = default;

    /// Never waits for the executor; the frame says whether it has settled. Throws what a job threw.
    virtual Frame update(const Settings& settings, const FrameInput& input) = 0;

    /// Changes the settings as a gesture asks. Returns what to tell the user, if anything.
    virtual std::string handle(const Gesture& gesture, Settings& settings, const FrameInput& input) = 0;

    /// How far the running job is, if there is one.
    [[nodiscard]] virtual std::optional<double> progress() const = 0;
};

struct SceneType {
    std::string name;
    std::string title;
    std::string help;
    std::unique_ptr<Settings> (*makeSettings)();
    std::unique_ptr<Scene> (*makeScene)(const SceneContext&);
};

/// In the order of the toolbar.
const std::vector<SceneType>& sceneTypes();

} // namespace tessera::ui
