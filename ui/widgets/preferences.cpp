#include "widgets/preferences.h"

#include <QFileInfo>
#include <QSettings>

namespace tessera::ui {

Preferences::Preferences(QString file) : m_file(std::move(file))
{
    if (m_file.isEmpty())
        return;
    const QSettings stored(m_file, QSettings::IniFormat);
    for (const QString& name : stored.allKeys())
        m_values[name] = stored.value(name);
}

void Preferences::setValue(const QString& name, const QVariant& value)
{
    m_values[name] = value;
    if (!m_file.isEmpty())
        QSettings(m_file, QSettings::IniFormat).setValue(name, value);
}

void Preferences::addRecentFile(const QString& path)
{
    QStringList files = recentFiles();
    files.prepend(QFileInfo(path).absoluteFilePath());
    files.removeDuplicates();
    setValue("recent", files.mid(0, 10));
}

} // namespace tessera::ui
