// What the file dialogs offer.

#pragma once

#include "scene/loaded_model.h"

#include <QStringList>

namespace tessera::ui {

inline constexpr const char* imagePatterns = "*.png *.jpg *.jpeg *.tif *.tiff *.webp *.bmp *.tga";

QString filterOf(const FileFormat& format);
QString modelPatterns();
QStringList filtersFor(ListOf list);
QString imageFilter();
QString heightsFilter();
QString modelFilter();

} // namespace tessera::ui
