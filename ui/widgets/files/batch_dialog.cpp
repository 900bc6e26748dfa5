#include "widgets/files/batch_dialog.h"

#include <QDesktopServices>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QUrl>
#include <QVBoxLayout>

namespace tessera::ui {

BatchDialog::BatchDialog(QWidget* parent)
    : QDialog(parent), m_status(new QLabel), m_bar(new QProgressBar), m_log(new QPlainTextEdit)
{
    setObjectName("batch");
    setWindowTitle(tr("Run over a folder"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(720, 440);
    m_status->setObjectName("status");
    m_status->setTextFormat(Qt::PlainText);
    m_status->setWordWrap(true);
    m_bar->setRange(0, 0);
    m_log->setReadOnly(true);
    m_log->setAccessibleName(tr("What has been done"));
    auto* buttons = new QDialogButtonBox;
    m_showSheet = buttons->addButton(tr("Show the Contact Sheet"), QDialogButtonBox::ActionRole);
    m_showSheet->setEnabled(false);
    m_close = buttons->addButton(QDialogButtonBox::Cancel);
    auto* column = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_status, m_bar, m_log, buttons})
        column->addWidget(widget);

    connect(buttons, &QDialogButtonBox::rejected, this, &BatchDialog::reject);
    connect(m_showSheet, &QPushButton::clicked, this,
            [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(m_sheet)); });
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    connect(&m_process, &QProcess::readyRead, this, &BatchDialog::showOutput);
    connect(&m_process, &QProcess::finished, this, &BatchDialog::finish);
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            m_log->appendPlainText(m_process.errorString());
            finish();
        }
    });
}

BatchDialog::~BatchDialog()
{
    m_process.disconnect(this);
    m_process.terminate();
    m_process.waitForFinished(2000);
}

void BatchDialog::start(const QString& program, const QStringList& arguments, const QString& outputFolder)
{
    m_sheet = QDir(outputFolder).filePath("contact_sheet.png");
    m_oldSheet = QFileInfo(m_sheet).lastModified();
    m_status->setText(tr("Writing to %1…").arg(QDir::toNativeSeparators(outputFolder)));
    open();
    m_process.start(program, arguments + QStringList{"--recipe", recipePath(), "--contact-sheet", m_sheet, "-o",
                                                     outputFolder + '/'});
}

void BatchDialog::reject()
{
    if (m_process.state() == QProcess::NotRunning) {
        QDialog::reject();
        return;
    }
    // Asked in this way, it removes what is half written. A program without a window cannot be asked on Windows.
    m_isCancelled = true;
    m_process.terminate();
    if (!m_process.waitForFinished(2000))
        m_process.kill();
}

void BatchDialog::showOutput()
{
    while (m_process.canReadLine())
        m_log->appendPlainText(
            QString::fromUtf8(m_process.readLine()).trimmed().replace(recipePath(), tr("The settings")));
}

void BatchDialog::finish()
{
    showOutput();
    const bool hasSucceeded = m_process.error() == QProcess::UnknownError && m_process.exitCode() == 0;
    m_status->setText(m_isCancelled  ? tr("Cancelled. The models that were done are kept.")
                      : hasSucceeded ? tr("Every model is done.")
                                     : tr("Not every model is done. The reasons are below."));
    m_bar->hide();
    m_showSheet->setEnabled(QFileInfo(m_sheet).lastModified() != m_oldSheet);
    m_close->setText(tr("Close"));
}

} // namespace tessera::ui
