#include "widgets/docks/action_panel.h"

#include <QAction>
#include <QGridLayout>
#include <QPushButton>

namespace tessera::ui {

QWidget* makeActionPanel(const QList<QAction*>& actions)
{
    auto* panel = new QWidget;
    auto* grid = new QGridLayout(panel);
    grid->setContentsMargins(10, 6, 10, 8);
    grid->setSpacing(5);
    int cell = 0;
    for (QAction* action : actions) {
        auto* button = new QPushButton(action->iconText());
        button->setObjectName(action->objectName().replace("action-", "button-"));
        button->setAccessibleName(action->iconText());
        button->setToolTip(action->toolTip());
        button->setCheckable(action->isCheckable());
        button->setProperty("primary", action->property("primary"));
        button->setMinimumHeight(2 * button->fontInfo().pixelSize() + 6);
        button->setFocusPolicy(Qt::TabFocus);
        const auto follow = [button, action] { button->setChecked(action->isChecked()); };
        QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
        QObject::connect(button, &QPushButton::clicked, button, follow);
        QObject::connect(action, &QAction::changed, button, follow);
        const int span = cell == 0 && actions.size() % 2 == 1 ? 2 : 1;
        grid->addWidget(button, cell / 2, cell % 2, 1, span);
        cell += span;
    }
    return panel;
}

} // namespace tessera::ui
