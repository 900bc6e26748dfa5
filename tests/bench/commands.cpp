// Whole processes, from file to file, on a skinned figure of 1.2 million triangles.

#include "bench/contest.h"
#include "bench/subjects.h"

#include <tessera/error.h>
#include <tessera/formats.h>

#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace tessera::bench {
namespace {

class Workshop {
public:
    Workshop()
    {
        writeModel(skinnedFigure(4'700), m_folder.filePath("small.glb").toStdString());
        for (const char* extension : {"glb", "ply", "obj", "smd"})
            run(TESSERA_PROGRAM, QString("subdivide small.glb --scheme curved --level 4 -o large.") + extension);
    }

    /// What it writes is named "made", and is removed when the result is freed, so that no run replaces a file.
    std::shared_ptr<void> run(const QString& program, const QString& arguments) const
    {
        QProcess process;
        process.setWorkingDirectory(m_folder.path());
        process.start(program, QProcess::splitCommand(arguments));
        if (!process.waitForFinished(-1) || process.exitCode() != 0)
            throw Error((program + " " + arguments + " failed: " + process.readAllStandardError()).toStdString());
        return {nullptr, [folder = QDir(m_folder.path())](void*) mutable {
                    for (const QString& name : folder.entryList({"made*"}, QDir::Files))
                        folder.remove(name);
                }};
    }

private:
    QTemporaryDir m_folder;
};

Work command(const QString& program, const QString& arguments)
{
    return [=] {
        static const Workshop workshop;
        return workshop.run(program, arguments);
    };
}

Work tessera(const QString& arguments)
{
    return command(TESSERA_PROGRAM, arguments);
}

void enterBlender()
{
    const QString blender = QStandardPaths::findExecutable("blender");
    if (blender.isEmpty())
        return;
    enter({"command: a rigged figure, GLB to GLB", "Blender", 400, tessera("subdivide small.glb --level 4 -o made.glb"),
           command(blender, "--background --factory-startup --python-exit-code 1 --python \"" TESSERA_SOURCE_DIR
                            "/tests/bench/blender_subdivide.py\""),
           nullptr, 3});
}

} // namespace

void enterCommands()
{
    for (const QString format : {"glb", "ply"})
        enter({"command: reading " + format.toStdString(), "copying the file", 1 / 4.0,
               tessera("subdivide --level 0 large." + format),
               command("cp", "--reflink=never large." + format + " made")});
    const auto againstAssimp = [](const QString& from, const QString& to, const QString& itsFormat) {
        enter({("command: " + from + " to " + to).toStdString(), "Assimp", 2,
               tessera("subdivide --level 0 large." + from + " -o made." + to),
               command("assimp", "export large." + from + " made." + to + " -f" + itsFormat), nullptr, 3});
    };
    againstAssimp("obj", "glb", "glb2");
    againstAssimp("glb", "obj", "obj");
    againstAssimp("glb", "ply", "plyb");
    againstAssimp("glb", "stl", "stlb");
    const Work linear = tessera("subdivide small.glb --level 4 -o made.glb");
    enter({"command: curved", "linear", 1 / 2.0, tessera("subdivide small.glb --scheme curved --level 4 -o made.glb"),
           linear});
    const QString maxEdge = QString::number(maxEdgeFor(skinnedFigure(4'700), 4'700 * 256));
    enter({"command: max-edge", "linear, for as many triangles", 1 / 4.0,
           tessera("subdivide small.glb -o made.glb --max-edge " + maxEdge), linear});
    enterBlender();
}

} // namespace tessera::bench
