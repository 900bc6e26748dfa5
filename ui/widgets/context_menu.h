#pragma once

#include "widgets/main_window.h"

namespace tessera::ui {

/// For a right click on the picture, and on that part of a model if on any. It deletes itself when it is closed.
QMenu* makeContextMenu(MainWindow& window, std::optional<std::size_t> part);

} // namespace tessera::ui
