#include "widgets/context_menu.h"

#include "document/qt_types.h"

#include <QMenu>

namespace tessera::ui {
namespace {

void addPartEntries(QMenu& menu, MainWindow& window, const Setting& hiding, std::optional<std::size_t> part)
{
    const std::vector<TickRow> rows = hiding.rows(window.document().settings());
    const auto add = [&](const char* name, const QString& text, bool enabled, const auto& isHidden) {
        Patterns hidden;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (isHidden(row))
                hidden.push_back(rows[row].pattern);
        }
        QAction* action = menu.addAction(text, &window, [&window, &hiding, hidden] {
            window.perform([&](Settings& settings) {
                settings.set(hiding.name, hidden.empty() ? Value() : Value(hidden));
                return hidden.empty() ? "All parts are shown" : "Hidden parts are still exported";
            });
        });
        action->setObjectName(name);
        action->setEnabled(enabled);
    };
    const QString label =
        part ? "“" + toQt(rows[*part].label).replace("&", "&&").replace('\t', ' ') + "”" : QObject::tr("Part");
    add("hide-part", QObject::tr("Hide %1").arg(label), part.has_value(),
        [&](std::size_t row) { return row == part || !rows[row].isTicked; });
    add("isolate-part", QObject::tr("Isolate %1").arg(label), part && rows.size() > 1,
        [&](std::size_t row) { return row != part; });
    add("show-parts", QObject::tr("Show All Parts"), !std::ranges::all_of(rows, &TickRow::isTicked),
        [](std::size_t) { return false; });
    menu.addSeparator();
}

} // namespace

QMenu* makeContextMenu(MainWindow& window, std::optional<std::size_t> part)
{
    auto* menu = new QMenu(&window);
    menu->setObjectName("context-menu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const Setting* hiding = window.document().settings().table().find("hide"))
        addPartEntries(*menu, window, *hiding, part);
    for (const QStringList& group :
         {QStringList{"frame"}, {"wireframe", "flat", "smooth", "textured"}, {"copy", "screenshot"}}) {
        for (const QString& name : group)
            menu->addAction(window.findChild<QAction*>("action-" + name));
        menu->addSeparator();
    }
    return menu;
}

} // namespace tessera::ui
