// The part of FileCommands that hands the settings to the command line.

#include "document/qt_types.h"
#include "scene/loaded_model.h"
#include "scene/scene_type.h"
#include "widgets/files/batch_dialog.h"
#include "widgets/files/file_commands.h"

#include <QClipboard>
#include <QGuiApplication>

namespace tessera::ui {
namespace {

SceneCommand renderCommand(const SceneType& type)
{
    SceneCommand command{{"render", type.name}, type.makeSettings()};
    for (const Setting& setting : command.defaults->table()) {
        if (!setting.onlyInWindow && !setting.isTour && setting.name != "paused")
            command.flags.push_back(setting.name);
    }
    return command;
}

std::vector<std::string> flagsOf(const WriteOptions& options)
{
    std::vector<std::string> words;
    if (options.flipWinding)
        words.emplace_back("--flip-winding");
    if (options.up)
        words.insert(words.end(), {"--up", options.up == UpAxis::Z ? "z" : "y"});
    if (options.scale)
        words.insert(words.end(), {"--scale", formatValue(*options.scale)});
    return words;
}

} // namespace

std::vector<std::string> FileCommands::commandWords() const
{
    const SceneType& type = sceneTypes()[m_document.sceneIndex()];
    const Settings& settings = m_document.settings();
    const bool exports = type.exportCommand != nullptr;
    if (exports && !settings.model)
        throw Error("A command needs a model's file. Open one first.");
    const SceneCommand command = exports ? type.exportCommand(settings) : renderCommand(type);
    std::vector<std::string> words = command.words;
    if (exports)
        words.push_back(std::filesystem::absolute(settings.model->path).string());
    std::ranges::copy(flagsFor(command, settings), std::back_inserter(words));
    const glm::ivec2 size = m_viewport.deviceSize();
    if (exports) {
        const Export prepared = m_runner.prepareExport(size);
        const std::filesystem::path name = prepared.suggestedName;
        if (m_lastExport.first.lock() == prepared.input)
            std::ranges::copy(flagsOf(m_lastExport.second.appliedTo({}, prepared, name)), std::back_inserter(words));
        words.insert(words.end(), {"-o", findFormat(name)->isScript ? "export/" : name.string()});
        return words;
    }
    if (m_runner.clock() != 0 && settings.speed > 0)
        words.insert(words.end(), {"--time", formatValue(std::round(1000 * m_runner.clock() / settings.speed) / 1000)});
    words.insert(words.end(),
                 {"--size", std::to_string(size.x) + "x" + std::to_string(size.y), "-o", type.name + ".png"});
    return words;
}

void FileCommands::copyAsCommand()
{
    try {
        std::string line = "tessera";
        for (const std::string& word : commandWords())
            line.append(" ").append(quotedForShell(word));
        QGuiApplication::clipboard()->setText(toQt(line));
        m_viewport.announce("Copied the command");
    } catch (const std::exception& failure) {
        m_messages.showError(toQt(describeInWindow(failure)));
    }
}

void FileCommands::runOverFolder()
{
    const std::size_t scene = m_document.sceneIndex();
    const auto run = [=, this, settings = m_document.snapshot()](const QString& from, const QString& to) {
        auto dialog = std::make_unique<BatchDialog>(m_viewport.window());
        writeScene({scene, settings}, dialog->recipePath().toStdString());
        const QStringList arguments = {toQt(sceneTypes()[scene].exportCommand(*settings).words[0]), from};
        dialog.release()->start(m_program, arguments, to);
    };
    const auto reportingFailure = [this](const std::function<void()>& work) {
        try {
            work();
        } catch (const std::exception& failure) {
            m_messages.showError(toQt(describeInWindow(failure)));
        }
    };
    reportingFailure([=, this] {
        const auto commandFor = sceneTypes()[scene].exportCommand;
        if (!commandFor)
            throw Error("Only the settings of the " + sceneTypes()[sceneForModels()].title +
                        " scene can be run over a folder.");
        if (!commandFor(m_document.settings()).takesBatches)
            throw Error("A fine model belongs to one coarse model, so this cannot be run over a folder.");
        m_dialogs.askForFolder("models", tr("The folder of models to work on"), [=, this](const QString& from) {
            m_dialogs.askForFolder("exports", tr("The folder to write them to"),
                                   [=](const QString& to) { reportingFailure([&] { run(from, to); }); });
        });
    });
}

} // namespace tessera::ui
