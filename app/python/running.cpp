#include "python/running.h"

#include "caller.h"
#include "commands.h"
#include "models/contact_sheet.h"
#include "scene/failure.h"
#include "scene/mesh/mesh_settings.h"
#include "scene_flags.h"
#include "terminal.h"

#include <future>
#include <mutex>

tessera::app::SheetWriter tessera::app::startContactSheet(const Arguments&, Report&)
{
    throw OptionError("Only the tessera program can draw a contact sheet.");
}

namespace tessera::python {
namespace {

using namespace app;

constexpr const char* readModelKey = "read";

/// Leaves the model among the Caller's.
bool runRead(const Words& words, Report& report)
{
    ui::MeshSettings settings;
    Usage usage{.name = "tessera read", .summary = "Reads a model, and the files that it names.", .mostFiles = 1};
    addSettingOptions(usage, settings,
                      {"animation", "flex", "fps", "input-up", "vertex-colors", "texture-path", "confine"});
    const auto arguments = parseCommand(usage, words, report);
    if (!arguments)
        return false;
    TerminalJob job(*arguments);
    const ui::ModelRef model =
        modelToConvert(*arguments, arguments->files().at(0), readOptionsFrom(*arguments, settings),
                       job.phase("Reading"), report.warnings);
    report.caller->models[readModelKey] = model;
    report.inputs = model->inputs;
    return true;
}

Command takeKnownCommand(Words& words)
{
    if (words.at(0) == "read") {
        words.erase(words.begin());
        return runRead;
    }
    const Command command = takeCommand(words, {});
    if (!command)
        throw OptionError("There is no such command.");
    return command;
}

Run runNow(Words words, const std::map<std::string, ModelHandle>& models, Caller& caller)
{
    Report report(Report::Style::Quiet);
    report.caller = &caller;
    try {
        for (const auto& [name, handle] : models)
            caller.models[name] = handle.loaded();
        const Command command = takeKnownCommand(words);
        command(words, report);
    } catch (const std::exception& failure) {
        return {jsonText(fieldsOf(ui::diagnosticOf(failure), "error"))};
    }
    Run done{jsonText(report.toJson()), caller.outcome};
    if (const ui::ModelRef read = caller.models[readModelKey])
        done.levels.push_back({{read, &read->model}, read});
    for (std::size_t level = 0; done.outcome.made && level < done.outcome.made->levels.size(); ++level)
        done.levels.push_back({{done.outcome.made, &done.outcome.made->levels[level].model},
                               models.contains("<model>") ? models.at("<model>").origin : nullptr});
    return done;
}

/// The last that a command has told of its progress.
class Progress {
public:
    void set(const std::string& phase, double done)
    {
        const std::scoped_lock lock(m_mutex);
        m_latest.emplace(phase, done);
    }

    std::optional<std::pair<std::string, double>> take()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_latest, std::nullopt);
    }

private:
    std::mutex m_mutex;
    std::optional<std::pair<std::string, double>> m_latest;
};

} // namespace

Run run(Words words, const std::map<std::string, ModelHandle>& models, const std::string& destination,
        const Run* earlier, const pybind11::object& progress)
{
    Progress told;
    std::stop_source stop;
    Caller caller{.stop = stop.get_token(),
                  .progress = std::bind_front(&Progress::set, &told),
                  .destination = destination,
                  .outcome = earlier ? earlier->outcome : ModelOutcome()};
    // Python handles signals only on its own main thread, which therefore must not be the one that works.
    std::future<Run> running = std::async(std::launch::async, [&] { return runNow(std::move(words), models, caller); });
    const auto hasEnded = [&] {
        const pybind11::gil_scoped_release unlocked;
        return running.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
    };
    try {
        while (!hasEnded()) {
            if (PyErr_CheckSignals() != 0)
                throw pybind11::error_already_set();
            if (const auto latest = told.take(); latest && !progress.is_none())
                progress(latest->first, latest->second);
        }
    } catch (const pybind11::error_already_set&) {
        stop.request_stop();
        while (!hasEnded()) {
        }
        throw;
    }
    return running.get();
}

std::string describe(const std::string& command)
{
    constexpr std::array kinds = {"toggle", "integer", "number", "choice", "color",    "pair",  "triple",
                                  "text",   "image",   "model",  "counts", "patterns", "images"};
    static_assert(kinds.size() == std::size_t(ui::SettingKind::Images) + 1);
    Caller caller;
    runNow({command, "--help"}, {}, caller);
    nlohmann::ordered_json described = {{"summary", caller.usage.summary}};
    for (const auto& [setting, defaultText, negatable] : caller.usage.options) {
        described["options"].push_back({{"name", setting.name},
                                        {"kind", kinds.at(std::size_t(setting.kind))},
                                        {"help", setting.help},
                                        {"default", defaultText},
                                        {"choices", setting.choices},
                                        {"negatable", negatable},
                                        {"repeats", setting.repeatable || setting.kind == ui::SettingKind::Patterns},
                                        {"takes_percentage", bool(setting.hundredPercent)}});
    }
    return jsonText(described);
}

} // namespace tessera::python
