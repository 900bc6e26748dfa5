#include "widgets/files/file_dialogs.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>

namespace tessera::ui {

QFileDialog* FileDialogs::make(const QString& purpose, const QString& title, const QStringList& filters)
{
    const QString key = "folders/" + purpose;
    auto* dialog = new QFileDialog(m_parent, title, m_preferences.value(key).toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    QObject::connect(dialog, &QFileDialog::filesSelected, dialog, [this, key](const QStringList& paths) {
        m_preferences.setValue(key, QFileInfo(paths.value(0)).absolutePath());
    });
    return dialog;
}

void FileDialogs::askToOpen(const QString& purpose, const QString& title, const QStringList& filters,
                            const std::function<void(const QStringList&)>& chosen)
{
    QFileDialog* dialog = make(purpose, title, filters + QStringList{QObject::tr("All files (*)")});
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(dialog, &QFileDialog::filesSelected, m_parent, chosen);
    dialog->open();
}

void FileDialogs::askForFolder(const QString& purpose, const QString& title,
                               const std::function<void(const QString&)>& chosen)
{
    QFileDialog* dialog = make(purpose, title, {});
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    QObject::connect(dialog, &QFileDialog::fileSelected, m_parent, chosen);
    dialog->open();
}

void FileDialogs::confirm(const QString& question, const QString& action, const std::function<void()>& agreed)
{
    choose(question, {action}, [agreed](qsizetype) { agreed(); });
}

void FileDialogs::choose(const QString& question, const QStringList& actions,
                         const std::function<void(qsizetype)>& chosen)
{
    auto* box = new QMessageBox(QMessageBox::Question, "Tessera", question, QMessageBox::Cancel, m_parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    for (qsizetype action = 0; action < actions.size(); ++action)
        QObject::connect(box->addButton(actions[action], QMessageBox::AcceptRole), &QPushButton::clicked, m_parent,
                         [chosen, action] { chosen(action); });
    box->setDefaultButton(QMessageBox::Cancel);
    box->open();
}

QFileDialog* FileDialogs::askToSave(const QString& purpose, const QString& title, const QString& suggestion,
                                    const QStringList& filters, const std::function<void(const QString&)>& chosen)
{
    QFileDialog* dialog = make(purpose, title, filters);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
    dialog->selectNameFilter(filters.filter("*." + dialog->defaultSuffix() + ")").value(0));
    dialog->selectFile(suggestion);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", 1, 1).section(')', 0, 0));
    });
    QObject::connect(dialog, &QFileDialog::fileSelected, m_parent, chosen);
    dialog->open();
    return dialog;
}

QStringList localFiles(const QMimeData* dragged)
{
    QStringList paths;
    for (const QUrl& url : dragged->urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

} // namespace tessera::ui
