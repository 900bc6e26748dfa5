#pragma once

#include "document/opening.h"
#include "widgets/files/background_task.h"
#include "widgets/files/export_dialog.h"
#include "widgets/files/scene_saver.h"
#include "widgets/message_bar.h"
#include "widgets/viewport/viewport.h"

#include <QCoreApplication>

namespace tessera::ui {

/// Everything in the window that reads or writes a file.
class FileCommands : public QObject {
public:
    FileCommands(Document& document, SceneRunner& runner, Viewport& viewport, MessageBar& messages,
                 Preferences& preferences);

    void chooseFiles();
    void chooseTexture();
    /// For a setting that is a file.
    /// For an image, `prepare` changes the settings once it has been read, in the same step of undo.
    void choose(const Setting& setting, OpenRequest::Preparation prepare = nullptr);
    /// As open(), but an image alone goes to that setting.
    void openFor(const Setting& setting, const QStringList& paths, OpenRequest::Preparation prepare = nullptr);
    void clear(const Setting& setting);
    /// Reads the model or the elevation again with a new value of a setting that affects that. Returns false if there
    /// is none.
    bool reread(const Setting& setting, const Value& value);
    /// A scene, or any mix of a model, its animations and an image. A model goes to the scene for models, unless it
    /// `staysInScene`.
    void open(const QStringList& paths, bool staysInScene = false);
    void saveScreenshot();
    /// At any size.
    void savePicture();
    void recordClip();
    void exportMesh();
    /// The command that writes the scene's export, or else its picture, goes to the clipboard.
    void copyAsCommand();
    void runOverFolder();
    /// What runs a batch, if that is not this program.
    void setProgram(const QString& path) { m_program = path; }
    /// Asks, if a file is still being written.
    [[nodiscard]] bool mayAbandonSaving();

    [[nodiscard]] SceneSaver& scenes() { return m_scenes; }
    [[nodiscard]] BackgroundTask& loading() { return m_loading; }
    /// Apart from loading, so that opening a file does not cancel a save.
    [[nodiscard]] BackgroundTask& saving() { return m_saving; }

private:
    [[nodiscard]] std::vector<std::string> commandWords() const;
    void load(const OpenRequest& request);
    void adopt(const OpenRequest& request, const Opened& opened);
    void askToTrust(const QString& file, const std::filesystem::path& folder, const std::function<void()>& agreed);
    void askForHeightUnit(const OpenRequest& request);
    [[nodiscard]] ModelRef shownModel() const { return m_document.settings().model; }
    void askToExport(const Export& prepared, const ExportOptions& options);
    using Writer = std::function<WriteReport(const WriteOptions&, const JobControl&)>;
    /// In the background. It asks first if a file would be replaced that the user has neither named nor `agreed` to.
    /// `doing` and `done` have a place for the file's name.
    void write(const QString& doing, const QString& done, const QString& path, const Writer& writer,
               const std::vector<std::filesystem::path>& agreed = {});
    void openScene(const QString& path, const std::vector<std::filesystem::path>& trusted = {});
    /// The name that it suggests is the scene's, with the first filter's extension.
    void askToSavePicture(const QString& title, const QStringList& filters,
                          const std::function<void(const QString&)>& chosen);
    using PictureWriter =
        std::function<WriteReport(const std::string&, const WriteOptions&, const Capture&, const JobControl&)>;
    void writePicture(const QString& path, const PictureWriter& writer);
    void writeClip(QString path, const PictureWriter& writer);
    void warnOfPictureCautions();
    /// Says so if a file is still being written, which another save would cancel.
    bool isStillSaving();
    void warn(const Diagnostics& warnings);

    Document& m_document;
    SceneRunner& m_runner;
    Viewport& m_viewport;
    MessageBar& m_messages;
    Preferences& m_preferences;
    FileDialogs m_dialogs;
    SceneSaver m_scenes;
    BackgroundTask m_loading;
    BackgroundTask m_saving;
    /// The model of the last export and its options, which a command for the same model repeats.
    std::pair<std::weak_ptr<const Model>, ExportOptions> m_lastExport;
    ExportMemory m_exportMemory;
    QString m_program = QCoreApplication::applicationFilePath();
};

} // namespace tessera::ui
