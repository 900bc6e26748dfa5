#include "batch.h"

#include "base/text.h"
#include "scene/failure.h"
#include "terminal.h"

#include <tessera/formats.h>

#include <fmt/format.h>

#include <set>

namespace tessera::app {
namespace {

namespace fs = std::filesystem;

struct BatchItem {
    fs::path input;
    /// Relative to the output folder.
    fs::path output;
};

bool isFolder(const fs::path& path)
{
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool namesFolder(const std::string& output)
{
    return output.ends_with('/') || isFolder(output);
}

/// In order of name. It passes over what is hidden, and over the results of an earlier run inside the folder.
std::vector<fs::path> findModels(const fs::path& folder, const fs::path& outputFolder, Report& report)
{
    std::vector<const FileFormat*> readable = fileFormats(FileAccess::Read);
    // The files of a script are found by themselves, and would be written twice.
    std::erase_if(readable, [](const FileFormat* format) { return format->isScript; });
    std::vector<fs::path> found;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
        const fs::path& path = entry->path();
        std::error_code absent;
        if (path.filename().string().starts_with('.') || fs::equivalent(path, outputFolder, absent))
            entry.disable_recursion_pending();
        else if (!isFolder(path) && std::ranges::count(readable, findFormat(path)) > 0)
            found.push_back(path);
        else if (const FileFormat* format = findFormat(path); format && format->isScript)
            report.warnings.emplace_back(
                DiagnosticCode::InputNotice,
                path.string() + " is passed over, and its meshes are taken one by one. Name it to get a whole tree.");
    }
    if (found.empty())
        throw FileError(fmt::format("{}: there is no {} file in this folder.", folder.string(),
                                    listAlternatives(readable, &FileFormat::extension)));
    std::ranges::sort(found);
    return found;
}

std::vector<BatchItem> planBatch(const Arguments& arguments, const fs::path& outputFolder, Report& report)
{
    std::vector<BatchItem> items;
    for (const fs::path given : arguments.files()) {
        if (!isFolder(given)) {
            if (!given.has_filename())
                throw FileError(given.string() + ": there is no such folder. Check the name.");
            items.push_back({given, given.filename()});
            continue;
        }
        for (const fs::path& model : findModels(given, outputFolder, report))
            items.push_back({model, model.lexically_relative(given)});
    }
    const std::vector<const FileFormat*> writable = fileFormats(FileAccess::Write);
    for (BatchItem& item : items) {
        if (arguments.has("format"))
            item.output.replace_extension(arguments.get<std::string>("format"));
        else if (std::ranges::count(writable, findFormat(item.input)) == 0)
            item.output.replace_extension(writable.front()->extension);
    }
    return items;
}

void requireSeparateOutputs(std::span<const BatchItem> items, const fs::path& outputFolder)
{
    std::set<fs::path> inputs;
    for (const BatchItem& item : items)
        inputs.insert(fs::weakly_canonical(fs::absolute(item.input)));
    // In lower case, as some file systems ignore that.
    std::map<std::string, fs::path> writers;
    for (const BatchItem& item : items) {
        const fs::path output = outputFolder / item.output;
        if (const auto [other, isNew] = writers.try_emplace(lowerCase(output.string()), item.input); !isNew)
            throw OptionError(fmt::format("{} and {} would both be written to {}. Rename one, or run them apart.",
                                          other->second.string(), item.input.string(), output.string()));
        if (inputs.contains(fs::weakly_canonical(fs::absolute(output))))
            throw OptionError(
                fmt::format("{} is an input, and would be replaced. Name another folder with -o.", output.string()));
    }
}

void makeFolder(const fs::path& folder)
{
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw FileError(fmt::format("{}: this folder cannot be made: {}.", folder.string(), error.message()));
}

} // namespace

Option batchFormatOption()
{
    Option option{
        {.name = "format", .help = "What to write into a folder", .group = "Output", .kind = ui::SettingKind::Choice},
        "each input's"};
    for (const FileFormat* format : fileFormats(FileAccess::Write))
        option.setting.choices.emplace_back(format->extension.substr(1));
    return option;
}

bool isBatch(const Arguments& arguments)
{
    return arguments.files().size() > 1 || isFolder(arguments.files()[0]) || arguments.has("format") ||
           namesFolder(arguments.get<std::string>("output"));
}

void runBatch(const Arguments& arguments, Report& report, const BatchStep& run, const InputLister& listInputs)
{
    const auto folder = arguments.get<std::string>("output");
    const bool writes = arguments.has("output");
    if ((writes || arguments.has("format")) && !namesFolder(folder))
        throw OptionError("Several files, a folder and --format need a folder to write to. End its name with a slash, "
                          "as in -o fine/.");
    const std::vector<BatchItem> items = planBatch(arguments, folder, report);
    if (writes)
        requireSeparateOutputs(items, folder);

    std::size_t failures = 0;
    KnownFiles inUse;
    KnownFiles written;
    BatchContext context;
    std::ranges::copy_if(arguments.files(), std::back_inserter(context.folders), isFolder);
    for (const BatchItem& item : items)
        inUse.add(std::array{item.input});
    // Only reading a model tells which files it needs, so the later ones are read ahead once a file is in the way.
    std::size_t firstUnread = 0;
    context.isInUse = [&](const fs::path& file) {
        for (; firstUnread < items.size() && os::fileId(file) && !inUse(file); ++firstUnread) {
            try {
                inUse.add(listInputs(arguments.forFile(items[firstUnread].input.string(), ""), context));
            } catch (const Cancelled&) {
                throw;
            } catch (const Error&) {
                continue; // it is reported in its turn
            }
        }
        return inUse(file);
    };
    for (const BatchItem& item : items) {
        firstUnread = std::max(firstUnread, std::size_t(&item - items.data()) + 1);
        const fs::path output = writes ? folder / item.output : fs::path();
        Report part = report.forPart();
        std::optional<Diagnostic> error;
        try {
            // Files beside an output, such as its animations, are known only once it is made.
            if (written(output))
                throw FileError(output.string() +
                                " has just been written for another model. Rename one, or run them apart.");
            context.keepsExisting = isWithin(item.input.parent_path() / ".", folder);
            if (writes)
                makeFolder(output.parent_path());
            run(arguments.forFile(item.input.string(), output.string()), part, context);
        } catch (const std::exception& failure) {
            error = ui::diagnosticOf(failure);
            ++failures;
        }
        written.add(part.files);
        inUse.add(part.files);
        inUse.add(part.inputs);
        if (wasInterrupted())
            throw Cancelled();
        report.addPart(item.input.string(), part, error);
    }
    report.lines.push_back(fmt::format("{} of {} done, {} failed", items.size() - failures, items.size(), failures));
}

} // namespace tessera::app
