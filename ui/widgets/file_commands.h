#pragma once

#include "document/opening.h"
#include "widgets/background_task.h"
#include "widgets/message_bar.h"
#include "widgets/viewport.h"

namespace tessera::ui {

/// Everything in the window that reads or writes a file.
class FileCommands : public QObject {
public:
    FileCommands(Document& document, Stage& stage, Viewport& viewport, MessageBar& messages);

    void chooseFiles();
    void chooseTexture();
    /// For a setting that is a file.
    void choose(const Setting& setting);
    void clear(const Setting& setting);
    /// Any mix of a model, its animations and an image.
    void open(const QStringList& paths);
    void saveScreenshot();
    void exportMesh();
    void setFlipWinding(bool flip) { m_writeOptions.flipWinding = flip; }

    [[nodiscard]] BackgroundTask& loading() { return m_loading; }
    /// Apart from loading, so that opening a file does not cancel a save.
    [[nodiscard]] BackgroundTask& saving() { return m_saving; }

private:
    void load(const OpenRequest& request);
    void askToExport(const Export& prepared);
    void askToOpen(const QString& title, const QStringList& filters,
                   const std::function<void(const QStringList&)>& chosen);
    void askToSave(const QString& title, const QString& suggestion, const QStringList& filters,
                   const std::function<void(const QString&)>& chosen);
    /// Says so if a file is still being written, which another save would cancel.
    bool isStillSaving();
    void warn(const std::vector<std::string>& warnings);

    Document& m_document;
    Stage& m_stage;
    Viewport& m_viewport;
    MessageBar& m_messages;
    BackgroundTask m_loading;
    BackgroundTask m_saving;
    WriteOptions m_writeOptions;
};

} // namespace tessera::ui
