#pragma once

#include "scene/scene.h"
#include "widgets/editors/setting_form.h"
#include "widgets/files/background_task.h"
#include "widgets/files/export_options.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace tessera::ui {

/// Keeps the answers from one export to the next.
class ExportMemory {
public:
    /// But for those whose default has moved since.
    std::shared_ptr<Settings> answersTo(const std::shared_ptr<const Settings>& choices);

    // The rows of the format's boxes.
    int up = 0;
    int unit = 0;
    double scale = 1;
    bool flipsWinding = false;

private:
    std::shared_ptr<const Settings> m_choices;
    std::shared_ptr<Settings> m_answers;
};

/// Asks how to write an export, and any Export::choices, under the size of what they would give.
class ExportDialog final : public QDialog {
public:
    /// The export has the chosen format's extension in its name, and that format as its only filter.
    using Chosen = std::function<void(const Export&, const ExportOptions&)>;

    /// The runner and the memory must outlive it.
    ExportDialog(QWidget* parent, Export offered, SceneRunner& runner, ExportMemory& memory, const Chosen& chosen);

private:
    QWidget* makeFormatForm();
    void choose();
    void nameAutomaticChoices();
    void showFormat();
    /// Null for a file that is no model.
    [[nodiscard]] const FileFormat* format() const;
    [[nodiscard]] QString chosenName() const;
    [[nodiscard]] ExportOptions options() const;

    Export m_offered;
    ExportMemory& m_memory;
    std::shared_ptr<Settings> m_answers;
    std::optional<Export> m_chosen;
    /// Why there is none.
    QString m_refusal;
    BackgroundTask m_counting;
    QLabel* m_size;
    QComboBox* m_format;
    QComboBox* m_up;
    QComboBox* m_unit;
    QDoubleSpinBox* m_scale;
    QCheckBox* m_flip;
    QPushButton* m_export = nullptr;
    std::vector<SettingForm*> m_forms;
};

} // namespace tessera::ui
