#pragma once

#include "frame/items.h"
#include "scene/setting_table.h"

#include <tessera/formats.h>

#include <cstdint>
#include <map>

namespace tessera::ui {

/// What the keys that every scene has ask for. Each scene turns them into changes of its own settings.
enum class Command {
    Finer,
    Coarser,
    Wireframe,
    Flat,
    Smooth,
    Texture,
    Adaptive,
    Faster,
    Slower,
    More,
    Less,
    Pause,
    Next,
    Previous
};

/// Holding a key down must not fill the memory, so it goes no further than this. A level that is typed can.
inline constexpr double mostTrianglesByKey = 4e6;
inline constexpr const char* tooFineForKeys = "There would be more triangles than pixels. Type a level to go higher";

enum class HiddenEdges { None, Dashed };

/// The settings that all scenes have; each scene derives its own. They are cheap to copy, which is how undo works.
class Settings {
public:
    virtual ~Settings() = default;

    [[nodiscard]] virtual std::unique_ptr<Settings> clone() const = 0;
    [[nodiscard]] virtual const SettingTable& table() const = 0;

    [[nodiscard]] Value get(std::string_view name) const;
    /// Sets one value, and others that follow from it. Throws OptionError.
    void set(std::string_view name, const Value& given);

    /// The value, or the percentage that it was set by, for as long as that still gives it.
    [[nodiscard]] Value asGiven(const Setting& setting) const;
    /// Whether a command needs its flag, if it is not at its default.
    [[nodiscard]] virtual bool isInForce(const Setting& setting) const;

    /// Carries out a key, and returns what to tell the user; empty if the frame's summary says it best.
    virtual std::string perform(Command command);

    /// Throws OptionError or LimitError if the settings cannot be drawn together. Costs nothing.
    virtual void check(std::uint64_t maxTriangles) const = 0;

    /// For a saved scene whose model has changed or gone: drops, with a warning, what no longer applies.
    virtual void fitToModel(Diagnostics& /*warnings*/) {}

    /// For its model's file as it is now. All else stays, as far as it still applies.
    virtual void reloadModel(const ModelRef& changed, Diagnostics& /*warnings*/) { model = changed; }

    /// Drops all that would be done to its model, as the window does for another one.
    virtual void forgetJob() {}

    /// Turns the commands' defaults into those that the window opens with.
    virtual void prepareForWindow(bool /*softwareRenderer*/) {}

    /// How its model or its elevation is to be read, but for the files and folders that go with that.
    [[nodiscard]] ReadOptions readOptions() const { return reading; }

    /// Puts the camera where it is in other settings of the same scene.
    virtual void takeCamera(const Settings& from);

    /// Takes the camera so far round the subject, which a turntable does for each frame of a clip.
    virtual void circle(double degrees);

    [[nodiscard]] SurfaceStyle style() const;

    /// What follows a length: " mm", or nothing if its unit is not known.
    [[nodiscard]] std::string lengthSuffix() const;

    /// Every file that was read for it.
    [[nodiscard]] std::vector<std::string> inputs() const;

    /// Null for the scene's own subject.
    ModelRef model;
    ReadOptions reading;
    /// For a command, whose cautions name flags where the window's name controls.
    bool namesFlags = false;

    Shading shading = Shading::Smooth;
    bool wireOverlay = false;
    std::optional<double> lineWidth;
    HiddenEdges hiddenEdges = HiddenEdges::None;
    bool captions = true;
    Color color = rgb(0x3f86d9);
    double shininess = 48;
    ImageRef texture;
    bool textured = false;
    bool adaptive = false;
    double pixelError = 0.5;
    double speed = 1;
    bool paused = false;
    Color background = rgb(0x171a21);
    int samples = 4;
    double fov = 45;
    glm::dvec2 orbit{0};
    glm::dvec2 pan{0};
    double zoom = 1;

protected:
    Settings() = default;
    Settings(const Settings&) = default;

    /// Restores what must hold whichever setting has changed. It runs after that setting's own rules.
    virtual void settle() {}

    /// Sets a number to the nearest value in its range.
    void setClamped(std::string_view name, double number);

private:
    [[nodiscard]] const Setting& setting(std::string_view name) const;

    /// By the names of their settings.
    std::map<std::string, std::string> m_percentages;
};

// Rows for the members of Settings, which each scene places among its own.
void addAdaptiveSettings(SettingTable& table, const std::string& adaptiveHelp);
void addShadingSettings(SettingTable& table);
/// Only a scene whose edges can be strokes `hasHiddenEdges`.
void addFigureSettings(SettingTable& table, bool hasHiddenEdges = true);
void addTextureSettings(SettingTable& table, ImageUse use = ImageUse::Picture);
void addAnimationSettings(SettingTable& table, const std::string& speedHelp, int step = 0);
void addPictureSettings(SettingTable& table);
void addOrbitSettings(SettingTable& table);

} // namespace tessera::ui
