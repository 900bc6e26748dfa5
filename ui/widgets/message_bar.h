#pragma once

#include <QFrame>
#include <QLabel>
#include <QTimer>

namespace tessera::ui {

/// Errors and warnings, across the top of the viewport. Unlike a dialog, it never stands in the way of the keys.
class MessageBar : public QFrame {
public:
    explicit MessageBar(QWidget* viewport);

    void showError(const QString& text);
    /// Joins any warnings already shown.
    void showWarning(const QString& text);
    /// Empty when hidden.
    [[nodiscard]] QString text() const { return isHidden() ? QString() : m_label->text(); }
    /// An error is out of date once something else has worked.
    void dismissError();

private:
    void present(const QString& text, bool isError);

    QLabel* m_label;
    QTimer m_timer;
    bool m_isError = false;
};

} // namespace tessera::ui
