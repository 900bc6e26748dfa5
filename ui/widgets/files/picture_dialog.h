#pragma once

#include "document/scene_recorder.h"

#include <QDialog>
#include <glm/glm.hpp>

#include <functional>

namespace tessera::ui {

/// Asks for a picture's size, and whether its background is transparent.
QDialog* makePictureDialog(QWidget* parent, const glm::ivec2& size,
                           const std::function<void(const glm::ivec2& size, bool transparent)>& chosen);

/// The same, with a clip's length, rate and turntable. `seconds` is the length that it suggests.
QDialog*
makeClipDialog(QWidget* parent, double seconds,
               const std::function<void(const glm::ivec2& size, bool transparent, const ClipOptions&)>& chosen);

} // namespace tessera::ui
