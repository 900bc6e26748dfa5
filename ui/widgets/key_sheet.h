#pragma once

#include <QDialog>

namespace tessera::ui {

/// Lists the keys of a window's actions, and what the mouse does.
QDialog* makeKeySheet(QWidget* window);

} // namespace tessera::ui
