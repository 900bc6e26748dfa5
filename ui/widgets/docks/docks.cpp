#include "widgets/docks/docks.h"

#include "document/qt_types.h"

#include <QAction>
#include <QBoxLayout>
#include <QCoreApplication>
#include <QScrollArea>
#include <QScrollBar>

namespace tessera::ui {
namespace {

/// It has room for its scroll bar all the time, so that no row moves when that comes.
class ColumnArea final : public QScrollArea {
public:
    ColumnArea()
    {
        setFrameShape(NoFrame);
        setWidgetResizable(true);
        setFocusPolicy(Qt::NoFocus);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    }

    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }
    /// Folded sections count too.
    [[nodiscard]] QSize minimumSizeHint() const override
    {
        int widest = 250;
        for (const QWidget* section :
             widget() ? widget()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly) : QWidgetList()) {
            for (const QWidget* part : section->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
                widest = std::max(widest, part->minimumSizeHint().width());
        }
        return {widest + verticalScrollBar()->sizeHint().width(), 60};
    }
};

QVBoxLayout* tightColumn(QWidget* parent)
{
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    return layout;
}

/// The first two releases had a dock for each section, and stored those that were closed.
QVariantMap foldedAsClosed(const QStringList& closed)
{
    static const QHash<QString, QString> renamed = {{"Resolution", "Shape"},
                                                    {"Cage", "Subdivision surface"},
                                                    {"Occlusion", "Ambient occlusion"},
                                                    {"Input", "Import"},
                                                    {"Morphs", "Morph targets"},
                                                    {"Figure", "Lines and captions"},
                                                    {"View", "Camera and background"},
                                                    {"Timeline", "Animation"}};
    QVariantMap unfolded;
    for (const QString& title : closed)
        unfolded[renamed.value(title, title)] = false;
    return unfolded;
}

} // namespace

Docks::Docks(QMainWindow& window, Document& document, EditorSink sink)
    : QObject(&window), m_window(window), m_document(document), m_sink(std::move(sink)),
      m_job(makeColumn(tr("Job"), "job-dock")), m_view(makeColumn(tr("View"), "view-dock"))
{
    // Its height changes with the figures, so it is below all else.
    m_view.dock->widget()->layout()->addWidget(makeSection(tr("Statistics"), m_statistics, false));
    placeAtHome();
    fill();
    connect(&document, &Document::sceneChanged, this, &Docks::fill);
    connect(&document, &Document::settingsChanged, this, &Docks::refresh);
    connect(&document, &Document::fileChanged, this, &Docks::refresh);
}

Docks::Column Docks::makeColumn(const QString& title, const QString& name)
{
    const Column column{new QDockWidget(title, &m_window), new ColumnArea};
    column.dock->setObjectName(name);
    column.dock->setAllowedAreas(Qt::LeftDockWidgetArea | Qt::RightDockWidgetArea);
    column.dock->setWidget(new QWidget);
    tightColumn(column.dock->widget())->addWidget(column.area, 1);
    auto* rule = new QWidget;
    rule->setFixedHeight(1);
    rule->setAutoFillBackground(true);
    rule->setBackgroundRole(QPalette::Mid);
    column.dock->widget()->layout()->addWidget(rule);
    return column;
}

void Docks::frameJob(QWidget* above, QWidget* below)
{
    auto* layout = static_cast<QVBoxLayout*>(m_job.dock->widget()->layout());
    layout->insertWidget(0, above);
    layout->addWidget(below);
}

void Docks::placeAtHome()
{
    m_window.addDockWidget(Qt::LeftDockWidgetArea, m_job.dock);
    m_window.addDockWidget(Qt::RightDockWidgetArea, m_view.dock);
}

QList<QAction*> Docks::toggleActions() const
{
    return {m_job.dock->toggleViewAction(), m_view.dock->toggleViewAction()};
}

Section* Docks::makeSection(const QString& title, QWidget* body, bool startsFolded)
{
    auto* section = new Section(title, body);
    section->header().setChecked(m_unfolded.value(title, !startsFolded).toBool());
    connect(&section->header(), &QAbstractButton::toggled, this,
            [this, title](bool unfolded) { m_unfolded[title] = unfolded; });
    return section;
}

QWidget* Docks::makeSections(DockPlace place)
{
    std::vector<const Setting*> settings;
    for (const Setting& setting : m_document.settings().table()) {
        if (setting.place == place)
            settings.push_back(&setting);
    }
    std::ranges::stable_sort(settings, {}, &Setting::step);
    auto* column = new QWidget;
    QVBoxLayout* layout = tightColumn(column);
    const std::string* group = nullptr;
    for (const Setting* setting : settings) {
        if (!group || *group != setting->group)
            layout->addWidget(
                makeSection(toQt(setting->group), m_forms.emplace_back(new SettingForm), setting->startsFolded));
        group = &setting->group;
        m_forms.back()->addSetting(*setting, m_sink);
        if (setting->hasScrubber) {
            m_forms.back()->addControl({}, m_scrubber = new Scrubber);
            connect(m_scrubber, &Scrubber::scrubbed, this, &Docks::scrubbed);
        }
    }
    layout->addStretch();
    return column;
}

void Docks::fill()
{
    m_forms.clear();
    m_statistics->clearHistory();
    for (const auto& [column, place] : {std::pair(m_job, DockPlace::Left), {m_view, DockPlace::Right}}) {
        if (QWidget* old = column.area->takeWidget())
            old->deleteLater();
        column.area->setWidget(makeSections(place));
    }
    refresh();
    for (const Column& column : {m_job, m_view})
        column.area->updateGeometry();
}

void Docks::refresh()
{
    const Settings& settings = m_document.settings();
    const auto valueOf = [&](const Setting& setting) {
        const Value value = setting.get(settings);
        const auto missing = m_document.missingFiles().find(setting.name);
        const bool lost =
            missing != m_document.missingFiles().end() && !missing->second.empty() && pathsIn(setting, value).empty();
        return lost ? Value(missing->second[0]) : value;
    };
    for (SettingForm* form : m_forms)
        form->present(settings, valueOf);
}

void Docks::setUnfolded(const std::string& section, bool unfolded)
{
    if (auto* header = m_window.findChild<QAbstractButton*>("section-" + toQt(section)))
        header->setChecked(unfolded);
}

void Docks::reveal(QWidget& control)
{
    for (QWidget* above = &control; above; above = above->parentWidget()) {
        if (const auto* section = dynamic_cast<Section*>(above); section && &section->header() != &control)
            section->header().setChecked(true);
    }
    for (const Column& column : {m_job, m_view}) {
        if (!column.area->isAncestorOf(&control))
            continue;
        column.dock->setVisible(!areAllHidden());
        column.dock->raise();
        // Each of the nested layouts has to learn of its new size first.
        for (int depth = 0; depth < 3; ++depth)
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        const int top = control.mapTo(column.area->widget(), QPoint()).y();
        column.area->ensureVisible(0, top + control.height(), 0, 8);
        column.area->ensureVisible(0, top, 0, 0);
    }
}

void Docks::goTo(const Setting& setting)
{
    for (const SettingForm* form : m_forms) {
        const auto row = std::ranges::find(form->rows(), &setting, &SettingForm::Row::setting);
        if (row == form->rows().end())
            continue;
        QWidget* whole = row->editor.widget;
        reveal(*whole);
        auto* named = whole->findChild<QWidget*>(toQt(setting.name));
        (named ? named : whole)->setFocus(Qt::TabFocusReason);
    }
}

void Docks::hideAll(bool hidden)
{
    if (hidden && !m_hiddenDocks) {
        m_hiddenDocks = {m_job.dock, m_view.dock};
        m_hiddenDocks->removeIf([](const QDockWidget* dock) { return dock->isHidden(); });
    }
    for (QDockWidget* dock : m_hiddenDocks.value_or(QList<QDockWidget*>()))
        dock->setVisible(!hidden);
    if (!hidden)
        m_hiddenDocks.reset();
}

void Docks::saveLayout(Preferences& preferences) const
{
    preferences.setValue("window/layout", m_window.saveState());
    preferences.setValue("window/sections", m_unfolded);
}

void Docks::restoreLayout(const Preferences& preferences)
{
    m_window.restoreState(preferences.value("window/layout").toByteArray());
    const QVariant stored = preferences.value("window/sections");
    const QVariantMap unfolded =
        stored.isValid() ? stored.toMap() : foldedAsClosed(preferences.value("window/closed").toStringList());
    for (const auto& [title, isUnfolded] : unfolded.asKeyValueRange())
        setUnfolded(title.toStdString(), isUnfolded.toBool());
    m_unfolded = unfolded;
}

void Docks::resetLayout()
{
    for (const Column& column : {m_job, m_view}) {
        column.dock->setFloating(false);
        m_window.removeDockWidget(column.dock);
        column.dock->show();
    }
    placeAtHome();
    setUnfolded("Statistics", true);
    m_unfolded.clear();
    fill();
    m_window.resizeDocks({m_job.dock, m_view.dock}, {1, 1}, Qt::Horizontal);
}

void Docks::record(const Statistics& statistics, double milliseconds)
{
    m_statistics->record(statistics, milliseconds);
    for (const SettingForm* form : m_forms) {
        for (const SettingForm::Row& row : form->rows()) {
            if (row.editor.record)
                row.editor.record(statistics);
        }
    }
}

void Docks::selectPart(std::optional<std::size_t> part)
{
    for (const SettingForm* form : m_forms) {
        for (const SettingForm::Row& row : form->rows()) {
            if (row.editor.select)
                row.editor.select(part);
            if (row.editor.select && part && row.setting->place == DockPlace::Left &&
                row.setting->rows(m_document.settings()).size() > 1)
                reveal(*row.editor.widget);
        }
    }
}

void Docks::showTimeline(const Timeline& timeline)
{
    if (m_scrubber)
        m_scrubber->present(timeline);
}

} // namespace tessera::ui
