#include <tessera/formats.h>

#include "base/text.h"
#include "formats/format_table.h"
#include "formats/losses.h"
#include "formats/source.h"
#include "model/counts.h"
#include "model/scaling.h"
#include "model/validation.h"

#include <tessera/error.h>

namespace tessera {
namespace {

void requireFit(const Model& model, const FormatRow& row, const std::filesystem::path& path)
{
    const double triangles = countPlacedTriangles(model);
    if (countMeshes(model).triangles == 0 && row.format.holds.clips == Support::None) {
        const bool isAnimationFile =
            model.shapes.empty() && model.source && model.source->format->format.hasAnimationFiles;
        throw FileError(fmt::format(
            "{}: the model has no triangles, and this format holds nothing else.{}", path.string(),
            isAnimationFile ? " Give an SMD animation with the option animations, after its reference." : ""));
    }
    if (triangles > row.maxTriangles)
        throw LimitError(fmt::format("{}: {} holds at most {} triangles. {}", path.string(), row.format.name,
                                     groupDigits(row.maxTriangles), row.adviceIfTooLarge));
}

Model scaled(Model model, const FormatRow& row, double factor)
{
    if (keepsSource(model, row) && model.source->mayHoldLengths && !model.nodes.empty())
        scaleRoots(model, factor);
    else
        scaleLengths(model, factor);
    try {
        validate(model, Validation::Conventions);
    } catch (const OptionError&) {
        throw LimitError("At that scale, the model passes the range of 32-bit numbers. Scale it less.");
    }
    return model;
}

/// 1 unless both formats have a unit.
double unitChange(const Model& model, const FormatRow& row)
{
    const double from = model.source ? model.source->format->metresPerUnit : 0;
    return from > 0 && row.metresPerUnit > 0 ? from / row.metresPerUnit : 1;
}

/// From one format for printing to another, the numbers stay as they are.
WriteOptions fittedTo(const Model& model, const FormatRow& row, WriteOptions options)
{
    const FileFormat* from = model.source ? &model.source->format->format : nullptr;
    if (from && from->isForPrinting && from->fixesUpAxis && row.format.isForPrinting && !row.format.fixesUpAxis)
        options.up = UpAxis::Z;
    options.scale *= unitChange(model, row);
    return options;
}

} // namespace

WriteReport writeModel(const Model& model, const std::filesystem::path& path, const WriteOptions& options,
                       const JobControl& job)
{
    const FormatRow& row = requireRow(path, FileAccess::Write);
    requireFrameRate(options.fps);
    if (!(options.scale >= 1e-12 && options.scale <= 1e12))
        throw OptionError("The option scale must be from 1e-12 to 1e12.");
    validate(model, row.format.holds.materials == Support::None ? Validation::Conventions : Validation::Whole);
    requireFit(model, row, path);
    const WriteOptions fitted = fittedTo(model, row, options);
    Output output(path, fitted, job);
    // A file that is being replaced gives up the files that belong to it. Any other still needs them.
    if (std::error_code ignored; model.source && !std::filesystem::equivalent(model.source->files[0], path, ignored))
        output.spare(model.source->files);
    warnOfLosses(model, row, output);
    if (options.up == UpAxis::Z && row.format.fixesUpAxis)
        output.warn(fmt::format("{} says itself which way is up, so it is not turned.", row.format.name));
    if (fitted.scale == 1)
        row.write(model, output);
    else
        row.write(scaled(model, row, fitted.scale), output);
    return output.commit();
}

} // namespace tessera
