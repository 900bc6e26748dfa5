#pragma once

#include "document/scene_runner.h"
#include "widgets/files/file_dialogs.h"
#include "widgets/message_bar.h"
#include "widgets/viewport/viewport.h"

namespace tessera::ui {

/// Saves scenes, and stands between the user and losing one.
class SceneSaver {
public:
    SceneSaver(Document& document, SceneRunner& runner, Viewport& viewport, MessageBar& messages,
               Preferences& preferences)
        : m_document(document), m_runner(runner), m_viewport(viewport), m_messages(messages),
          m_preferences(preferences), m_dialogs(&viewport, preferences)
    {
    }

    void save();
    void saveAs();

    /// Asks what to do if Document::isModified(). Returns whether it may now be replaced or closed.
    bool mayDiscard(std::size_t scene);

private:
    QFileDialog* askForName(std::size_t scene);
    bool write(std::size_t scene, const QString& path);

    Document& m_document;
    SceneRunner& m_runner;
    Viewport& m_viewport;
    MessageBar& m_messages;
    Preferences& m_preferences;
    FileDialogs m_dialogs;
};

} // namespace tessera::ui
