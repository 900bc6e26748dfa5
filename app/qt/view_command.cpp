#include "base/os.h"
#include "document/qt_types.h"
#include "qt/chosen_scene.h"
#include "qt/qt_application.h"
#include "qt/qt_commands.h"
#include "scene/scene_type.h"
#include "scene_flags.h"
#include "widgets/main_window.h"

#include <QApplication>
#include <QFileInfo>
#include <QMessageBox>
#include <QStandardPaths>

namespace tessera::app {
namespace {

/// Someone who started Tessera from a launcher would not see standard error.
[[noreturn]] void explainMissingOpenGl()
{
    if (!os::isTerminal(stderr) && !QStringList{"offscreen", "minimal"}.contains(QApplication::platformName())) {
        QMessageBox box(QMessageBox::Critical, "Tessera", ui::noOpenGlMessage);
        QTimer::singleShot(15000, &box, &QDialog::reject); // a script must not hang on it
        box.exec();
    }
    throw Error(ui::noOpenGlMessage);
}

void showWindow(const Arguments& arguments, Report& report, const std::function<void(ui::MainWindow&)>& prepare)
{
    const auto application = startApplication(report, [](const std::string& cause) {
        return "The window cannot be opened (" + cause +
               "). Run it on a desktop, or use 'tessera render', which needs no display.";
    });
    if (!ui::Viewport::isSupported())
        explainMissingOpenGl();
    ui::MainWindow window(limitsFrom(arguments),
                          QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
                              "/tessera/preferences.ini");
    prepare(window);
    for (const Diagnostic& warning : report.warnings)
        window.messages().showWarning(ui::toQt(ui::describeInWindow(warning)));
    window.show();
    QApplication::exec();
    report.fields["triangles"] = window.viewport().statistics().triangles;
    report.fields["vertices"] = window.viewport().statistics().vertices;
}

} // namespace

bool runWindow(const Words& words, Report& report)
{
    const auto arguments =
        parseCommand({.name = "tessera", .synopsis = "[FILE...]", .mostFiles = SIZE_MAX}, words, report);
    if (!arguments)
        return false;
    QStringList paths;
    for (const std::string& file : arguments->files()) {
        if (!std::filesystem::path(file).has_extension() && !QFileInfo::exists(ui::toQt(file)))
            throw OptionError("'" + file + "' is neither a command nor a file. 'tessera --help' lists the commands.");
        paths << ui::toQt(file);
    }
    showWindow(*arguments, report, [&](ui::MainWindow& window) {
        QObject::connect(&window.files().loading(), &ui::BackgroundTask::failed, &window, [](const QString& message) {
            Report(Report::Style::Text).printError({DiagnosticCode::Failed, message.toStdString()});
        });
        window.files().open(paths);
    });
    return true;
}

bool runView(const Words& allWords, Report& report)
{
    Words words = allWords;
    const auto chosen = takeScene("view", words);
    if (!chosen)
        return false;
    const ui::SceneType& type = ui::sceneTypes()[chosen->scene];
    const std::string name = "tessera view " + type.name;
    Usage usage{.name = name,
                .synopsis = "[FILE] [options]",
                .summary = "Opens the window on these settings. " + type.help + ".",
                .options = {timeOption("The moment to start at")},
                .mostFiles = 1,
                .examples = {name + " --shading flat --wire-overlay"},
                .common = type.commonSettings};
    addSettingOptions(usage, *type.makeSettings());
    const auto arguments = parseCommand(usage, words, report);
    if (!arguments)
        return false;
    const ui::SavedScene saved = chosen->read(*arguments, report);
    const auto settings = saved.settings->clone();
    // Mistakes are reported before a display is needed, which the window's own defaults depend on.
    applyArguments(*arguments, *settings, report);
    showWindow(*arguments, report, [&](ui::MainWindow& window) {
        window.document().setSceneIndex(saved.scene);
        if (!chosen->path.empty())
            window.document().open(saved, chosen->path);
        auto opening = window.document().settings().clone();
        for (const bool files : {true, false}) {
            for (const ui::Setting& setting : settings->table()) {
                const ui::Value value = settings->asGiven(setting);
                if (setting.isFile() == files &&
                    (files ? value != setting.get(*opening) : arguments->has(setting.name)))
                    opening->set(setting.name, value);
            }
        }
        window.document().reset(std::move(opening));
        window.runner().setClock(arguments->has("time") ? arguments->get<double>("time") * settings->speed
                                                        : saved.clock);
    });
    return true;
}

} // namespace tessera::app
