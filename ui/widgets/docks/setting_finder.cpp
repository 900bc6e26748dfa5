#include "widgets/docks/setting_finder.h"

#include "document/qt_types.h"
#include "widgets/icons.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QEvent>
#include <QLineEdit>
#include <QStringListModel>

namespace tessera::ui {
namespace {

QString entryOf(const Setting& setting)
{
    return toQt(setting.label + " (" + setting.group + ")");
}

/// Those with the text in their label come first.
QStringList entriesWith(const QString& text, const SettingTable& table)
{
    std::array<QStringList, 3> ranked;
    for (const Setting& setting : table) {
        const std::array places = {setting.label, setting.name + " " + setting.group, setting.help};
        const auto found = std::ranges::find_if(places, [&](const std::string& words) {
            return toQt(words).contains(text.trimmed(), Qt::CaseInsensitive);
        });
        if (found != places.end())
            ranked[std::size_t(found - places.begin())] << entryOf(setting);
    }
    const QStringList all = ranked[0] + ranked[1] + ranked[2];
    return all.isEmpty() ? QStringList{QObject::tr("This scene has no such setting")} : all;
}

/// Its list passes the focus on to the line only while it is open. X11 can give a list the focus after it has closed,
/// and the line would then take it from the setting that was found.
class Completer : public QCompleter {
public:
    using QCompleter::QCompleter;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if ((event->type() == QEvent::Show || event->type() == QEvent::Hide) && watched != widget())
            static_cast<QWidget*>(watched)->setFocusProxy(event->type() == QEvent::Show ? widget() : nullptr);
        return QCompleter::eventFilter(watched, event);
    }
};

} // namespace

QLineEdit* makeSettingFinder(const Document& document, Docks& docks, const std::function<void(const Setting&)>& found)
{
    auto* line = new QLineEdit;
    line->setObjectName("find");
    line->setAccessibleName(QObject::tr("Find a setting"));
    line->setPlaceholderText(QObject::tr("Find a setting (Ctrl+F)"));
    line->addAction(icon("find"), QLineEdit::LeadingPosition);
    line->setFixedWidth(line->fontMetrics().horizontalAdvance(line->placeholderText()) + 110);
    auto* entries = new QStringListModel(line);
    auto* list = new Completer(entries, line);
    list->setWidget(line);
    list->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    list->setMaxVisibleItems(12);
    QObject::connect(line, &QLineEdit::textEdited, line, [=, &document](const QString& text) {
        entries->setStringList(entriesWith(text, document.settings().table()));
        list->complete();
        list->popup()->setCurrentIndex(list->completionModel()->index(0, 0));
    });
    QObject::connect(line, &QLineEdit::textChanged, line, [=](const QString& text) {
        if (text.isEmpty())
            list->popup()->hide();
    });
    QObject::connect(list, qOverload<const QString&>(&QCompleter::activated), line,
                     [=, &document, &docks](const QString& entry) {
                         line->clear();
                         for (const Setting& setting : document.settings().table()) {
                             if (entryOf(setting) == entry) {
                                 docks.goTo(setting);
                                 found(setting);
                             }
                         }
                     });
    return line;
}

} // namespace tessera::ui
