#include "widgets/editors/setting_form.h"

#include "document/qt_types.h"
#include "scene/scene_type.h"
#include "widgets/editors/setting_editor.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QGridLayout>
#include <QHelpEvent>
#include <QLabel>
#include <QMainWindow>
#include <QSlider>
#include <QToolTip>

namespace tessera::ui {
namespace {

QString explanationOf(const SettingForm::Row& row)
{
    return plainToolTip(helpFor(*row.setting) + "\n\n" + QObject::tr("It has no effect just now. %1").arg(row.reason));
}

/// The wheel scrolls the column, and does not change whatever passes under the pointer. A grey control says why it is.
class FormFilter final : public QObject {
public:
    explicit FormFilter(SettingForm& form, std::size_t row) : QObject(&form), m_form(form), m_row(row) {}

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        auto* control = static_cast<QWidget*>(watched);
        const SettingForm::Row& row = m_form.rows()[m_row];
        const bool asks = event->type() == QEvent::ToolTip || event->type() == QEvent::MouseButtonPress;
        if (asks && !row.reason.isEmpty()) {
            QToolTip::showText(control->mapToGlobal(control->rect().bottomLeft()), explanationOf(row), control);
            return true;
        }
        const bool isTurnedByWheel = qobject_cast<QSlider*>(control) || qobject_cast<QComboBox*>(control) ||
                                     qobject_cast<QAbstractSpinBox*>(control);
        if (event->type() != QEvent::Wheel || !isTurnedByWheel)
            return false;
        event->ignore();
        return true;
    }

private:
    SettingForm& m_form;
    std::size_t m_row;
};

} // namespace

SettingForm::SettingForm() : m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins(10, 6, 6, 8);
    m_grid->setVerticalSpacing(4);
    m_grid->setHorizontalSpacing(4);
    m_grid->setColumnStretch(1, 1);
}

QWidget* SettingForm::addControl(const QString& label, QWidget* control)
{
    const int line = m_grid->rowCount();
    auto* text = new QLabel(label, this);
    if (label.isEmpty()) {
        text->hide();
        m_grid->addWidget(control, line, 0, 1, 2);
        return text;
    }
    // Every section has the same column of labels. One that is too long for it takes two lines.
    text->setWordWrap(true);
    text->setFixedWidth(fontMetrics().horizontalAdvance("Triangle count") + 6);
    text->setMinimumHeight(std::max(text->heightForWidth(text->width()), fontMetrics().height() + 6));
    m_grid->addWidget(text, line, 0, Qt::AlignTop);
    m_grid->addWidget(control, line, 1);
    return text;
}

void SettingForm::addSetting(const Setting& setting, const EditorSink& sink)
{
    const SettingEditor editor = makeEditor(setting, sink);
    const bool hasOwnLabels =
        setting.kind == SettingKind::Toggle || setting.rows || setting.choiceRows || setting.weightRows;
    QWidget* label = addControl(hasOwnLabels ? QString() : toQt(setting.label), editor.widget);
    label->setToolTip(plainToolTip(helpFor(setting)));
    m_rows.push_back({&setting, label, editor});
    auto* filter = new FormFilter(*this, m_rows.size() - 1);
    for (QWidget* part : editor.widget->findChildren<QWidget*>() + QWidgetList{editor.widget, label}) {
        part->installEventFilter(filter);
        if (part->focusPolicy() == Qt::WheelFocus)
            part->setFocusPolicy(Qt::StrongFocus);
    }
}

void SettingForm::present(const Settings& settings, const std::function<Value(const Setting&)>& valueOf)
{
    for (Row& row : m_rows) {
        const bool enabled = row.setting->isEnabled(settings);
        // Qt would hand the focus on as if by Tab, and the next control would then take Space.
        if (const auto* main = qobject_cast<QMainWindow*>(window());
            main && !enabled && row.editor.widget->isAncestorOf(main->focusWidget()))
            main->centralWidget()->setFocus();
        row.reason = toQt(whyIdle(*row.setting, settings));
        row.label->setEnabled(enabled);
        row.editor.widget->setEnabled(enabled);
        row.editor.widget->setAccessibleDescription(row.reason);
        if (row.editor.offer)
            row.editor.offer(settings);
        row.editor.show(valueOf(*row.setting));
    }
}

} // namespace tessera::ui
