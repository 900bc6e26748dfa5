#pragma once

class QDialog;
class QWidget;

namespace tessera::ui {

/// Opens a window with the pages of the manual, which are compiled in. It deletes itself when it is closed.
QDialog* showManual(QWidget* window);

} // namespace tessera::ui
