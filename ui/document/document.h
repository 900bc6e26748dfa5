#pragma once

#include "scene/scene.h"
#include "scene/scene_file.h"

#include <QUndoGroup>
#include <QUndoStack>

#include <map>

namespace tessera::ui {

/// A number for the edits of one drag, which no other has.
int newGesture();

/// Every scene's settings and their undo history, and which scene is shown.
class Document : public QObject {
    Q_OBJECT

public:
    using Snapshot = std::shared_ptr<const Settings>;

    Document(std::uint64_t maxTriangles, bool softwareRenderer);

    [[nodiscard]] std::size_t sceneIndex() const { return m_current; }
    void setSceneIndex(std::size_t index);

    [[nodiscard]] const Settings& settings() const { return *m_scenes[m_current].settings; }
    [[nodiscard]] const Settings& settingsOf(std::size_t scene) const { return *m_scenes[scene].settings; }
    [[nodiscard]] QUndoGroup& undoGroup() { return m_undoGroup; }

    /// What the current scene opens with.
    [[nodiscard]] std::unique_ptr<Settings> defaults() const { return defaultsOf(m_current); }

    /// Starts the current scene on these settings, with no history.
    void reset(std::unique_ptr<Settings> settings);

    /// Lets `change` edit a copy of the settings, which is adopted if it is valid; otherwise this throws Error.
    /// It is one step of undo, unless only the camera moved. Edits with the same `gesture`, other than 0, merge.
    void edit(const std::function<void(Settings&)>& change, int gesture = 0);

    /// The same for any scene, which is shown if the edit is valid.
    void editScene(std::size_t index, const std::function<void(Settings&)>& change);

    /// Puts the current scene's model, as its file is now, in that one's place, also in the history. Throws Error.
    void reloadModel(const ModelRef& changed, Diagnostics& warnings);

    /// Goes back to the defaults, but for the camera, as one step of undo.
    void resetSettings();

    /// Shows a scene that was read from a file, with no history.
    void open(const SavedScene& saved, const std::string& path);
    /// Writes a scene to a file, which is its own from then on. Throws FileError.
    void save(std::size_t scene, double clock, const std::string& path);
    /// Empty until the scene has been opened or saved.
    [[nodiscard]] const std::string& pathOf(std::size_t scene) const { return m_scenes[scene].path; }
    /// Whether closing it would lose something: it differs from its file, or has none and holds the user's own files or
    /// work.
    [[nodiscard]] bool isModified(std::size_t scene) const;
    /// For a change that is no setting's, such as of the time.
    void markModified();
    /// The current scene has been set up on purpose, and not just tried out with the keys and the mouse.
    void markWorkedOn() { m_scenes[m_current].isWorkedOn = true; }
    /// Every file that the scenes have been read from or hold.
    [[nodiscard]] std::vector<std::string> inputs() const;
    [[nodiscard]] const MissingFiles& missingFiles() const { return m_scenes[m_current].saved.missing; }
    void forgetMissing(const std::string& setting);

    [[nodiscard]] Snapshot snapshot() const { return m_scenes[m_current].settings; }
    /// Notes that settings of the current scene were drawn, so that restoreDrawn() can come back to them.
    void markDrawn(Snapshot drawn) { m_scenes[m_current].drawn = std::move(drawn); }
    /// For when a job fails. Returns false if there is nothing else to go back to.
    bool restoreDrawn();
    /// The same, but the camera stays, unless it is what changed.
    bool cancelChange();

signals:
    void settingsChanged();
    void sceneChanged();
    void fileChanged();

private:
    class Edit;
    struct SceneState {
        Snapshot settings;
        Snapshot drawn;
        QUndoStack* history;
        std::string path;
        SavedScene saved;
        bool touched = false;
        bool isWorkedOn = false;
    };

    [[nodiscard]] std::unique_ptr<Settings> defaultsOf(std::size_t scene) const;
    void adopt(Snapshot settings);
    /// Adopts all but the camera.
    void adoptKeepingCamera(const Settings& settings);

    std::uint64_t m_maxTriangles;
    bool m_softwareRenderer;
    QUndoGroup m_undoGroup;
    std::vector<SceneState> m_scenes;
    std::size_t m_current = 0;
    /// For each model that has been read again and is still in some snapshot, the newest reading.
    std::map<std::weak_ptr<const LoadedModel>, ModelRef, std::owner_less<>> m_reloaded;
};

} // namespace tessera::ui
