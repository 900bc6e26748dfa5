#pragma once

#include "frame/annotations.h"

#include <QTimer>
#include <QWidget>

namespace tessera::ui {

/// Text over the viewport. It is a widget of its own so that showing a message does not redraw the scene.
class Overlay : public QWidget {
public:
    explicit Overlay(QWidget* viewport);

    void setAnnotations(const Annotations& annotations);
    /// Of the annotations.
    void setScale(double scale);
    [[nodiscard]] double scale() const { return m_scale; }
    /// Shows which way the axes point for a camera with this rotation, or nothing.
    void setAxes(const std::optional<glm::dmat3>& toView);
    /// Shows a line for a moment, and takes the hint away.
    void flash(const QString& text);
    [[nodiscard]] const QString& flashText() const { return m_flash; }
    /// Shows lines along the bottom until the first flash.
    void setHint(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Annotations m_annotations;
    std::optional<glm::dmat3> m_axes;
    double m_scale = 1;
    QString m_flash;
    QString m_hint;
    QTimer m_flashTimer;
};

} // namespace tessera::ui
