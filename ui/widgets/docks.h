#pragma once

#include "document/document.h"
#include "widgets/editors/setting_editor.h"
#include "widgets/preferences.h"
#include "widgets/scrubber.h"
#include "widgets/statistics_panel.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QMap>
#include <QPointer>
#include <QSet>

namespace tessera::ui {

/// A dock for each group of settings, filled from the current scene's table, and one for statistics.
class Docks : public QObject {
    Q_OBJECT

public:
    Docks(QMainWindow& window, Document& document, EditorSink sink);

    [[nodiscard]] QList<QAction*> toggleActions() const;

    void record(const Statistics& statistics, double milliseconds);
    /// Brings the list of parts to the front, unless there is none to select.
    void selectPart(std::optional<std::size_t> part);
    void showTimeline(const Timeline& timeline);

    /// Shows the document's values.
    void refresh();
    /// Settings that have no effect just now are folded away, or else are grey.
    void showIdleSettings(bool shown);
    void saveLayout(Preferences& preferences) const;
    void restoreLayout(const Preferences& preferences);
    void resetLayout();
    /// For a presentation. They come back as they were.
    void hideAll(bool hidden);
    [[nodiscard]] bool areAllHidden() const { return m_areAllHidden; }

    /// Gives each dock the height that its controls need, unless the user has chosen heights.
    void fitToContents();

signals:
    void scrubbed(double seconds);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Row {
        const Setting* setting;
        QWidget* label;
        SettingEditor editor;
        bool isFolded = false;
    };

    QDockWidget* makeDock(const QString& title, Qt::DockWidgetArea area);
    /// But for those that a saved layout has `placed`.
    void tuck(const QStringList& placed);
    void placeAtHome();
    /// With the docks that are tabs beside it.
    [[nodiscard]] int heightNeededBy(QDockWidget* dock) const;
    void fitColumn(Qt::DockWidgetArea side);
    void fill();
    void foldIdleRows();
    /// Shows the docks that this scene has and the user has not closed.
    void showDocks();
    QWidget* makePanel(const QString& group);

    QMainWindow& m_window;
    Document& m_document;
    EditorSink m_sink;
    std::vector<QDockWidget*> m_settingDocks;
    /// Where each starts, by its title.
    QMap<QString, Qt::DockWidgetArea> m_homes;
    QDockWidget* m_statisticsDock;
    StatisticsPanel* m_statistics = new StatisticsPanel;
    std::vector<Row> m_rows;
    QPointer<Scrubber> m_scrubber;
    /// The docks that start as a tab behind the one before.
    QSet<QString> m_tucked;
    QStringList m_closed;
    int m_statisticsHeight = 0;
    bool m_sizedByUser = false;
    bool m_areAllHidden = false;
    bool m_showsIdle = false;
};

} // namespace tessera::ui
