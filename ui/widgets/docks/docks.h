#pragma once

#include "document/document.h"
#include "widgets/docks/scrubber.h"
#include "widgets/docks/section.h"
#include "widgets/docks/statistics_panel.h"
#include "widgets/editors/setting_form.h"
#include "widgets/preferences.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QPointer>

class QScrollArea;

namespace tessera::ui {

/// The job on the left and the view on the right, each a column of sections that are filled from the scene's table.
class Docks : public QObject {
    Q_OBJECT

public:
    Docks(QMainWindow& window, Document& document, EditorSink sink);

    /// It takes these two, and keeps them above and below the job's sections.
    void frameJob(QWidget* above, QWidget* below);
    [[nodiscard]] QList<QAction*> toggleActions() const;

    void record(const Statistics& statistics, double milliseconds);
    void selectPart(std::optional<std::size_t> part);
    void showTimeline(const Timeline& timeline);

    /// Shows the document's values.
    void refresh();
    void setUnfolded(const std::string& section, bool unfolded);
    /// Unfolds the section that holds a control, and scrolls to it.
    void reveal(QWidget& control);
    /// The same for a setting, whose control gets the focus.
    void goTo(const Setting& setting);

    void saveLayout(Preferences& preferences) const;
    void restoreLayout(const Preferences& preferences);
    void resetLayout();
    /// For a presentation. They come back as they were.
    void hideAll(bool hidden);
    [[nodiscard]] bool areAllHidden() const { return m_hiddenDocks.has_value(); }

signals:
    void scrubbed(double seconds);

private:
    struct Column {
        QDockWidget* dock;
        QScrollArea* area;
    };

    Column makeColumn(const QString& title, const QString& name);
    Section* makeSection(const QString& title, QWidget* body, bool startsFolded);
    QWidget* makeSections(DockPlace place);
    void placeAtHome();
    void fill();

    QMainWindow& m_window;
    Document& m_document;
    EditorSink m_sink;
    Column m_job;
    Column m_view;
    StatisticsPanel* m_statistics = new StatisticsPanel;
    std::vector<SettingForm*> m_forms;
    QPointer<Scrubber> m_scrubber;
    /// Whether each section that the user has folded or unfolded is unfolded, by its title.
    QVariantMap m_unfolded;
    std::optional<QList<QDockWidget*>> m_hiddenDocks;
};

} // namespace tessera::ui
