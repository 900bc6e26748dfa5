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
    const double triangles = double(countShownMeshes(model).triangles);
    if (triangles == 0 && countMeshes(model).triangles > 0 && writesEveryInstance(model, row))
        throw FileError(
            fmt::format("{}: all of the model is hidden, and this format holds only what shows.", path.string()));
    if (countMeshes(model).triangles == 0 && row.format.holds.clips == Support::None) {
        const bool isAnimationFile = model.shapes.empty() && model.source && model.source->format->format.takesFlexes;
        const Diagnostic empty(DiagnosticCode::File,
                               path.string() + ": the model has no triangles, and this format holds nothing else.",
                               path);
        throw FileError(isAnimationFile ? empty.withAdvice("Give an SMD animation with {}, after its reference.",
                                                           {OptionId::Animations})
                                        : empty);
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

WriteOptions fittedTo(const Model& model, const FormatRow& row, WriteOptions options)
{
    if (!options.up)
        options.up = defaultUpAxis(model, row.format);
    options.scale = lengthFactor(model, row.format, options.scale);
    return options;
}

/// A script never is, as it would change the files that it names, which other scripts may name too.
bool isWrittenOverItself(const Model& model, const std::filesystem::path& path)
{
    const FormatRow* row = findRow(path);
    return model.source && model.source->format == row && !row->format.isScript && !model.source->files.empty() &&
           KnownFiles(std::span(model.source->files).first(1))(path);
}

WriteReport addFiles(FileSet& files, const Model& model, const std::filesystem::path& path, bool overItself,
                     const WriteOptions& options, const JobControl& job)
{
    const FormatRow& row = requireRow(path, FileAccess::Write);
    requireFrameRate(options.fps);
    if (options.scale && !(*options.scale >= 1e-12 && *options.scale <= 1e12))
        throw OptionError("The option scale must be from 1e-12 to 1e12.");
    validate(model, row.format.holds.materials == Support::None ? Validation::Conventions : Validation::Whole);
    requireFit(model, row, path);
    if (model.source)
        files.protect(model.source->files);
    if (overItself) {
        files.noteLoss(model.source->firstLoss);
        files.noteLoss(model.source->authored.describeLoss(model));
    }
    const WriteOptions fitted = fittedTo(model, row, options);
    Output output(files, path, overItself, fitted, job);
    output.counts = writesEveryInstance(model, row) ? countShownMeshes(model) : countMeshes(model);
    warnOfLosses(model, row, output);
    if (options.up == UpAxis::Z && row.format.fixesUpAxis)
        output.advise(fmt::format("{} says itself which way is up, so it is not turned.", row.format.name));
    if (fitted.scale == 1)
        row.write(model, output);
    else
        row.write(scaled(model, row, *fitted.scale), output);
    return output.finish();
}

} // namespace

UpAxis defaultUpAxis(const Model& model, const FileFormat& format)
{
    return model.source && model.source->upInFile ? *model.source->upInFile : rowOfFormat(format).usualUp;
}

/// A format that fixes no axis states no unit either, so a scale that is given corrects what is taken to be its unit.
double base::lengthFactor(const Model& model, const FileFormat& format, std::optional<double> scale)
{
    const FormatRow& to = rowOfFormat(format);
    const FormatRow* from = model.source ? model.source->format : nullptr;
    if (!from || from->metresPerUnit == 0 || to.metresPerUnit == 0)
        return scale.value_or(1);
    const bool bothSay = from->format.fixesUpAxis && to.format.fixesUpAxis;
    return scale && !bothSay ? *scale : scale.value_or(1) * (from->metresPerUnit / to.metresPerUnit);
}

WriteReport base::addModel(FileSet& files, const Model& model, const std::filesystem::path& path,
                           const WriteOptions& options, const JobControl& job)
{
    return addFiles(files, model, path, false, options, job);
}

WriteReport base::addOnlyModel(FileSet& files, const Model& model, const std::filesystem::path& path,
                               const WriteOptions& options, const JobControl& job)
{
    return addFiles(files, model, path, isWrittenOverItself(model, path), options, job);
}

WriteReport writeModel(const Model& model, const std::filesystem::path& path, const WriteOptions& options,
                       const JobControl& job)
{
    FileSet files(options);
    WriteReport report = addOnlyModel(files, model, path, options, job);
    files.commit(job);
    return report;
}

} // namespace tessera
