#pragma once

#include "mesh/weld.h"

#include <tessera/formats.h>

#include <QProcess>

#include <chrono>

namespace tessera::bench {

/// Returns what it printed.
inline QString run(const QString& program, const QString& arguments)
{
    QProcess process;
    process.start(program, QProcess::splitCommand(arguments));
    if (!process.waitForFinished(-1) || process.exitCode() != 0)
        throw Error((program + " " + arguments + " failed: " + process.readAllStandardError()).toStdString());
    return process.readAllStandardOutput();
}

/// Of the quickest of three.
inline double secondsOf(const std::function<void()>& work)
{
    double least = HUGE_VAL;
    for (int round = 0; round < 3; ++round) {
        const auto start = std::chrono::steady_clock::now();
        work();
        least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return least;
}

inline double reportedSeconds(const QString& output)
{
    return output.section("seconds ", 1).section('\n', 0, 0).toDouble();
}

inline const QString blenderFlags = "--background --factory-startup --python-exit-code 1 --python ";

/// The first shape's positions, welded, since the peers do not weld and some would count attributes. It is written
/// to scan.obj for them.
inline Model writeScan(const Model& given)
{
    std::vector<const Mesh*> meshes;
    for (const Primitive& primitive : given.shapes.at(0).primitives)
        meshes.push_back(&primitive.mesh);
    const WeldedSurface welded(meshes);
    Model scan{.shapes = {{.primitives = {{{.positions = welded.positions, .triangles = welded.triangles}}}}}};
    std::filesystem::remove("scan.obj");
    writeModel(scan, "scan.obj");
    return scan;
}

} // namespace tessera::bench
