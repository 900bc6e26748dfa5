#pragma once

#include <QDir>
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
    /// `limits` are options of the shell's ulimit.
    [[nodiscard]] Outcome run(const QString& arguments, const QStringList& environment = {},
                              const QString& limits = {}) const;

    /// The same for any other program.
    [[nodiscard]] Outcome runProgram(const QString& program, const QStringList& arguments,
                                     const QStringList& environment = {}) const;

    [[nodiscard]] QString path(const QString& name) const { return QDir(m_folder.path()).filePath(name); }
    [[nodiscard]] QByteArray read(const QString& name) const;
    /// Returns the path.
    QString write(const QString& name, const QByteArray& bytes) const;
    /// Copies a file, or all that a folder holds, from tests/data into a folder here.
    void copyIn(const QString& name, const QString& folder = ".") const;
    /// Hidden ones too.
    [[nodiscard]] QStringList files() const;

private:
    QTemporaryDir m_folder;
};

/// The path of a file under tests/data.
inline QString dataFile(const QString& name)
{
    return QFileInfo(TESSERA_SOURCE_DIR).absoluteFilePath() + "/tests/data/" + name;
}

} // namespace tessera::test
