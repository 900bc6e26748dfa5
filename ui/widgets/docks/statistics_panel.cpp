#include "widgets/docks/statistics_panel.h"

#include "document/qt_types.h"

#include <QPainter>

namespace tessera::ui {
namespace {

constexpr int margin = 9;
constexpr int levelLines = 4;
constexpr std::size_t framesKept = 120;

QColor faded(QColor color, int alpha)
{
    color.setAlpha(alpha);
    return color;
}

QString brief(std::uint64_t count)
{
    return count < 1000 ? QString::number(count) : QString::number((count + 500) / 1000) + "k";
}

} // namespace

StatisticsPanel::StatisticsPanel()
{
    setObjectName("statistics");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Minimum);
    setAccessibleName(tr("Statistics"));
    setToolTip(tr("What the last frame drew, and how long recent frames took to make and draw"));
    // Figures that change with every frame cannot be read.
    m_repaint.setSingleShot(true);
    m_repaint.setInterval(120);
    connect(&m_repaint, &QTimer::timeout, this, [this] {
        QStringList lines;
        for (const Statistics::Row& row : m_rows)
            lines << toQt(row.label + ": " + row.value);
        setAccessibleDescription((lines + m_cautions).join('\n'));
        update();
    });
}

void StatisticsPanel::record(const Statistics& statistics, double milliseconds)
{
    const QSize before = minimumSizeHint();
    m_rows = statistics.rows;
    m_perLevel = statistics.perLevel;
    m_cautions.clear();
    for (const std::string& caution : statistics.cautions)
        m_cautions << "⚠ " + toQt(caution);
    if (milliseconds > 0)
        m_frameTimes.push_back(milliseconds);
    if (m_frameTimes.size() > framesKept)
        m_frameTimes.pop_front();
    if (minimumSizeHint() != before)
        updateGeometry();
    if (!m_repaint.isActive())
        m_repaint.start();
}

int StatisticsPanel::heightOf(const QString& caution) const
{
    return std::max(
        2 * lineHeight(),
        fontMetrics().boundingRect(0, 0, std::max(width(), 200) - 2 * margin, 0, Qt::TextWordWrap, caution).height() +
            4);
}

QSize StatisticsPanel::minimumSizeHint() const
{
    int cautions = 0;
    for (const QString& caution : m_cautions)
        cautions += heightOf(caution);
    const int lines = int(m_rows.size()) + (m_perLevel.empty() ? 0 : levelLines) + 2;
    return {200, lines * lineHeight() + cautions + margin + 4};
}

void StatisticsPanel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const int line = lineHeight();
    int top = 4;
    for (const Statistics::Row& row : m_rows) {
        paintRow(painter, top, toQt(row.label), toQt(row.value));
        top += line;
    }
    painter.setPen(palette().window().color().lightness() > 128 ? QColor(0xa34d00) : QColor(0xffb454));
    for (const QString& caution : m_cautions) {
        painter.drawText(QRect(margin, top, width() - 2 * margin, heightOf(caution)),
                         Qt::TextWordWrap | Qt::AlignVCenter, caution);
        top += heightOf(caution);
    }
    if (!m_perLevel.empty()) {
        paintLevels(painter, QRectF(margin, top, width() - 2 * margin, levelLines * line));
        top += levelLines * line;
    }
    if (m_frameTimes.empty())
        return;
    paintRow(painter, top, tr("Frame time"), tr("%1 ms").arg(m_frameTimes.back(), 0, 'f', 1));
    paintFrameTimes(
        painter, QRectF(margin, top + line, width() - 2 * margin, std::min(height() - top - line - margin, 5 * line)));
}

void StatisticsPanel::paintRow(QPainter& painter, int top, const QString& label, const QString& value) const
{
    const QRect row(margin, top, width() - 2 * margin, lineHeight());
    painter.setPen(faded(palette().windowText().color(), 175));
    painter.drawText(row, Qt::AlignLeft | Qt::AlignVCenter, label);
    painter.setPen(palette().windowText().color());
    const int room = row.width() - fontMetrics().horizontalAdvance(label) - 6;
    painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, fontMetrics().elidedText(value, Qt::ElideRight, room));
}

void StatisticsPanel::paintLevels(QPainter& painter, const QRectF& area) const
{
    const double line = lineHeight();
    const QString title = tr("Level");
    const double left = area.left() + fontMetrics().horizontalAdvance(title) + 6;
    const double cell = (area.right() - left) / double(m_perLevel.size());
    const double floor = area.bottom() - line;
    const auto most = double(std::max<std::uint64_t>(1, std::ranges::max(m_perLevel)));
    paintRow(painter, int(floor), title, {});
    for (std::size_t level = 0; level < m_perLevel.size(); ++level) {
        const double x = left + cell * double(level);
        const double bar = 1.5 + (area.height() - 2 * line - 2) * double(m_perLevel[level]) / most;
        painter.fillRect(QRectF(x + 1, floor - bar, cell - 2, bar), toQt(levelColor(int(level))));
        painter.setPen(faded(palette().windowText().color(), 175));
        if (cell > line || level % 2 == 0)
            painter.drawText(QRectF(x - cell, floor, 3 * cell, line), Qt::AlignCenter, QString::number(level));
        painter.setPen(palette().windowText().color());
        if (m_perLevel[level] > 0)
            painter.drawText(QRectF(x - cell, floor - bar - line, 3 * cell, line), Qt::AlignCenter,
                             brief(m_perLevel[level]));
    }
}

void StatisticsPanel::paintFrameTimes(QPainter& painter, const QRectF& area) const
{
    const double ceiling = 10 * std::exp2(std::max(0.0, std::ceil(std::log2(std::ranges::max(m_frameTimes) / 10))));
    painter.fillRect(area, palette().base());
    const double step = area.width() / framesKept;
    double x = area.right() - step * double(m_frameTimes.size());
    QPolygonF graph({{x, area.bottom()}});
    for (const double milliseconds : m_frameTimes) {
        const double y = area.bottom() - area.height() * milliseconds / ceiling;
        graph << QPointF(x, y) << QPointF(x + step, y);
        x += step;
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(faded(palette().highlight().color(), 150));
    painter.drawPolygon(graph << area.bottomRight());
    painter.setPen(faded(palette().text().color(), 150));
    painter.drawText(area.adjusted(4, 1, 0, 0), Qt::AlignLeft | Qt::AlignTop, tr("%1 ms").arg(ceiling));
}

} // namespace tessera::ui
