#pragma once

#include "command.h"

namespace tessera::app {

/// A model and what was written for it.
struct SheetEntry {
    struct Level {
        /// With several levels in one file, each has the same.
        std::filesystem::path file;
        std::uint64_t triangles = 0;
        double distance = 0;
        /// In place of a file from which the level cannot be read back.
        std::shared_ptr<const Model> model;
    };

    std::string input;
    ReadOptions options;
    std::uint64_t triangles = 0;
    double size = 0;
    std::vector<Level> levels;
    /// How the files were written, where they do not say.
    std::optional<UpAxis> up;
    /// In place of an input that has been written over.
    std::shared_ptr<const Model> model;
};

using SheetWriter = std::function<void(std::span<const SheetEntry>)>;

/// Gets ready to draw --contact-sheet, so that what would fail does so before the work. The arguments and the report
/// must outlive the result. Each program has its own definition, since only the whole one can draw.
SheetWriter startContactSheet(const Arguments& arguments, Report& report);

} // namespace tessera::app
