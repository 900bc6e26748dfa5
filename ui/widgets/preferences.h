#pragma once

#include <QStringList>
#include <QVariant>

namespace tessera::ui {

/// What the window remembers from one run to the next.
class Preferences {
public:
    /// An INI file, which need not exist yet. With none, nothing outlives this object.
    explicit Preferences(QString file);

    [[nodiscard]] QVariant value(const QString& name) const { return m_values.value(name); }
    void setValue(const QString& name, const QVariant& value);

    /// Newest first.
    [[nodiscard]] QStringList recentFiles() const { return value("recent").toStringList(); }
    void addRecentFile(const QString& path);

private:
    QString m_file;
    QVariantMap m_values;
};

} // namespace tessera::ui
