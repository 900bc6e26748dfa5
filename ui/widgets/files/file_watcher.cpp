#include "widgets/files/file_watcher.h"

#include "document/qt_types.h"

#include <QFileInfo>
#include <QSet>

namespace tessera::ui {

FileWatcher::FileWatcher()
{
    m_debounce.setSingleShot(true);
    m_debounce.setInterval(300);
    connect(&m_debounce, &QTimer::timeout, this, &FileWatcher::compareStamps);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_debounce, qOverload<>(&QTimer::start));
    // Other files in a busy folder must not put it off for ever.
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_debounce.isActive())
            m_debounce.start();
    });
}

FileWatcher::Stamp FileWatcher::stampOf(const QString& path)
{
    const QFileInfo file(path);
    return {file.exists() ? file.size() : -1, file.lastModified()};
}

void FileWatcher::watch(const std::vector<std::string>& paths)
{
    std::map<QString, Stamp> stamps;
    for (const std::string& path : paths) {
        const auto known = m_stamps.find(toQt(path));
        stamps[toQt(path)] = known == m_stamps.end() ? stampOf(toQt(path)) : known->second;
    }
    m_stamps = std::move(stamps);
    renewWatches();
}

/// A watch ends with its file, so one that is replaced is seen by its folder's.
void FileWatcher::renewWatches()
{
    if (const QStringList old = m_watcher.files() + m_watcher.directories(); !old.isEmpty())
        m_watcher.removePaths(old);
    QSet<QString> paths;
    for (const auto& [path, stamp] : m_stamps)
        paths << path << QFileInfo(path).absolutePath();
    if (!paths.isEmpty())
        m_watcher.addPaths(paths.values());
}

void FileWatcher::compareStamps()
{
    renewWatches();
    bool isAnyNew = false;
    for (auto& [path, stamp] : m_stamps) {
        // One that is gone may be on its way back.
        if (const Stamp now = stampOf(path); now.first >= 0)
            isAnyNew |= std::exchange(stamp, now) != now;
    }
    if (isAnyNew)
        emit changed();
}

} // namespace tessera::ui
