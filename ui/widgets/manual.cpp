#include "widgets/manual.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QDialog>
#include <QDir>
#include <QListWidget>
#include <QScreen>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace tessera::ui {
namespace {

class ManualBrowser final : public QTextBrowser {
public:
    ManualBrowser()
    {
        setAccessibleName(tr("Page"));
        setOpenLinks(false);
        connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
            if (link.isRelative())
                open(source().resolved(link));
            else
                QDesktopServices::openUrl(link);
        });
    }

    /// Qt's Markdown has no anchors, and leaves pictures at their own size.
    void open(const QUrl& page)
    {
        if (!QFile::exists(":" + page.path()))
            return;
        setSource(page.adjusted(QUrl::RemoveFragment), QTextDocument::MarkdownResource);
        document()->setDocumentMargin(18);
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame))
                rule(*table);
        }
        QTextBlock heading;
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            fitPictures(block);
            if (block.blockFormat().headingLevel() > 0 &&
                block.text().toLower().remove(QRegularExpression("[^\\w -]")).replace(' ', '-') == page.fragment())
                heading = block;
        }
        if (heading.isValid()) {
            moveCursor(QTextCursor::End);
            setTextCursor(QTextCursor(heading));
        }
    }

private:
    void rule(QTextTable& table) const
    {
        QTextTableFormat format = table.format();
        format.setBorderCollapse(true);
        format.setBorder(1);
        format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        format.setBorderBrush(palette().mid());
        format.setCellPadding(5);
        format.setTopMargin(6);
        format.setBottomMargin(10);
        table.setFormat(format);
    }

    void fitPictures(const QTextBlock& block)
    {
        QTextCursor cursor(block);
        const int room = (viewport()->width() - 70) / (cursor.currentTable() ? cursor.currentTable()->columns() : 1);
        while (!cursor.atBlockEnd()) {
            cursor.clearSelection();
            cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
            if (QTextImageFormat picture = cursor.charFormat().toImageFormat(); picture.isValid()) {
                picture.setWidth(std::min(room, 640));
                cursor.setCharFormat(picture);
            }
        }
    }
};

} // namespace

QDialog* showManual(QWidget* window)
{
    auto* dialog = new QDialog(window);
    dialog->setObjectName("manual");
    dialog->setWindowTitle(QObject::tr("Manual"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(QSize(1040, 760).boundedTo(0.88 * window->screen()->availableSize()));
    auto* pages = new QListWidget;
    pages->setAccessibleName(QObject::tr("Pages"));
    pages->setWordWrap(true);
    pages->setSpacing(2);
    pages->setFixedWidth(17 * pages->fontInfo().pixelSize());
    QStringList paths = {"/manual/README.md"};
    for (const QString& name : QDir(":/manual/docs").entryList({"*.md"}))
        paths << "/manual/docs/" + name;
    for (const QString& path : paths) {
        if (QFile page(":" + path); page.open(QFile::ReadOnly))
            (new QListWidgetItem(QString(page.readLine()).remove('#').trimmed(), pages))
                ->setData(Qt::UserRole, QUrl("qrc:" + path));
    }
    QListWidgetItem* first = pages->item(int(paths.indexOf("/manual/docs/window.md")));
    pages->sortItems();
    auto* browser = new ManualBrowser;
    QObject::connect(pages, &QListWidget::currentItemChanged, browser,
                     [browser](const QListWidgetItem* item) { browser->open(item->data(Qt::UserRole).toUrl()); });
    auto* layout = new QHBoxLayout(dialog);
    layout->addWidget(pages);
    layout->addWidget(browser);
    dialog->show(); // pictures are fitted to its width
    pages->setCurrentItem(first);
    return dialog;
}

} // namespace tessera::ui
