#include "models/batch.h"

#include "base/text.h"
#include "models/turns.h"
#include "scene/failure.h"
#include "terminal.h"

#include <tessera/formats.h>

#include <fmt/format.h>

#include <future>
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
    return (!output.empty() && !fs::path(output).has_filename()) || isFolder(output);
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

class BatchRunner {
public:
    BatchRunner(const Arguments& arguments, std::vector<BatchItem> items, Report& report, const BatchStep& step,
                const InputLister& listInputs)
        : m_arguments(arguments), m_items(std::move(items)), m_report(report), m_step(step), m_listInputs(listInputs)
    {
        std::ranges::copy_if(arguments.files(), std::back_inserter(m_common.folders), isFolder);
        m_common.isInUse = [this](const fs::path& file) { return isInUse(file); };
        for (const BatchItem& item : m_items)
            m_inUse.add(std::array{item.input});
    }

    void run()
    {
        // Ctrl+C between two models must cancel too.
        const TerminalJob whole(m_arguments);
        const int asked = limitsFrom(m_arguments).threads;
        const std::size_t threads = asked > 0 ? std::size_t(asked) : std::thread::hardware_concurrency();
        std::atomic<std::size_t> next = 0;
        const auto work = [&] {
            for (std::size_t item = next++; item < m_items.size(); item = next++)
                runItem(item);
        };
        // They wait for each other, which the library's own threads must never do.
        std::vector<std::future<void>> others;
        for (std::size_t worker = 1; worker < std::min(threads, m_items.size()); ++worker)
            others.push_back(std::async(std::launch::async, work));
        work();
        others.clear();
        if (m_fatal)
            std::rethrow_exception(m_fatal);
        m_report.lines.push_back(fmt::format("{} of {} done, {} failed{}", m_items.size() - m_failed.size(),
                                             m_items.size(), m_failed.size(),
                                             m_failed.empty() ? "" : ": " + listNames(m_failed)));
    }

private:
    /// Only reading a model tells which files it needs, so the later ones are read ahead once a file is in the way.
    bool isInUse(const fs::path& file)
    {
        for (; m_firstUnread < m_items.size() && os::fileId(file) && !m_inUse(file); ++m_firstUnread) {
            try {
                m_inUse.add(m_listInputs(m_arguments.forFile(m_items[m_firstUnread].input.string(), ""), m_common));
            } catch (const Cancelled&) {
                throw;
            } catch (const Error&) {
                continue; // it is reported in its turn
            }
        }
        return m_inUse(file);
    }

    BatchContext contextFor(std::size_t item, const fs::path& output)
    {
        BatchContext context = m_common;
        context.keepsExisting = isWithin(m_items[item].input.parent_path() / ".", folder());
        context.awaitTurn = [=, this] {
            m_turns.waitFor(item);
            m_firstUnread = std::max(m_firstUnread, item + 1);
            // Files beside an output, such as its animations, are known only once it is made.
            if (m_written(output))
                throw FileError(output.string() +
                                " has just been written for another model. Rename one, or run them apart.");
        };
        context.share = [=, this](JobControl job) {
            job.threads = job.threads > 0 && !m_turns.isTurnOf(item) ? 1 : job.threads;
            job.progress = [=, this, show = job.progress](double done) {
                if (m_turns.isTurnOf(item))
                    show(done);
            };
            return job;
        };
        return context;
    }

    void runItem(std::size_t item)
    {
        constexpr std::uintmax_t largeFile = 8 << 20;
        const fs::path& input = m_items[item].input;
        const fs::path output = m_arguments.has("output") ? folder() / m_items[item].output : fs::path();
        Report part = m_report.forPart();
        std::optional<Diagnostic> error;
        try {
            const BatchContext context = contextFor(item, output);
            if (std::error_code ignored; fs::file_size(input, ignored) > largeFile)
                context.awaitTurn();
            if (wasInterrupted() || m_hasFatal)
                throw Cancelled();
            if (!output.empty())
                makeFolder(output.parent_path());
            m_step(m_arguments.forFile(input.string(), output.string()), part, context);
        } catch (const std::exception& failure) {
            error = ui::diagnosticOf(failure);
        }
        m_turns.waitFor(item);
        try {
            if (wasInterrupted())
                throw Cancelled();
            if (error)
                m_failed.push_back(input.string());
            m_written.add(part.files);
            m_inUse.add(part.files);
            m_inUse.add(part.inputs);
            m_report.addPart(input.string(), part, error);
        } catch (const std::exception&) {
            // The later items must still get their turns, to end.
            m_fatal = m_hasFatal.exchange(true) ? m_fatal : std::current_exception();
        }
        m_turns.pass();
    }

    [[nodiscard]] fs::path folder() const { return m_arguments.get<std::string>("output"); }

    const Arguments& m_arguments;
    const std::vector<BatchItem> m_items;
    Report& m_report;
    const BatchStep& m_step;
    const InputLister& m_listInputs;
    BatchContext m_common;
    Turns m_turns;
    std::atomic<bool> m_hasFatal = false;
    // The rest belong to the item whose turn it is.
    KnownFiles m_inUse;
    KnownFiles m_written;
    std::size_t m_firstUnread = 0;
    std::vector<std::string> m_failed;
    std::exception_ptr m_fatal;
};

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

    BatchRunner(arguments, items, report, run, listInputs).run();
}

} // namespace tessera::app
