#include "support/command_line.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QProcess>

namespace tessera::test {

QJsonObject Outcome::json() const
{
    return QJsonDocument::fromJson(out.toUtf8()).object();
}

Outcome Sandbox::run(const QString& arguments, const QStringList& environment, const QString& limits) const
{
    if (limits.isEmpty())
        return runProgram(TESSERA_PROGRAM, QProcess::splitCommand(arguments), environment);
    const QString script = "ulimit " + limits + "; exec \"$0\" \"$@\"";
    return runProgram("sh", QStringList{"-c", script, TESSERA_PROGRAM} + QProcess::splitCommand(arguments),
                      environment);
}

Outcome Sandbox::runProgram(const QString& program, const QStringList& arguments, const QStringList& environment) const
{
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        variables.remove(name);
    for (const QString& entry : environment)
        variables.insert(entry.section('=', 0, 0), entry.section('=', 1));
    QProcess process;
    process.setProcessEnvironment(variables);
    process.setWorkingDirectory(m_folder.path());
    process.start(program, arguments);
    const bool ended = process.waitForFinished(200'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

QByteArray Sandbox::read(const QString& name) const
{
    QFile file(path(name));
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

QString Sandbox::write(const QString& name, const QByteArray& bytes) const
{
    QDir().mkpath(QFileInfo(path(name)).path());
    QFile file(path(name));
    if (!file.open(QFile::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("cannot write %s", qPrintable(name));
    return path(name);
}

void Sandbox::copyIn(const QString& name, const QString& folder) const
{
    const QFileInfo source(dataFile(name));
    if (source.isFile())
        write(folder + "/" + source.fileName(), read(source.filePath()));
    for (QDirIterator files(source.filePath(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString file = files.next();
        write(folder + "/" + QDir(source.filePath()).relativeFilePath(file), read(file));
    }
}

QStringList Sandbox::files() const
{
    return QDir(m_folder.path()).entryList(QDir::Files | QDir::Hidden, QDir::Name);
}

} // namespace tessera::test
