#pragma once

#include "base/file_set.h"
#include "base/text.h"
#include "planet_files/layout.h"

namespace tessera::planet {

/// The files of an export, piece by piece and within that level by level.
struct PieceFiles {
    /// Asks before any is replaced whose name was not given, or else warns of them in the report.
    PieceFiles(const Layout& layout, std::size_t levels, const std::filesystem::path& path, WriteOptions given,
               WriteReport& report)
        : options(std::move(given))
    {
        for (int piece = 0; piece < layout.pieces(); ++piece) {
            const std::filesystem::path ofPiece = withSuffix(path, layout.suffixOf(piece));
            for (std::size_t level = 0; level < levels; ++level)
                paths.push_back(levels > 1 ? pathOfLevel(ofPiece, level) : ofPiece);
        }
        report.warnings = layout.warnings();
        if (paths.size() == 1)
            return;
        std::vector<std::string> names;
        for (const std::filesystem::path& file : askToReplace(paths, options.mayReplace))
            names.push_back(file.filename().string());
        if (!names.empty() && !options.mayReplace)
            report.warnings.push_back("this replaces " + listNames(names) + ".");
        if (!names.empty())
            options.mayReplace = nullptr; // what goes with those files is then only named
    }

    std::vector<std::filesystem::path> paths;
    WriteOptions options;
};

} // namespace tessera::planet
