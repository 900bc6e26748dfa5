#include "widgets/actions.h"

#include "base/text.h"
#include "document/qt_types.h"
#include "scene/scene_type.h"
#include "widgets/docks/action_panel.h"
#include "widgets/docks/setting_finder.h"
#include "widgets/icons.h"
#include "widgets/key_sheet.h"
#include "widgets/main_window.h"
#include "widgets/manual.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>
#include <QToolButton>

namespace tessera::ui {
namespace {

/// `name` is also the icon's.
struct ActionText {
    std::string name;
    QString text;
    QString help;
    QList<QKeySequence> keys;
};

struct SceneKey {
    Command command;
    ActionText text;
    /// Null unless the action is checkable.
    bool (*isOn)(const Settings&) = nullptr;
    bool endsGroup = false;
};

/// "variation, detail or relief", and with `titled` each with its scene in brackets.
QString whatMoreChanges(bool titled)
{
    std::vector<std::string> things;
    for (const SceneType& type : sceneTypes()) {
        if (!type.moreOf.empty())
            things.push_back(titled ? type.moreOf + " (" + type.title + ")" : type.moreOf);
    }
    return toQt(listAlternatives(things));
}

QKeySequence keyOfScene(std::size_t index)
{
    return Qt::CTRL | Qt::Key(Qt::Key_1 + index);
}

std::vector<SceneKey> sceneKeys()
{
    return {
        {Command::Finer, {"finer", "&Finer", "Finer: one level more, or half the error", {Qt::Key_Q}}},
        {Command::Coarser, {"coarser", "&Coarser", "Coarser: one level less, or twice the error", {Qt::Key_A}}},
        {Command::Adaptive,
         {"adaptive", "&Adaptive Detail", "Adaptive detail on or off", {Qt::Key_Space}},
         [](const Settings& s) { return s.adaptive; }},
        {Command::More, {"more", "&More", "More: " + whatMoreChanges(true), {Qt::Key_E}}},
        {Command::Less, {"less", "&Less", "Less " + whatMoreChanges(false), {Qt::Key_D}}, nullptr, true},
        {Command::Wireframe,
         {"wireframe", "&Wireframe", "Wireframe", {Qt::Key_Z}},
         [](const Settings& s) { return s.shading == Shading::Wireframe; }},
        {Command::Flat,
         {"flat", "Fla&t", "One colour, flat faces", {Qt::Key_X}},
         [](const Settings& s) { return s.shading == Shading::Flat; }},
        {Command::Smooth,
         {"smooth", "&Smooth", "One colour, smooth", {Qt::Key_V}},
         [](const Settings& s) { return s.shading == Shading::Smooth; }},
        {Command::Texture,
         {"textured", "Te&xture", "Texture on or off", {Qt::Key_C}},
         [](const Settings& s) { return s.textured; },
         true},
        {Command::Faster, {"faster", "Fast&er", "Faster, and play", {Qt::Key_W}}},
        {Command::Slower, {"slower", "Sl&ower", "Slower, and play", {Qt::Key_S}}},
        {Command::Pause, {"pause", "&Pause", "Pause or play", {Qt::Key_P}}, [](const Settings& s) { return s.paused; }},
    };
}

class ActionBuilder {
public:
    explicit ActionBuilder(MainWindow& window) : m_window(window) {}

    void addFileMenu()
    {
        QMenu* menu = m_window.menuBar()->addMenu("&File");
        FileCommands& files = m_window.files();
        add(menu, {"open", "&Open…", "Open a file", {Qt::CTRL | Qt::Key_O}}, [&files] { files.chooseFiles(); });
        QMenu* recent = menu->addMenu("Open &Recent");
        recent->setObjectName("recent");
        QObject::connect(recent, &QMenu::aboutToShow, &m_window, [&window = m_window, recent] {
            recent->clear();
            for (const QString& path : window.preferences().recentFiles())
                recent->addAction(QString(path).replace("&", "&&").replace('\t', ' '), &window,
                                  [&window, path] { window.files().open({path}); });
            if (recent->isEmpty())
                recent->addAction("None yet")->setEnabled(false);
        });
        add(menu, {"image", "Load &Texture…", "Load a texture", {Qt::CTRL | Qt::Key_T}},
            [&files] { files.chooseTexture(); });
        menu->addSeparator();
        add(menu, {"save", "&Save Scene", "Save the scene", {Qt::CTRL | Qt::Key_S}},
            [&files] { files.scenes().save(); });
        add(menu, {"save-as", "Save Scene &As…", "Save the scene under a new name", {Qt::CTRL | Qt::SHIFT | Qt::Key_S}},
            [&files] { files.scenes().saveAs(); });
        menu->addSeparator();
        add(menu, {"export", "&Export…", "Export the model, the sphere or the planet", {Qt::CTRL | Qt::Key_E}},
            [&files] { files.exportMesh(); })
            ->setProperty("primary", true);
        add(menu, {"batch", "Run over a Fol&der…", "Export every model in a folder with these settings"},
            [&files] { files.runOverFolder(); });
        add(menu, {"screenshot", "Save Scree&nshot…", "Save a screenshot", {Qt::Key_F12}},
            [&files] { files.saveScreenshot(); });
        add(menu,
            {"picture", "Save &Picture or Figure…", "Save a picture of any size, or an SVG", {Qt::SHIFT | Qt::Key_F12}},
            [&files] { files.savePicture(); });
        add(menu, {"record", "Re&cord…", "Record a clip", {Qt::CTRL | Qt::Key_R}}, [&files] { files.recordClip(); });
        menu->addSeparator();
        add(menu, {"quit", "&Quit", "Quit", {Qt::CTRL | Qt::Key_Q}}, [&window = m_window] { window.close(); });
    }

    void addEditMenu()
    {
        QMenu* menu = m_window.menuBar()->addMenu("&Edit");
        QUndoGroup& history = m_window.document().undoGroup();
        Viewport& viewport = m_window.viewport();
        // They stay enabled, so that the key answers even when there is nothing to do.
        add(menu, {"undo", "&Undo", "Undo", {Qt::CTRL | Qt::Key_Z}}, [&] {
            const QString message = history.canUndo() ? "Undid " + history.undoText().toLower() : "Nothing to undo";
            history.undo();
            viewport.announce(message.toStdString());
        });
        add(menu, {"redo", "&Redo", "Redo", {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y}}, [&] {
            const QString message = history.canRedo() ? "Redid " + history.redoText().toLower() : "Nothing to redo";
            history.redo();
            viewport.announce(message.toStdString());
        });
        menu->addSeparator();
        add(menu, {"copy", "Copy &Image", "Copy the picture", {Qt::CTRL | Qt::SHIFT | Qt::Key_C}}, [&viewport] {
            QApplication::clipboard()->setImage(viewport.screenshot());
            viewport.announce("Copied the picture");
        });
        add(menu, {"copy-command", "Copy as Co&mmand", "Copy the command that writes this export, or this picture"},
            [&files = m_window.files()] { files.copyAsCommand(); });
        add(menu, {"find", "&Find a Setting", "Find a setting", {Qt::CTRL | Qt::Key_F}},
            [&window = m_window] { window.findChild<QLineEdit*>("find")->setFocus(); });
        add(menu, {"reset-settings", "Reset &Settings", "Put this scene's settings back to their defaults"},
            [&window = m_window] {
                window.document().resetSettings();
                window.viewport().announce("Settings reset");
            });
        add(menu, {"cancel", "&Cancel Job", "Cancel the running job", {Qt::Key_Escape}},
            [&window = m_window] { window.cancelJob(); });
    }

    void addSceneMenu()
    {
        QMenu* menu = m_window.menuBar()->addMenu("&Scene");
        Document& document = m_window.document();
        for (std::size_t index = 0; index < sceneTypes().size(); ++index) {
            const SceneType& type = sceneTypes()[index];
            QAction* action = add(menu,
                                  {type.name,
                                   toQt(type.title),
                                   toQt(type.title + ": " + lowerCase(type.help.substr(0, 1)) + type.help.substr(1)),
                                   {keyOfScene(index)}},
                                  [&window = m_window, index] {
                                      window.document().setSceneIndex(index);
                                      window.viewport().announce(sceneTypes()[index].help);
                                  });
            action->setIcon(icon(type.icon));
            follow(action, [&document, index] { return document.sceneIndex() == index; });
        }
        menu->addSeparator();
        for (const SceneKey& key : sceneKeys()) {
            QAction* action = addSceneKey(
                menu, key.text, [command = key.command](Settings& settings) { return settings.perform(command); });
            if (key.isOn)
                follow(action, [&document, isOn = key.isOn] { return isOn(document.settings()); });
            if (key.endsGroup)
                menu->addSeparator();
        }
        menu->addSeparator();
        for (std::size_t index = 0; index < sceneTypes().size(); ++index) {
            for (const SceneAction& action : sceneTypes()[index].actions)
                addActionOfScene(menu, action, index);
        }
    }

    void addViewMenu()
    {
        QMenu* menu = m_window.menuBar()->addMenu("&View");
        MainWindow& window = m_window;
        add(menu, {"frame", "Frame &Everything", "Frame everything", {Qt::Key_Home}}, [&window] {
            window.viewport().perform({Gesture::Kind::FrameAll});
            window.viewport().announce("Framed everything");
        });
        add(menu, {"full-screen", "&Full Screen", "Full screen on or off", {Qt::Key_F11}},
            [&window] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); });
        add(menu, {"present", "&Presentation", "Only the picture, with large captions", {Qt::Key_F5}},
            [&window] { window.setPresenting(!window.isPresenting()); });
        QMenu* themes = menu->addMenu("&Theme");
        auto* exclusive = new QActionGroup(themes);
        for (const auto& [theme, text] : {std::pair(Theme::System, ActionText{"system-theme", "Follow the &System",
                                                                              "Light or dark, as the desktop is"}),
                                          {Theme::Light, {"light", "&Light", "Light controls"}},
                                          {Theme::Dark, {"dark", "&Dark", "Dark controls"}}}) {
            QAction* action =
                exclusive->addAction(add(themes, text, [&window, theme = theme] { window.setTheme(theme); }));
            action->setCheckable(true);
            action->setChecked(window.theme() == theme);
        }
        menu->addSeparator();
        menu->addActions(window.docks().toggleActions());
        menu->addSeparator();
        add(menu, {"reset-layout", "&Reset Layout", "Put the docks back where they started"},
            [&window] { window.docks().resetLayout(); });
    }

    void addHelpMenu()
    {
        QMenu* menu = m_window.menuBar()->addMenu("&Help");
        MainWindow& window = m_window;
        add(menu, {"manual", "&Manual", "Read the manual", {Qt::SHIFT | Qt::Key_F1}},
            [&window] { showManual(&window); });
        add(menu, {"keys", "&Keys", "Show the keys", {Qt::Key_H, Qt::Key_F1}},
            [&window] { makeKeySheet(&window)->open(); });
        add(menu, {"tessera", "&About Tessera", "Show the version"}, [&window] {
            QMessageBox::about(
                &window, "About Tessera",
                QString("<h3>Tessera %1</h3><p>Adds and removes triangles, so that they are only where they show.</p>"
                        "<p>MIT licence. Made with Qt %2.</p>")
                    .arg(QApplication::applicationVersion(), qVersion()));
        });
    }

    void addToolBar()
    {
        QToolBar* bar = m_window.addToolBar("Toolbar");
        bar->setObjectName("toolbar");
        bar->setMovable(false);
        bar->setIconSize({20, 20});
        for (const SceneType& type : sceneTypes()) {
            bar->addAction(m_actions.at(type.name));
            static_cast<QToolButton*>(bar->widgetForAction(m_actions.at(type.name)))
                ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        }
        const std::vector<std::vector<const char*>> groups = {{"open", "save", "image", "export", "screenshot"},
                                                              {"undo", "redo"},
                                                              {"coarser", "finer", "adaptive"},
                                                              {"wireframe", "flat", "smooth", "textured"},
                                                              {"pause", "frame", "keys"}};
        for (const auto& group : groups) {
            bar->addSeparator();
            for (const char* name : group)
                bar->addAction(m_actions.at(name));
        }
        for (QAction* action : bar->actions())
            bar->widgetForAction(action)->setAccessibleName(action->iconText());
        auto* gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        bar->addWidget(gap);
        bar->addWidget(
            makeSettingFinder(m_window.document(), m_window.docks(), [&window = m_window](const Setting& setting) {
                if (const std::string reason = whyIdle(setting, window.document().settings()); !reason.empty())
                    window.viewport().announce("“" + setting.label + "” has no effect just now. " + reason);
            }));
    }

    /// Each scene's main actions lead the left dock, and Export ends it.
    void addActionPanels()
    {
        auto* above = new QWidget;
        auto* layout = new QVBoxLayout(above);
        layout->setContentsMargins({});
        for (const SceneType& type : sceneTypes()) {
            QList<QAction*> actions;
            for (const SceneAction& action : type.actions)
                actions << m_actions.at(action.name);
            layout->addWidget(makeActionPanel(actions));
        }
        QWidget* below = makeActionPanel({m_actions.at("export")});
        m_window.docks().frameJob(above, below);
        const auto showScene = [layout, below, &document = m_window.document()] {
            for (int index = 0; index < layout->count(); ++index)
                layout->itemAt(index)->widget()->setVisible(std::size_t(index) == document.sceneIndex());
            below->setVisible(sceneTypes()[document.sceneIndex()].canExport);
        };
        QObject::connect(&m_window.document(), &Document::sceneChanged, above, showScene);
        showScene();
    }

private:
    QAction* add(QMenu* menu, const ActionText& text, const std::function<void()>& triggered)
    {
        QAction* action = menu->addAction(icon(text.name), text.text);
        action->setObjectName(toQt("action-" + text.name));
        action->setShortcuts(text.keys);
        action->setStatusTip(text.help);
        action->setToolTip(text.keys.isEmpty()
                               ? text.help
                               : QString("%1 (%2)").arg(text.help, text.keys[0].toString(QKeySequence::NativeText)));
        QObject::connect(action, &QAction::triggered, &m_window, triggered);
        m_window.addAction(action);
        return m_actions[text.name] = action;
    }

    QAction* addSceneKey(QMenu* menu, const ActionText& text, const std::function<std::string(Settings&)>& change)
    {
        QAction* action = add(menu, text, [&window = m_window, change] { window.perform(change); });
        action->setData(true); // the key sheet lists those with data as the scene's
        return action;
    }

    /// In any other scene, its key says where it works, and one without a key is not listed.
    void addActionOfScene(QMenu* menu, const SceneAction& action, std::size_t scene)
    {
        const std::string elsewhere = action.label + " belongs to the " + sceneTypes()[scene].title + " (" +
                                      keyOfScene(scene).toString(QKeySequence::NativeText).toStdString() + ")";
        Document& document = m_window.document();
        QAction* entry = add(menu,
                             {action.name, toQt(action.label), toQt(action.help),
                              action.key ? QList<QKeySequence>{Qt::Key(action.key)} : QList<QKeySequence>()},
                             [&window = m_window, &action, scene, elsewhere] {
                                 window.document().sceneIndex() == scene ? window.perform(action)
                                                                         : window.viewport().announce(elsewhere);
                             });
        entry->setData(true);
        if (action.isOn)
            follow(entry, [&document, &action, scene] { return action.isOn(document.settingsOf(scene)); });
        const auto list = [&document, &action, entry, scene] {
            entry->setVisible(action.key != 0 || document.sceneIndex() == scene);
        };
        QObject::connect(&document, &Document::sceneChanged, entry, list);
        list();
    }

    /// Keeps a check mark true to the document, also when triggering it changed nothing.
    void follow(QAction* action, const std::function<bool()>& isOn)
    {
        const auto refresh = [action, isOn] { action->setChecked(isOn()); };
        action->setCheckable(true);
        QObject::connect(&m_window.document(), &Document::settingsChanged, action, refresh);
        QObject::connect(action, &QAction::triggered, action, refresh);
        refresh();
    }

    MainWindow& m_window;
    std::map<std::string, QAction*> m_actions;
};

} // namespace

void addMenusAndToolBar(MainWindow& window)
{
    ActionBuilder builder(window);
    builder.addFileMenu();
    builder.addEditMenu();
    builder.addSceneMenu();
    builder.addViewMenu();
    builder.addHelpMenu();
    builder.addToolBar();
    builder.addActionPanels();
}

} // namespace tessera::ui
