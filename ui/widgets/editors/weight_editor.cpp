#include "widgets/editors/weight_editor.h"

#include "base/text.h"
#include "document/qt_types.h"
#include "widgets/editors/number_editor.h"

#include <QFormLayout>
#include <QLabel>

#include <deque>

namespace tessera::ui {
namespace {

class WeightList final : public QWidget {
public:
    WeightList(const Setting& setting, EditorSink sink)
        : m_setting(setting), m_sink(std::move(sink)), m_form(new QFormLayout(this))
    {
        m_form->setContentsMargins({});
        m_form->setVerticalSpacing(3);
        makeRows();
    }

    /// The editors refer to their settings, so they go first.
    ~WeightList() override { removeRows(); }

    void present(const std::vector<WeightRow>& rows)
    {
        if (!std::ranges::equal(std::exchange(m_rows, rows), rows, {}, &WeightRow::name, &WeightRow::name))
            makeRows();
        for (std::size_t row = 0; row < rows.size(); ++row)
            m_editors[row].show(rows[row].weight ? Value(*rows[row].weight) : Value());
    }

private:
    void removeRows()
    {
        // A box that loses the focus would send what was typed in it.
        for (QWidget* control : findChildren<QWidget*>())
            control->blockSignals(true);
        while (m_form->rowCount() > 0)
            m_form->removeRow(0);
        m_editors.clear();
        m_rowSettings.clear();
    }

    void makeRows()
    {
        removeRows();
        if (m_rows.empty())
            m_form->addRow(new QLabel(tr("%1: this model has none.").arg(toQt(m_setting.label))));
        for (std::size_t row = 0; row < m_rows.size(); ++row) {
            const Setting& own = m_rowSettings.emplace_back(settingOf(m_rows[row]));
            const auto set = [this, row](const Setting&, const Value& value, int gesture) {
                sendWeights(row, value, gesture);
            };
            const QWidget* editor = m_editors.emplace_back(makeNumberEditor(own, {.set = set})).widget;
            for (QWidget* control : editor->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
                control->setObjectName(
                    control->objectName().insert(qsizetype(own.name.size()), QString("-%1").arg(row)));
            auto* label = new QLabel(fontMetrics().elidedText(toQt(own.label), Qt::ElideMiddle, 80));
            label->setTextFormat(Qt::PlainText);
            label->setToolTip(plainToolTip(toQt(own.label)));
            m_form->addRow(label, m_editors.back().widget);
        }
    }

    [[nodiscard]] Setting settingOf(const WeightRow& row) const
    {
        Setting own = m_setting;
        own.label = singleLine(row.name);
        own.defaultText = "as the model or its clip has it";
        own.kind = SettingKind::Number;
        return own;
    }

    void sendWeights(std::size_t changed, const Value& value, int gesture)
    {
        const double* weight = std::get_if<double>(&value);
        m_rows[changed].weight = weight ? std::optional(*weight) : std::nullopt;
        Patterns given;
        for (const WeightRow& row : m_rows) {
            if (row.weight)
                given.push_back(row.name + "=" + formatValue(*row.weight));
        }
        m_sink.set(m_setting, given.empty() ? Value() : Value(given), gesture);
    }

    const Setting& m_setting;
    EditorSink m_sink;
    QFormLayout* m_form;
    std::vector<WeightRow> m_rows;
    std::deque<Setting> m_rowSettings;
    std::vector<SettingEditor> m_editors;
};

} // namespace

SettingEditor makeWeightListEditor(const Setting& setting, const EditorSink& sink)
{
    auto* list = new WeightList(setting, sink);
    describeControl(list, setting);
    return {list, [](const Value&) {},
            [list, &setting](const Settings& settings) { list->present(setting.weightRows(settings)); }};
}

} // namespace tessera::ui
