#pragma once

#include <QJsonObject>
#include <QTemporaryDir>

namespace tessera::test {

struct Outcome {
    /// −1 after a crash.
    int status = -1;
    QString out;
    QString err;

    [[nodiscard]] QJsonObject json() const;
};

/// A temporary folder in which the real program runs, with no display.
class Sandbox {
public:
    /// Splits `arguments` at spaces outside double quotes. `environment` is "NAME=value" entries.
    [[nodiscard]] Outcome run(const QString& arguments, const QStringList& environment = {}) const;

    [[nodiscard]] QString path(const QString& name) const { return m_folder.filePath(name); }
    [[nodiscard]] QByteArray read(const QString& name) const;
    /// Returns the path.
    QString write(const QString& name, const QByteArray& bytes) const;
    /// Hidden ones too.
    [[nodiscard]] QStringList files() const;

private:
    QTemporaryDir m_folder;
};

} // namespace tessera::test
