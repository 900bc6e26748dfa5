#pragma once

#include "scene/scene_type.h"
#include "widgets/docks/docks.h"
#include "widgets/files/file_commands.h"
#include "widgets/theme.h"

#include <QMainWindow>
#include <QProgressBar>

namespace tessera::ui {

class MainWindow : public QMainWindow {
public:
    /// `limits.executor` is not used.
    /// With no `preferencesFile`, nothing is remembered.
    explicit MainWindow(const JobContext& limits = {}, const QString& preferencesFile = {});
    ~MainWindow() override;

    [[nodiscard]] Document& document() { return m_document; }
    [[nodiscard]] SceneRunner& runner() { return m_runner; }
    [[nodiscard]] Viewport& viewport() { return *m_viewport; }
    [[nodiscard]] MessageBar& messages() { return *m_messages; }
    [[nodiscard]] FileCommands& files() { return m_files; }
    [[nodiscard]] Docks& docks() { return *m_docks; }

    [[nodiscard]] Preferences& preferences() { return m_preferences; }

    [[nodiscard]] Theme theme() const;
    void setTheme(Theme theme);
    void setPresenting(bool presenting);
    [[nodiscard]] bool isPresenting() const { return m_docks->areAllHidden(); }
    void perform(const std::function<std::string(Settings&)>& change);
    /// One of the current scene's.
    void perform(const SceneAction& action);
    void cancelJob();

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// Returns whether the edit was accepted; if not, says why.
    bool tryEdit(const std::function<void(Settings&)>& change, int gesture = 0);
    void addStatusBar();
    void showTitle();
    void showProgress();

    Preferences m_preferences;
    Document m_document;
    SceneRunner m_runner;
    Viewport* m_viewport;
    MessageBar* m_messages;
    FileCommands m_files;
    Docks* m_docks;
    QLabel* m_summary = new QLabel;
    QLabel* m_location = new QLabel;
    QLabel* m_jobLabel = new QLabel;
    QProgressBar* m_progress = new QProgressBar;
    QTimer m_progressTimer;
    /// From before a presentation.
    Qt::WindowStates m_usualState;
};

} // namespace tessera::ui
