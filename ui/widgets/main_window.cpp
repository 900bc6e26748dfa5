#include "widgets/main_window.h"

#include "document/qt_types.h"
#include "scene/scene_type.h"
#include "widgets/actions.h"
#include "widgets/context_menu.h"
#include "widgets/icons.h"
#include "widgets/key_filter.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDropEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>

namespace tessera::ui {
namespace {

const QStringList themeNames = {"system", "light", "dark"};

/// Null unless the camera is on one.
const Setting* runningTour(const Settings& settings)
{
    for (const Setting& setting : settings.table()) {
        if (setting.isTour && setting.isOn(settings))
            return &setting;
    }
    return nullptr;
}

} // namespace

MainWindow::MainWindow(const JobContext& limits, const QString& preferencesFile)
    : m_preferences(preferencesFile), m_document(limits.maxTriangles, Viewport::isSoftware()),
      m_runner(m_document, limits), m_viewport(new Viewport(m_document, m_runner)),
      m_messages(new MessageBar(m_viewport)), m_files(m_document, m_runner, *m_viewport, *m_messages, m_preferences)
{
    applyTheme(theme());
    showTitle();
    setWindowIcon(icon("tessera"));
    setAcceptDrops(true);
    setCentralWidget(m_viewport);
    resize(QSize(1280, 720).boundedTo(screen()->availableSize() - QSize(0, 32))); // less a title bar

    const auto set = [this](const Setting& setting, const Value& value, int gesture) {
        if (!setting.camera)
            m_document.markWorkedOn();
        if (!setting.affectsReading || !m_files.reread(setting, value))
            tryEdit([&](Settings& settings) { settings.set(setting.name, value); }, gesture);
    };
    m_docks =
        new Docks(*this, m_document,
                  {set, [this](const Setting& setting) { m_files.choose(setting); },
                   [this](const Setting& setting) { m_files.clear(setting); },
                   [this](const Setting& setting, const QStringList& paths) { m_files.openFor(setting, paths); }});
    connect(m_docks, &Docks::scrubbed, this, [this](double seconds) {
        tryEdit([](Settings& settings) { settings.paused = true; });
        m_runner.setClock(seconds);
        m_document.markModified();
    });
    addMenusAndToolBar(*this);
    addStatusBar();
    new KeyFilter(*this);
    restoreGeometry(m_preferences.value("window/geometry").toByteArray());
    m_docks->restoreLayout(m_preferences);

    connect(m_viewport, &Viewport::partClicked, m_docks, &Docks::selectPart);
    connect(m_viewport, &Viewport::menuRequested, this, [this](const QPoint& place, std::optional<std::size_t> part) {
        makeContextMenu(*this, part)->popup(place);
    });
    connect(m_viewport, &Viewport::noticed, m_messages, &MessageBar::showWarning);
    connect(m_viewport, &Viewport::failed, this, [this](const QString& message) {
        m_document.restoreDrawn();
        m_messages->showError(message);
    });
    connect(m_viewport, &Viewport::frameDrawn, this, [this](double milliseconds) {
        m_docks->record(m_viewport->statistics(), milliseconds);
        m_summary->setText(toQt(m_viewport->statistics().summary));
        m_location->setText(toQt(m_viewport->statistics().location));
        m_docks->showTimeline(m_viewport->timeline());
    });
    connect(&m_document, &Document::settingsChanged, this, &MainWindow::showTitle);
    connect(&m_document, &Document::fileChanged, this, &MainWindow::showTitle);
    connect(&m_document, &Document::settingsChanged, m_messages, &MessageBar::dismissError);
    connect(&m_document, &Document::sceneChanged, this, [this] {
        m_viewport->overlay().setHint({});
        m_viewport->setFocus();
    });

    m_viewport->overlay().setHint(tr("Drag to turn, scroll to zoom, and press H for the keys"));
    m_viewport->setFocus();
}

MainWindow::~MainWindow()
{
    // These refer to members, which go before the children that QWidget deletes.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    for (QDockWidget* dock : findChildren<QDockWidget*>())
        delete dock->widget();
    delete m_docks;
    delete m_viewport;
}

bool MainWindow::tryEdit(const std::function<void(Settings&)>& change, int gesture)
{
    try {
        m_document.edit(change, gesture);
        return true;
    } catch (const std::exception& failure) {
        m_messages->showError(toQt(describeInWindow(failure)));
        m_docks->refresh();
        return false;
    }
}

void MainWindow::perform(const std::function<std::string(Settings&)>& change)
{
    std::string message;
    if (tryEdit([&](Settings& settings) { message = change(settings); }))
        m_viewport->announce(message);
}

void MainWindow::perform(const SceneAction& action)
{
    if (!action.asksFor.empty()) {
        m_files.choose(*m_document.settings().table().find(action.asksFor), action.perform);
    } else {
        // Those with a key are for trying things out.
        if (action.key == 0)
            m_document.markWorkedOn();
        perform(action.perform);
    }
    if (action.sections.empty())
        return;
    for (const SceneAction& other : sceneTypes()[m_document.sceneIndex()].actions) {
        for (const std::string& section : other.sections)
            m_docks->setUnfolded(section, std::ranges::count(action.sections, section) > 0);
    }
    // The first comes last, so that it is in view if not all fit.
    for (auto section = action.sections.rbegin(); section != action.sections.rend(); ++section)
        m_docks->reveal(*findChild<QWidget*>(toQt(*section)));
}

void MainWindow::cancelJob()
{
    if (auto* finder = findChild<QLineEdit*>("find"); finder->hasFocus()) {
        finder->clear();
        return m_viewport->setFocus();
    }
    bool cancelled = true;
    if (m_files.saving().progress())
        m_files.saving().cancel();
    else if (m_files.loading().progress())
        m_files.loading().cancel();
    else if (isPresenting())
        return setPresenting(false);
    else if (const Setting* tour = runningTour(m_document.settings()))
        tryEdit([&](Settings& settings) { settings.set(tour->name, false); });
    else if ((cancelled = !m_viewport->isSettled() && !m_viewport->isStreaming() && m_document.cancelChange()))
        m_viewport->disownFrame();

    if (cancelled)
        m_viewport->announce("Cancelled");
    else if (!m_messages->isHidden())
        m_messages->hide();
    else if (isFullScreen())
        showNormal();
    else
        m_viewport->announce("Nothing to cancel");
}

void MainWindow::addStatusBar()
{
    m_summary->setTextFormat(Qt::PlainText);
    m_summary->setIndent(6);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_location->setObjectName("location");
    m_jobLabel->setTextFormat(Qt::PlainText);
    m_progress->setFixedSize(160, fontMetrics().height());
    m_progress->setAccessibleName(tr("Progress"));
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setContentsMargins(0, 0, 8, 0);
    statusBar()->addWidget(m_summary, 1);
    statusBar()->addPermanentWidget(m_location);
    statusBar()->addPermanentWidget(m_jobLabel);
    statusBar()->addPermanentWidget(m_progress);
    showProgress();

    // Work that ends within the first tick is never shown.
    m_progressTimer.setInterval(100);
    connect(&m_progressTimer, &QTimer::timeout, this, &MainWindow::showProgress);
    const auto watch = [this] {
        if (!m_progressTimer.isActive())
            m_progressTimer.start();
    };
    connect(m_viewport, &Viewport::waiting, this, watch);
    connect(&m_files.loading(), &BackgroundTask::started, this, watch);
    connect(&m_files.saving(), &BackgroundTask::started, this, watch);
}

void MainWindow::showProgress()
{
    const BackgroundTask& task = m_files.saving().progress() ? m_files.saving() : m_files.loading();
    const std::optional<double> progress = task.progress() ? task.progress() : m_runner.progress();
    const bool isBusy = progress || m_viewport->isDrawingSlowly();
    m_jobLabel->setText(tr("%1… (Esc cancels)")
                            .arg(task.progress() ? task.description()
                                 : progress      ? tr("Building")
                                                 : tr("Drawing")));
    m_jobLabel->setVisible(isBusy);
    m_progress->setVisible(isBusy);
    m_progress->setMaximum(progress ? 100 : 0);
    m_progress->setValue(int(progress.value_or(0) * 100));
    if (!progress && !m_viewport->isDrawing())
        m_progressTimer.stop();
}

void MainWindow::showTitle()
{
    const std::size_t scene = m_document.sceneIndex();
    // Qt puts the mark in place of [*], and shows one for each two in a row.
    const QString name = fileName(toQt(m_document.pathOf(scene))).replace("[*]", "[*][*]");
    setWindowTitle(name.isEmpty() ? "Tessera[*]" : name + "[*] – Tessera");
    setWindowModified(m_document.isModified(scene));
}

Theme MainWindow::theme() const
{
    // The first two releases stored only whether it was dark.
    const QVariant stored = m_preferences.value("theme");
    const QString name = stored.isValid() ? stored.toString() : m_preferences.value("dark").toBool() ? "dark" : "";
    return Theme(std::max<qsizetype>(themeNames.indexOf(name), 0));
}

void MainWindow::setTheme(Theme theme)
{
    m_preferences.setValue("theme", themeNames[int(theme)]);
    applyTheme(theme);
}

bool MainWindow::event(QEvent* event)
{
    if (event->type() == QEvent::ThemeChange)
        applyTheme(theme());
    return QMainWindow::event(event);
}

void MainWindow::setPresenting(bool presenting)
{
    for (QWidget* bar : std::initializer_list<QWidget*>{menuBar(), findChild<QToolBar*>(), statusBar()})
        bar->setVisible(!presenting);
    m_docks->hideAll(presenting);
    setWindowState(presenting ? (m_usualState = windowState()) | Qt::WindowFullScreen : m_usualState);
    m_viewport->overlay().setScale(presenting ? 1.7 : 1);
    m_viewport->setFocus();
    m_viewport->announce(presenting ? "The arrow keys step through it, and Esc ends the presentation"
                                    : "Presentation ended");
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    event->ignore();
    if (!m_files.mayAbandonSaving())
        return;
    for (std::size_t scene = 0; scene < sceneTypes().size(); ++scene) {
        if (!m_files.scenes().mayDiscard(scene))
            return;
    }
    if (isPresenting())
        setPresenting(false);
    m_preferences.setValue("window/geometry", saveGeometry());
    m_docks->saveLayout(m_preferences);
    event->accept();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!localFiles(event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_files.open(localFiles(event->mimeData()), true);
    event->acceptProposedAction();
}

} // namespace tessera::ui
