#pragma once

#include "widgets/preferences.h"

#include <QFileInfo>
#include <QWidget>

#include <functional>

class QFileDialog;
class QMimeData;

namespace tessera::ui {

inline QString fileName(const QString& path)
{
    return QFileInfo(path).fileName();
}

QStringList localFiles(const QMimeData* dragged);

/// Asks for files without blocking. Each `purpose` starts in the folder that it was last used in.
class FileDialogs {
public:
    FileDialogs(QWidget* parent, Preferences& preferences) : m_parent(parent), m_preferences(preferences) {}

    void askToOpen(const QString& purpose, const QString& title, const QStringList& filters,
                   const std::function<void(const QStringList&)>& chosen);
    void askForFolder(const QString& purpose, const QString& title, const std::function<void(const QString&)>& chosen);
    /// Asks a question whose answers are `action` and Cancel.
    void confirm(const QString& question, const QString& action, const std::function<void()>& agreed);
    /// The same with several actions. `chosen` gets the number of one.
    void choose(const QString& question, const QStringList& actions, const std::function<void(qsizetype)>& chosen);
    /// Returns the dialog, which deletes itself.
    QFileDialog* askToSave(const QString& purpose, const QString& title, const QString& suggestion,
                           const QStringList& filters, const std::function<void(const QString&)>& chosen);

private:
    QFileDialog* make(const QString& purpose, const QString& title, const QStringList& filters);

    QWidget* m_parent;
    Preferences& m_preferences;
};

} // namespace tessera::ui
