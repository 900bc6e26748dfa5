#pragma once

namespace tessera::ui {

class MainWindow;

/// Adds the window's menus and toolbar. Every key is a menu entry, so that it is within reach on any keyboard layout.
void addMenusAndToolBar(MainWindow& window);

} // namespace tessera::ui
