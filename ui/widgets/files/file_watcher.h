#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>

#include <map>

namespace tessera::ui {

/// Says when any of some files has been written or replaced, once that has stopped.
class FileWatcher : public QObject {
    Q_OBJECT

public:
    FileWatcher();

    /// In place of the last ones. A change to one that stays is not missed.
    void watch(const std::vector<std::string>& paths);

signals:
    void changed();

private:
    /// The size, or −1 if it is not there, and the time of the last write.
    using Stamp = std::pair<qint64, QDateTime>;

    static Stamp stampOf(const QString& path);
    void renewWatches();
    void compareStamps();

    QFileSystemWatcher m_watcher;
    QTimer m_debounce;
    std::map<QString, Stamp> m_stamps;
};

} // namespace tessera::ui
