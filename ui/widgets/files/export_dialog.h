#pragma once

#include "scene/scene.h"
#include "widgets/editors/setting_editor.h"

#include <QDialog>

class QFormLayout;
class QLabel;

namespace tessera::ui {

/// Asks an export's Export::choices, under the size of what they would give. It shows only those that apply.
class ExportDialog final : public QDialog {
public:
    ExportDialog(QWidget* parent, Export offered, std::shared_ptr<Settings> answers,
                 const std::function<void(const Export&)>& chosen);

private:
    void refresh();

    Export m_offered;
    std::shared_ptr<Settings> m_answers;
    std::optional<Export> m_chosen;
    QFormLayout* m_form;
    QLabel* m_size;
    QPushButton* m_export = nullptr;
    std::vector<std::pair<const Setting*, SettingEditor>> m_editors;
};

/// Keeps the answers from one export to the next, but for those whose default has moved since.
class ExportMemory {
public:
    std::shared_ptr<Settings> answersTo(const std::shared_ptr<const Settings>& choices);

private:
    std::shared_ptr<const Settings> m_choices;
    std::shared_ptr<Settings> m_answers;
};

} // namespace tessera::ui
