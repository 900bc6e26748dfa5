#pragma once

#include <QDialog>
#include <glm/glm.hpp>

#include <functional>

namespace tessera::ui {

/// Asks for a picture's size, and whether its background is transparent.
QDialog* makePictureDialog(QWidget* parent, const glm::ivec2& size,
                           const std::function<void(const glm::ivec2& size, bool transparent)>& chosen);

} // namespace tessera::ui
