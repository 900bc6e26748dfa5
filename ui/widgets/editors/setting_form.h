#pragma once

#include "widgets/editors/editor.h"

class QGridLayout;

namespace tessera::ui {

/// Rows of labels and controls. A row never moves: while it has no effect it is grey, and its tooltip says why.
class SettingForm final : public QWidget {
public:
    struct Row {
        const Setting* setting;
        QWidget* label;
        SettingEditor editor;
        /// Why it is grey.
        QString reason;
    };

    SettingForm();

    void addSetting(const Setting& setting, const EditorSink& sink);
    /// With an empty label, the control takes the whole row. Returns the label.
    QWidget* addControl(const QString& label, QWidget* control);

    /// `valueOf` gives what a row shows.
    void present(const Settings& settings, const std::function<Value(const Setting&)>& valueOf);
    [[nodiscard]] const std::vector<Row>& rows() const { return m_rows; }

private:
    QGridLayout* m_grid;
    std::vector<Row> m_rows;
};

} // namespace tessera::ui
