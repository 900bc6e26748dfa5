#pragma once

#include <QDateTime>
#include <QDialog>
#include <QProcess>
#include <QTemporaryDir>

class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace tessera::ui {

/// Runs a batch as the command that it is, and shows what that prints. Closing it cancels the batch. It deletes itself.
class BatchDialog : public QDialog {
    Q_OBJECT

public:
    explicit BatchDialog(QWidget* parent);
    ~BatchDialog() override;

    /// Where to save the recipe, which goes with the dialog.
    [[nodiscard]] QString recipePath() const { return m_scratch.filePath("recipe.tessera"); }
    /// `arguments` lack the recipe, the output and the contact sheet.
    void start(const QString& program, const QStringList& arguments, const QString& outputFolder);

    void reject() override;

private:
    void showOutput();
    void finish();

    QTemporaryDir m_scratch;
    QProcess m_process;
    QString m_sheet;
    /// When one from an earlier run was written.
    QDateTime m_oldSheet;
    bool m_isCancelled = false;
    QLabel* m_status;
    QProgressBar* m_bar;
    QPlainTextEdit* m_log;
    QPushButton* m_showSheet;
    QPushButton* m_close;
};

} // namespace tessera::ui
