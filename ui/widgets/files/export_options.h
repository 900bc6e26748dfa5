#pragma once

#include "scene/scene.h"

namespace tessera::ui {

/// What the user asks of an export, in terms that mean the same in every format.
struct ExportOptions {
    std::optional<UpAxis> up;
    /// Of the numbers in the file.
    std::optional<double> metresPerUnit;
    double scale = 1;
    bool flipWinding = false;

    /// Returns those options with the axis, scale and winding that do this in the file's format.
    [[nodiscard]] WriteOptions appliedTo(WriteOptions options, const Export& what,
                                         const std::filesystem::path& file) const;
};

/// The model that it is made from, or an empty one.
const Model& inputOf(const Export& what);

} // namespace tessera::ui
