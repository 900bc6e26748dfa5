#include "widgets/docks/section.h"

#include "widgets/flat_style.h"

#include <QBoxLayout>
#include <QPainter>
#include <QStyleOption>

namespace tessera::ui {
namespace {

class SectionHeader final : public QAbstractButton {
public:
    SectionHeader()
    {
        setCheckable(true);
        setChecked(true);
        setFocusPolicy(Qt::TabFocus);
        setAttribute(Qt::WA_Hover);
    }

    [[nodiscard]] QSize sizeHint() const override { return {100, 2 * fontInfo().pixelSize() + 3}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        QColor tint = palette().text().color();
        tint.setAlpha(underMouse() || hasFocus() ? 28 : 11);
        painter.fillRect(rect().adjusted(0, 1, 0, 0), tint);
        if (hasFocus())
            painter.fillRect(0, 1, 3, height(), palette().highlight());
        drawChevron(painter, {14, (height() + 1) / 2.0}, isChecked() ? 0 : -90, palette().text().color());
        QFont bold = font();
        bold.setBold(true);
        painter.setFont(bold);
        painter.drawText(rect().adjusted(26, 1, 0, 0), Qt::AlignVCenter, text());
    }
};

} // namespace

Section::Section(const QString& title, QWidget* body) : m_header(new SectionHeader)
{
    setObjectName(title);
    m_header->setObjectName("section-" + title);
    m_header->setText(title);
    m_header->setAccessibleName(title);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_header);
    layout->addWidget(body);
    connect(m_header, &QAbstractButton::toggled, body, &QWidget::setVisible);
}

} // namespace tessera::ui
