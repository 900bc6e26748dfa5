#pragma once

#include "frame/frame.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>

namespace tessera::ui {

/// Shows where a clip is, and lets the user drag it elsewhere.
class Scrubber : public QWidget {
    Q_OBJECT

public:
    Scrubber();
    void present(const Timeline& timeline);

signals:
    void scrubbed(double seconds);

private:
    QSlider* m_slider;
    QLabel* m_time = new QLabel;
    double m_length = 0;
};

} // namespace tessera::ui
