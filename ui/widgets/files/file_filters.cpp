#include "widgets/files/file_filters.h"

#include "document/qt_types.h"

#include <tessera/planet_files.h>

#include <QObject>

namespace tessera::ui {
namespace {

QString patternOf(const FileFormat& format)
{
    return "*" + toQt(std::string(format.extension));
}

} // namespace

QString filterOf(const FileFormat& format)
{
    return QString("%1 (%2)").arg(toQt(std::string(format.title)), patternOf(format));
}

QString modelPatterns()
{
    QStringList patterns;
    for (const FileFormat* format : fileFormats(FileAccess::Read))
        patterns << patternOf(*format);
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
        patterns << "*" + toQt(std::string(extension));
    patterns.removeDuplicates();
    return QObject::tr("Elevation and images (%1)").arg(patterns.join(' '));
}

QString modelFilter()
{
    return QObject::tr("Models (%1)").arg(modelPatterns());
}

} // namespace tessera::ui
