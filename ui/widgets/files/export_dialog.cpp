#include "widgets/files/export_dialog.h"

#include "document/qt_types.h"
#include "scene/scene_type.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace tessera::ui {

ExportDialog::ExportDialog(QWidget* parent, Export offered, std::shared_ptr<Settings> answers,
                           const std::function<void(const Export&)>& chosen)
    : QDialog(parent), m_offered(std::move(offered)), m_answers(std::move(answers)), m_form(new QFormLayout(this)),
      m_size(new QLabel)
{
    setWindowTitle(tr("Export"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_form->setSizeConstraint(QLayout::SetFixedSize);
    QFont bold;
    bold.setBold(true);
    m_size->setFont(bold);
    m_size->setObjectName("export-size");
    m_size->setTextFormat(Qt::PlainText);
    m_size->setWordWrap(true);
    m_size->setMinimumSize(52 * fontMetrics().horizontalAdvance('0'), 2 * fontMetrics().lineSpacing());
    m_form->addRow(m_size);

    const EditorSink sink{.set = [this](const Setting& setting, const Value& value, int) {
        m_answers->set(setting.name, value);
        refresh();
    }};
    for (const Setting& setting : m_answers->table()) {
        const SettingEditor& editor = m_editors.emplace_back(&setting, makeEditor(setting, sink)).second;
        m_form->addRow(setting.kind == SettingKind::Toggle ? QString() : toQt(setting.label), editor.widget);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_export = buttons->addButton(tr("Export…"), QDialogButtonBox::AcceptRole);
    m_export->setObjectName("export-accept");
    m_form->addRow(buttons);
    m_export->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, parent, [this, chosen] { chosen(*m_chosen); });
    refresh();
}

void ExportDialog::refresh()
{
    for (const auto& [setting, editor] : m_editors) {
        m_form->setRowVisible(editor.widget, setting->isEnabled(*m_answers));
        if (editor.offer)
            editor.offer(*m_answers);
        editor.show(setting->get(*m_answers));
    }
    try {
        m_chosen = m_offered.choose(*m_answers).value_or(m_offered);
        m_size->setText(toQt(m_chosen->description));
    } catch (const Error& failure) {
        m_chosen.reset();
        m_size->setText("⚠ " + toQt(describeInWindow(failure)));
    }
    m_export->setEnabled(m_chosen.has_value());
}

std::shared_ptr<Settings> ExportMemory::answersTo(const std::shared_ptr<const Settings>& choices)
{
    const std::shared_ptr<Settings> answers = choices->clone();
    for (const Setting& setting : choices->table()) {
        if (m_choices && &m_choices->table() == &choices->table() && setting.get(*m_choices) == setting.get(*choices))
            setting.set(*answers, setting.get(*m_answers));
    }
    m_choices = choices;
    return m_answers = answers;
}

} // namespace tessera::ui
