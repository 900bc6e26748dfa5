#include "widgets/files/file_filters.h"

#include "document/qt_types.h"

#include <tessera/planet_files.h>

#include <QObject>

namespace tessera::ui {
namespace {

QString patternOf(std::string_view extension)
{
    return "*" + toQt(std::string(extension));
}

} // namespace

QString filterOf(const FileFormat& format)
{
    return QString("%1 (%2)").arg(toQt(std::string(format.title)), patternOf(format.extension));
}

QString modelPatterns()
{
    QStringList patterns;
    for (const FileFormat* format : fileFormats(FileAccess::Read))
        patterns << patternOf(format->extension);
    return patterns.join(' ');
}

QStringList filtersFor(ListOf list)
{
    QStringList filters;
    for (const FileFormat* format : formatsFor(list))
        filters << filterOf(*format);
    return filters;
}

QString imageFilter()
{
    return QObject::tr("Images (%1)").arg(imagePatterns);
}

QString heightsFilter()
{
    QStringList patterns = QString(imagePatterns).split(' ');
    for (const std::string_view extension : elevationExtensions())
        patterns << patternOf(extension);
    patterns.removeDuplicates();
    return QObject::tr("Elevation and images (%1)").arg(patterns.join(' '));
}

QString modelFilter()
{
    return QObject::tr("Models (%1)").arg(modelPatterns());
}

} // namespace tessera::ui
