#pragma once

#include <QWidget>

namespace tessera::ui {

/// A button for each action, two to a row. If their number is odd, the first has a row to itself.
QWidget* makeActionPanel(const QList<QAction*>& actions);

} // namespace tessera::ui
