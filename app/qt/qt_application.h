#pragma once

#include "report.h"

#include <QApplication>

namespace tessera::app {

/// On the desktop's window system. Qt aborts when it has no display or no OpenGL. This makes that one plain line and a
/// normal failure, with the words that `explain` gives for the lack of a display.
std::unique_ptr<QApplication> startApplication(const Report& report, std::string (*explain)(const std::string& cause));

/// Words need an application for their fonts, but no display. Null if there is one already.
std::unique_ptr<QGuiApplication> startFonts();

} // namespace tessera::app
