#include "widgets/docks.h"

#include "document/qt_types.h"
#include "scene/scene_type.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QAction>
#include <QComboBox>
#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProxyStyle>
#include <QScrollArea>
#include <QScrollBar>
#include <QStatusBar>
#include <QStyle>
#include <QTabBar>
#include <QTimer>
#include <QtMath>

#include <set>

namespace tessera::ui {
namespace {

/// Gives a window's tabs less padding, so that six fit over one dock with their whole names.
class NarrowTabs final : public QProxyStyle {
public:
    explicit NarrowTabs(QWidget& window)
    {
        setParent(&window);
        window.installEventFilter(this);
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override
    {
        return metric == PM_TabBarTabHSpace ? 8 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    /// The window makes its tab bars as it needs them.
    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::ChildPolished) {
            if (auto* tabs = qobject_cast<QTabBar*>(static_cast<QChildEvent*>(event)->child());
                tabs && tabs->style() != this)
                tabs->setStyle(this);
        }
        return false;
    }
};

/// Scrolls only when the window is too small for its panel.
class PanelArea final : public QScrollArea {
public:
    explicit PanelArea(int leastEms) : m_leastEms(leastEms)
    {
        connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &QWidget::updateGeometry);
        setFrameShape(NoFrame);
        setWidgetResizable(true);
        setFocusPolicy(Qt::NoFocus);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    }

    [[nodiscard]] QSize sizeHint() const override
    {
        return {minimumSizeHint().width(), widget() ? widget()->sizeHint().height() : 0};
    }
    [[nodiscard]] QSize minimumSizeHint() const override
    {
        const int panel = widget() ? widget()->minimumSizeHint().width() : 0;
        const int bar = verticalScrollBar()->maximum() > 0 ? verticalScrollBar()->sizeHint().width() : 0;
        return {std::max(fontInfo().pixelSize() * m_leastEms, panel + bar), 30};
    }

private:
    int m_leastEms;
};

PanelArea* areaOf(const QDockWidget* dock)
{
    return static_cast<PanelArea*>(dock->widget());
}

/// Some fonts, such as Noto Sans, have much blank space above and below their letters. A control of one line has its
/// own padding, and gives that space up so that the docks fit a small window.
void trimLeading(QWidget& panel)
{
    const int excess = panel.fontMetrics().height() - qCeil(1.2 * panel.fontInfo().pixelSize());
    for (QWidget* control : excess > 0 ? panel.findChildren<QWidget*>() : QWidgetList()) {
        if (qobject_cast<QAbstractButton*>(control) || qobject_cast<QAbstractSpinBox*>(control) ||
            qobject_cast<QComboBox*>(control) || (qobject_cast<QLineEdit*>(control) && !control->focusProxy()))
            control->setFixedHeight(control->sizeHint().height() - excess);
    }
}

/// Its editor has labels of its own.
bool spansItsRow(const Setting& setting)
{
    return setting.rows || setting.choiceRows || setting.weightRows;
}

Qt::DockWidgetArea dockAreaFor(DockPlace place)
{
    return place == DockPlace::Left    ? Qt::LeftDockWidgetArea
           : place == DockPlace::Right ? Qt::RightDockWidgetArea
                                       : Qt::BottomDockWidgetArea;
}

} // namespace

Docks::Docks(QMainWindow& window, Document& document, EditorSink sink)
    : QObject(&window), m_window(window), m_document(document), m_sink(std::move(sink))
{
    QStringList groups;
    for (const SceneType& type : sceneTypes()) {
        // In an order that suits every scene.
        qsizetype place = 0;
        for (const Setting& setting : type.makeSettings()->table()) {
            if (!groups.contains(toQt(setting.group)))
                groups.insert(place, toQt(setting.group));
            m_homes[toQt(setting.group)] = dockAreaFor(setting.place);
            if (setting.isTucked)
                m_tucked << toQt(setting.group);
            place = groups.indexOf(toQt(setting.group)) + 1;
        }
    }
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    for (const QString& group : groups)
        m_settingDocks.push_back(makeDock(group, m_homes[group]));
    m_statisticsDock = makeDock(tr("Statistics"), Qt::LeftDockWidgetArea);
    areaOf(m_statisticsDock)->setWidget(m_statistics);
    new NarrowTabs(window);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    placeAtHome();

    fill();
    connect(&document, &Document::sceneChanged, this, &Docks::fill);
    connect(&document, &Document::settingsChanged, this, &Docks::refresh);
    connect(&document, &Document::fileChanged, this, &Docks::refresh);
    window.installEventFilter(this);
}

QDockWidget* Docks::makeDock(const QString& title, Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title, &m_window);
    dock->setObjectName(title);
    // Not by a style sheet, which would keep the controls from following a change of palette.
    QFont bold;
    bold.setBold(true);
    dock->setFont(bold);
    dock->setWidget(new PanelArea(area == Qt::LeftDockWidgetArea ? 25 : 22)); // the left has the tabs
    bold.setBold(false);
    dock->widget()->setFont(bold);
    dock->installEventFilter(this);
    return dock;
}

/// Each tab is tucked away at once, since the window would grow to hold them all in a column.
void Docks::placeAtHome()
{
    for (std::size_t index = 0; index < m_settingDocks.size(); ++index) {
        QDockWidget* dock = m_settingDocks[index];
        m_window.addDockWidget(m_homes[dock->objectName()], dock);
        if (m_tucked.contains(dock->objectName()))
            m_window.tabifyDockWidget(m_settingDocks[index - 1], dock);
    }
    m_window.addDockWidget(Qt::LeftDockWidgetArea, m_statisticsDock);
}

void Docks::tuck(const QStringList& placed)
{
    for (std::size_t index = 1; index < m_settingDocks.size(); ++index) {
        if (const QString title = m_settingDocks[index]->objectName();
            m_tucked.contains(title) && !placed.contains(title))
            m_window.tabifyDockWidget(m_settingDocks[index - 1], m_settingDocks[index]);
    }
}

QList<QAction*> Docks::toggleActions() const
{
    QList<QAction*> actions;
    for (const QDockWidget* dock : m_settingDocks)
        actions << dock->toggleViewAction();
    return actions << m_statisticsDock->toggleViewAction();
}

void Docks::fill()
{
    m_rows.clear();
    m_statistics->clearHistory();
    for (QDockWidget* dock : m_settingDocks) {
        if (QWidget* old = areaOf(dock)->takeWidget())
            old->deleteLater();
        QWidget* panel = makePanel(dock->objectName());
        if (panel) {
            areaOf(dock)->setWidget(panel);
            trimLeading(*panel);
        }
        // The timeline has only two rows, so no saved layout may cut it down.
        if (m_homes[dock->objectName()] == Qt::BottomDockWidgetArea)
            areaOf(dock)->setMinimumHeight(areaOf(dock)->sizeHint().height());
    }
    refresh();
    showDocks();
}

void Docks::hideAll(bool hidden)
{
    m_areAllHidden = hidden;
    showDocks();
}

void Docks::showDocks()
{
    for (QDockWidget* dock : m_window.findChildren<QDockWidget*>()) {
        const bool inScene = areaOf(dock)->widget() != nullptr;
        // One that floats would open behind a window that is not shown yet.
        dock->setVisible((m_window.isVisible() || !dock->isFloating()) && inScene && !m_areAllHidden &&
                         !m_closed.contains(dock->objectName()));
        dock->toggleViewAction()->setVisible(inScene);
    }
    for (QDockWidget* dock : m_settingDocks) {
        if (!dock->isHidden() && !m_tucked.contains(dock->objectName()) &&
            !m_window.tabifiedDockWidgets(dock).isEmpty())
            dock->raise();
    }
    fitToContents();
}

bool Docks::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == &m_window && event->type() == QEvent::Show && !event->spontaneous())
        QTimer::singleShot(0, this, &Docks::showDocks);
    if (watched == &m_window)
        m_sizedByUser |= event->type() == QEvent::MouseButtonPress && m_window.cursor().shape() == Qt::SplitVCursor;
    else if (event->type() == QEvent::Close)
        m_closed << watched->objectName();
    else if (event->type() == QEvent::ShowToParent)
        m_closed.removeAll(watched->objectName());
    return false;
}

void Docks::saveLayout(Preferences& preferences) const
{
    preferences.setValue("window/docks", m_window.saveState());
    preferences.setValue("window/closed", m_closed);
    preferences.setValue("window/tabs", QStringList(m_tucked.values()));
    preferences.setValue("window/sized", m_sizedByUser);
}

void Docks::restoreLayout(const Preferences& preferences)
{
    m_window.restoreState(preferences.value("window/docks").toByteArray());
    tuck(preferences.value("window/tabs").toStringList()); // an earlier release had fewer docks
    m_closed = preferences.value("window/closed").toStringList();
    m_sizedByUser = preferences.value("window/sized").toBool();
    showDocks();
}

void Docks::resetLayout()
{
    m_closed.clear();
    m_sizedByUser = false;
    QList<QDockWidget*> docks = m_window.findChildren<QDockWidget*>();
    for (QDockWidget* dock : docks) {
        dock->setFloating(false);
        m_window.removeDockWidget(dock);
    }
    placeAtHome();
    showDocks();
    m_window.resizeDocks(docks, QList<int>(docks.size(), 1), Qt::Horizontal);
}

QWidget* Docks::makePanel(const QString& group)
{
    auto panel = std::make_unique<QWidget>();
    auto* grid = new QGridLayout(panel.get());
    grid->setContentsMargins(9, 4, 6, 2);
    grid->setVerticalSpacing(3);
    grid->setColumnMinimumWidth(0, panel->fontMetrics().horizontalAdvance("Field of view"));
    grid->setColumnStretch(1, 1);
    const bool wide = m_homes[group] == Qt::BottomDockWidgetArea;
    int row = 0;
    for (const Setting& setting : m_document.settings().table()) {
        if (toQt(setting.group) != group)
            continue;
        const SettingEditor editor = makeEditor(setting, m_sink);
        auto* label = new QLabel(setting.kind == SettingKind::Toggle ? QString() : toQt(setting.label));
        label->setToolTip(plainToolTip(toQt(setting.help)));
        // The timeline has two rows: the scrubber and what chooses its clip, and below them how that plays.
        const int column = !wide || setting.besideScrubber ? 0 : 2 * std::min(row, 2);
        const int line = !wide ? row : setting.besideScrubber ? 0 : 1;
        const bool isTall = setting.sliderFor || setting.hasButtons || setting.kind == SettingKind::Images;
        grid->addWidget(label, line, column, isTall ? Qt::AlignTop : Qt::Alignment());
        if (isTall)
            label->setContentsMargins(0, 4, 0, 0); // beside the first of its rows
        if (spansItsRow(setting)) {
            label->hide();
            grid->addWidget(editor.widget, line, 0, 1, 2);
            grid->setRowStretch(line, setting.rows ? 100 : 0); // a list takes all the room that is left
        } else {
            grid->addWidget(editor.widget, line, column + 1);
        }
        ++row;
        m_rows.push_back({&setting, label, editor});
    }
    if (wide && row > 0) {
        m_scrubber = new Scrubber;
        connect(m_scrubber, &Scrubber::scrubbed, this, &Docks::scrubbed);
        grid->addWidget(m_scrubber, 0, 2, 1, 4);
        grid->setColumnMinimumWidth(0, 0);
        grid->setColumnStretch(3, 1);
    }
    grid->setRowStretch(wide ? 2 : row, 1);
    return row > 0 ? panel.release() : nullptr;
}

void Docks::refresh()
{
    const Settings& settings = m_document.settings();
    for (const Row& row : m_rows) {
        const bool enabled = row.setting->isEnabled(settings);
        // Qt would hand the focus on as if by Tab, and the next control would then take Space.
        if (const QWidget* focused = m_window.focusWidget(); !enabled && row.editor.widget->isAncestorOf(focused))
            m_window.centralWidget()->setFocus();
        row.label->setEnabled(enabled);
        row.editor.widget->setEnabled(enabled);
        if (row.editor.offer)
            row.editor.offer(settings);
        const Value value = row.setting->get(settings);
        const auto missing = m_document.missingFiles().find(row.setting->name);
        const bool lost = missing != m_document.missingFiles().end() && !missing->second.empty() &&
                          pathsIn(*row.setting, value).empty();
        row.editor.show(lost ? Value(missing->second[0]) : value);
    }
    foldIdleRows();
}

void Docks::showIdleSettings(bool shown)
{
    m_showsIdle = shown;
    foldIdleRows();
}

void Docks::foldIdleRows()
{
    // A dock in which nothing applies stays grey, rather than blank. The timeline keeps its shape.
    std::set<std::string> folding;
    for (const Row& row : m_rows) {
        if (!m_showsIdle && row.editor.widget->isEnabled() && row.setting->place != DockPlace::Bottom)
            folding.insert(row.setting->group);
    }
    bool hasChanged = false;
    for (Row& row : m_rows) {
        const bool isFolded = !row.editor.widget->isEnabled() && folding.contains(row.setting->group);
        if (std::exchange(row.isFolded, isFolded) == isFolded)
            continue;
        hasChanged = true;
        row.editor.widget->setVisible(!isFolded);
        row.label->setVisible(!isFolded && !spansItsRow(*row.setting));
    }
    if (hasChanged)
        QTimer::singleShot(0, this, &Docks::fitToContents); // once the layouts know their new heights
}

void Docks::record(const Statistics& statistics, double milliseconds)
{
    m_statistics->record(statistics, milliseconds);
    if (const int height = m_statistics->sizeHint().height(); std::exchange(m_statisticsHeight, height) < height)
        fitToContents();
    for (const Row& row : m_rows) {
        if (row.editor.record)
            row.editor.record(statistics);
    }
}

void Docks::selectPart(std::optional<std::size_t> part)
{
    for (const Row& row : m_rows) {
        if (!row.editor.select)
            continue;
        if (part)
            m_window.findChild<QDockWidget*>(toQt(row.setting->group))->raise();
        row.editor.select(part);
    }
}

void Docks::showTimeline(const Timeline& timeline)
{
    if (m_scrubber)
        m_scrubber->present(timeline);
}

void Docks::fitToContents()
{
    if (m_sizedByUser)
        return;
    for (QDockWidget* dock : m_settingDocks) {
        if (!dock->isHidden() && m_window.dockWidgetArea(dock) == Qt::BottomDockWidgetArea)
            m_window.resizeDocks({dock}, {dock->sizeHint().height() + 3}, Qt::Vertical);
    }
    fitColumn(Qt::LeftDockWidgetArea);
    fitColumn(Qt::RightDockWidgetArea);
}

int Docks::heightNeededBy(QDockWidget* dock) const
{
    const QList<QDockWidget*> others = m_window.tabifiedDockWidgets(dock);
    int height = 0;
    bool hasTabs = false;
    for (QDockWidget* tab : others + QList{dock}) {
        if (tab->isHidden())
            continue;
        tab->widget()->updateGeometry();
        height = std::max(height, tab->sizeHint().height());
        hasTabs |= tab != dock;
    }
    // The tab bar may not have been made yet, so the style is asked.
    const int tabBar = m_window.fontMetrics().height() + m_window.style()->pixelMetric(QStyle::PM_TabBarTabVSpace);
    return height + (hasTabs ? tabBar : 0);
}

void Docks::fitColumn(Qt::DockWidgetArea side)
{
    std::vector<QDockWidget*> all = m_settingDocks;
    all.push_back(m_statisticsDock);
    QList<QDockWidget*> column;
    QList<int> heights;
    int spare = m_window.statusBar()->y() - m_window.centralWidget()->y();
    for (QDockWidget* dock : all) {
        const auto isListed = [&](QDockWidget* other) { return column.contains(other); };
        if (dock->isHidden() || dock->isFloating() || m_window.dockWidgetArea(dock) != side ||
            std::ranges::any_of(m_window.tabifiedDockWidgets(dock), isListed))
            continue;
        column << dock;
        heights << heightNeededBy(dock);
        spare -= heights.last() + m_window.style()->pixelMetric(QStyle::PM_DockWidgetSeparatorExtent);
    }
    if (column.isEmpty())
        return;
    // Spare room goes to the bottom, so that rows which unfold move nothing above them. A lack is the tallest's.
    int& adjusted = spare >= 0 ? heights.last() : *std::ranges::max_element(heights);
    adjusted = std::max(adjusted + spare, std::min(adjusted, 100));
    m_window.resizeDocks(column, heights, Qt::Vertical);
}

} // namespace tessera::ui
