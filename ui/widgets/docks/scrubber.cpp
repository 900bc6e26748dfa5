#include "widgets/docks/scrubber.h"

#include <QBoxLayout>

namespace tessera::ui {

Scrubber::Scrubber() : m_slider(new QSlider(Qt::Horizontal))
{
    m_slider->setObjectName("time");
    m_slider->setAccessibleName(tr("Time"));
    m_slider->setToolTip(tr("The time in the clip. Moving it pauses the animation."));
    m_slider->setMaximum(1000);
    m_slider->setSingleStep(10);
    m_slider->setPageStep(100);
    m_slider->setMinimumWidth(60);
    m_time->setMinimumWidth(fontMetrics().horizontalAdvance("0.00 / 00.00 s"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_time);
    connect(m_slider, &QSlider::valueChanged, this,
            [this](int value) { emit scrubbed(m_length * value / m_slider->maximum()); });
}

void Scrubber::present(const Timeline& timeline)
{
    m_length = timeline.length;
    setEnabled(m_length > 0);
    m_time->setText(tr("%1 / %2 s").arg(timeline.seconds, 0, 'f', 2).arg(m_length, 0, 'f', 2));
    const QSignalBlocker blocker(m_slider);
    if (!m_slider->isSliderDown())
        m_slider->setValue(m_length > 0 ? int(std::lround(timeline.seconds / m_length * m_slider->maximum())) : 0);
}

} // namespace tessera::ui
