#pragma once

#include "frame/annotations.h"

#include <QTimer>
#include <QWidget>

#include <deque>

namespace tessera::ui {

/// A scene's figures, a bar for each level in use, and a graph of recent frame times.
class StatisticsPanel : public QWidget {
public:
    StatisticsPanel();

    void record(const Statistics& statistics, double milliseconds);
    void clearHistory() { m_frameTimes.clear(); }
    [[nodiscard]] QSize minimumSizeHint() const override;
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// When it is wrapped to the panel's width.
    [[nodiscard]] int heightOf(const QString& caution) const;
    [[nodiscard]] int lineHeight() const { return 3 * fontInfo().pixelSize() / 2; }
    void paintRow(QPainter& painter, int top, const QString& label, const QString& value) const;
    void paintLevels(QPainter& painter, const QRectF& area) const;
    void paintFrameTimes(QPainter& painter, const QRectF& area) const;

    std::vector<Statistics::Row> m_rows;
    QStringList m_cautions;
    std::vector<std::uint64_t> m_perLevel;
    std::deque<double> m_frameTimes;
    QTimer m_repaint;
};

} // namespace tessera::ui
