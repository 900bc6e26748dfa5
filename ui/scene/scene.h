#pragma once

#include "frame/frame.h"
#include "scene/job.h"
#include "scene/settings.h"

#include <tessera/formats.h>

namespace tessera::ui {

struct SceneContext {
    JobContext jobContext;
    /// The built-in texture for a mapping.
    std::function<ImageRef(SphereMapping)> chart;
};

/// A mesh that is ready to be made and written, on any thread.
struct Export {
    /// A file name, with the extension of the format to offer first.
    std::string suggestedName;
    /// What the user is about to get: "512 triangles".
    std::string description;
    std::function<WriteReport(const std::filesystem::path&, const WriteOptions&, const JobControl&)> write;
    /// For an estimate of its size in any format of models. With no triangles, the description has the size.
    struct Size {
        double triangles = 0;
        double imageBytes = 0;
        /// Of bone weights and keys.
        double motionBytes = 0;
    } size;
    /// Of its lengths, or 0 if that is not known.
    double metresPerUnit = 0;
    /// The model that it is made from, if any, whose file can settle which way is up.
    std::shared_ptr<const Model> input;
    /// Gives the triangles, where counting them takes time; otherwise null.
    std::function<double(const JobControl&)> countTriangles;
    /// Whether `write` also takes the name of a CSV file, for a list of parts.
    bool hasPartsList = false;
    /// For a file dialog, in place of the formats of models: "PNG image (*.png)".
    std::vector<std::string> filters;

    /// What to ask first, if the scene can also give other things.
    std::shared_ptr<const Settings> choices;
    /// The export for those answers, or nothing for this one. It costs nothing, and throws Error if they do not fit.
    std::function<std::optional<Export>(const Settings&)> choose;
};

struct FrameInput {
    /// In device pixels.
    glm::ivec2 size{1280, 720};
    /// How far the animation has run: seconds times speed, summed, so that a change of speed causes no jump.
    double clock = 0;
    /// What the last frame took to make and draw, in the window; otherwise 0.
    double lastMilliseconds = 0;
    /// Off only to show that culling changes nothing.
    bool culls = true;
    /// In the window, where a change may be animated: the real time since the last frame, or 0 if nothing was moving.
    std::optional<double> secondsPassed;
};

/// Something the user did with the mouse, in device pixels from the top left.
struct Gesture {
    enum class Kind { Turn, Pan, Tilt, Zoom, Pick, Focus, Divide, Stroke, FrameAll, Travel, Climb };
    Kind kind = Kind::Turn;
    glm::dvec2 position{0};
    /// Since the last one of the drag; for Zoom, y is wheel notches towards the scene. For Travel it is
    /// the seconds spent going right and ahead, and for Climb y is those spent going up.
    glm::dvec2 movement{0};
    /// Those of one drag share a number above 0, and are one step of undo.
    int drag = 0;
    /// Where a Stroke began. Its first gesture has no movement.
    glm::dvec2 start{0};
};

/// Turns settings into frames, and keeps what is slow to make between them.
class Scene {
public:
    virtual ~Scene() = default;

    /// Never waits for the executor; the frame says whether it has settled. Throws what a job threw.
    virtual Frame update(const Settings& settings, const FrameInput& input) = 0;

    /// Changes the settings as a gesture asks. Returns what to tell the user, if anything.
    virtual std::string handle(const Gesture& gesture, Settings& settings, const FrameInput& input) = 0;

    /// Whether a drag from this pixel is a Stroke of some tool, and does not turn the camera.
    [[nodiscard]] virtual bool takesStroke(const glm::dvec2& /*pixel*/, const Settings& /*settings*/,
                                           const FrameInput& /*input*/) const
    {
        return false;
    }

    /// Which of Statistics::perPart is seen at a pixel.
    [[nodiscard]] virtual std::optional<std::size_t> partAt(const glm::dvec2& /*pixel*/, const Settings& /*settings*/,
                                                            const FrameInput& /*input*/) const
    {
        return std::nullopt;
    }

    /// Moves the camera on if it is on a tour, or a story that is being told.
    virtual void advance(Settings& /*settings*/, const FrameInput& /*input*/, double /*seconds*/) {}

    /// The mesh that these settings show. Throws Error if the scene has none to give.
    [[nodiscard]] virtual Export prepareExport(const Settings& settings, const FrameInput& input) const = 0;

    /// How far the running job is, if there is one.
    [[nodiscard]] virtual std::optional<double> progress() const = 0;
};

/// For a scene whose executor is inline.
Frame settledFrame(Scene& scene, const Settings& settings, const FrameInput& input);

/// A frame with the settings' backdrop and no views.
Frame emptyFrame(const Settings& settings, const FrameInput& input);

Legend levelLegend(int lowest, int highest);

/// The legend of a heat map that runs from `low` to `high`.
Legend heatLegend(const std::string& title, double low, double high);

} // namespace tessera::ui
