#include "widgets/files/export_options.h"

#include "base/file_set.h"

namespace tessera::ui {

WriteOptions ExportOptions::appliedTo(WriteOptions options, const Export& what, const std::filesystem::path& file) const
{
    const FileFormat* format = findFormat(file);
    const bool isOpen = format && !format->fixesUpAxis;
    const bool hasUnit = isOpen && metresPerUnit;
    options.flipWinding = flipWinding;
    options.up = isOpen ? up : std::nullopt;
    if (scale == 1 && !hasUnit)
        return options;
    options.scale = scale;
    if (format) {
        // Between some formats, WriteOptions::scale takes the place of the usual conversion of units.
        const Model& input = inputOf(what);
        const double conversion =
            hasUnit ? what.metresPerUnit / *metresPerUnit : lengthFactor(input, *format, std::nullopt);
        *options.scale *= conversion / lengthFactor(input, *format, 1);
    }
    return options;
}

const Model& inputOf(const Export& what)
{
    static const Model none;
    return what.input ? *what.input : none;
}

} // namespace tessera::ui
