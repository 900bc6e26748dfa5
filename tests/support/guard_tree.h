#pragma once

#include "support/command_line.h"

#include <tessera/formats.h>

// tests/data/guard is a Source model: a tube along Z with two bones, which meet between the heights 10 and 20, and a
// hat that shares its upper rim.

namespace tessera::test {

inline QByteArray guardFile(const QString& name)
{
    QFile file(dataFile("guard/" + name));
    return file.open(QFile::ReadOnly) ? file.readAll() : "missing";
}

/// `folder` is empty, or ends with a slash.
inline void copyGuard(const Sandbox& box, const QString& folder)
{
    for (const QString& name : QDir(dataFile("guard")).entryList(QDir::Files))
        box.write(folder + name, guardFile(name));
}

} // namespace tessera::test
