#include "widgets/message_bar.h"

#include "widgets/icons.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace tessera::ui {

MessageBar::MessageBar(QWidget* viewport) : QFrame(viewport), m_label(new QLabel)
{
    setObjectName("message-bar");
    setAttribute(Qt::WA_NoMousePropagation);
    m_label->setTextFormat(Qt::PlainText);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_label->setWordWrap(true);
    auto* close = new QToolButton;
    close->setIcon(icon("close"));
    close->setAutoRaise(true);
    close->setToolTip(tr("Dismiss this message"));
    close->setAccessibleName(close->toolTip());
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(&m_timer, &QTimer::timeout, this, &QWidget::hide);
    m_timer.setSingleShot(true);

    auto* row = new QHBoxLayout(this);
    row->addWidget(m_label, 1);
    row->addWidget(close, 0, Qt::AlignTop);
    auto* placement = new QVBoxLayout(viewport);
    placement->setSizeConstraint(QLayout::SetNoConstraint);
    placement->setContentsMargins(12, 56, 12, 12);
    placement->addWidget(this);
    placement->addStretch();
    hide();
}

void MessageBar::showError(const QString& text)
{
    present(text, true);
}

void MessageBar::showWarning(const QString& text)
{
    constexpr int mostLines = 8;
    QStringList lines = m_isError ? QStringList() : this->text().split('\n', Qt::SkipEmptyParts);
    if (lines.size() < mostLines && !lines.contains(text))
        lines << text;
    else if (lines.size() == mostLines)
        lines << tr("There are more warnings; the command line prints them all.");
    present(lines.join('\n'), false);
}

void MessageBar::dismissError()
{
    if (m_isError)
        hide();
}

void MessageBar::present(const QString& text, bool isError)
{
    m_isError = isError;
    setStyleSheet(QString("#message-bar { background: palette(window); border-radius: 4px; border-left: 6px solid %1 }")
                      .arg(isError ? "#e2504c" : "#ecb22e"));
    m_label->setText(text);
    m_timer.start(20000);
    show();
}

} // namespace tessera::ui
