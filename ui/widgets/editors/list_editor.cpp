#include "widgets/editors/list_editor.h"

#include "base/text.h"
#include "document/qt_types.h"
#include "scene/settings.h"
#include "widgets/editors/number_editor.h"

#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QTreeWidget>

#include <algorithm>
#include <deque>

namespace tessera::ui {
namespace {

Value valueOf(Counts counts)
{
    std::ranges::sort(counts, std::greater());
    counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
    return counts.empty() ? Value() : Value(counts);
}

class TickList final : public QTreeWidget {
public:
    TickList(const Setting& setting, const EditorSink& sink) : m_setting(setting), m_sink(sink)
    {
        setHeaderLabels({toQt(setting.label), tr("Before"), tr("After")});
        header()->setStretchLastSection(false);
        header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        header()->setSectionResizeMode(0, QHeaderView::Stretch);
        setRootIsDecorated(false);
        setUniformRowHeights(true);
        setTextElideMode(Qt::ElideMiddle);
        setSelectionMode(SingleSelection);
        setFocusPolicy(Qt::TabFocus);
        // Queued, since the list may be filled anew in answer.
        connect(this, &QTreeWidget::itemChanged, this, &TickList::sendTicks, Qt::QueuedConnection);
    }

    [[nodiscard]] QSize sizeHint() const override { return {100, 9 * fontMetrics().height()}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

    void present(const std::vector<TickRow>& rows)
    {
        if (std::exchange(m_rows, rows) == rows)
            return;
        const QSignalBlocker blocker(this);
        if (std::size_t(topLevelItemCount()) != rows.size())
            clear();
        for (int index = 0; index < int(rows.size()); ++index) {
            QTreeWidgetItem* item = index < topLevelItemCount() ? topLevelItem(index) : new QTreeWidgetItem(this);
            item->setText(0, toQt(rows[index].label));
            item->setToolTip(0, plainToolTip(toQt(rows[index].label)));
            item->setCheckState(0, rows[index].isTicked && !rows[index].isOverruled ? Qt::Checked : Qt::Unchecked);
            item->setDisabled(rows[index].isOverruled);
            showCount(item, 1, rows[index].count);
        }
        m_counts.clear();
    }

    void presentCounts(const std::vector<std::uint64_t>& counts)
    {
        if (counts.size() != m_rows.size() || std::exchange(m_counts, counts) == counts)
            return;
        const QSignalBlocker blocker(this);
        for (int index = 0; index < int(counts.size()); ++index)
            showCount(topLevelItem(index), 2, counts[index]);
    }

private:
    static void showCount(QTreeWidgetItem* item, int column, std::uint64_t count)
    {
        item->setText(column, toQt(groupDigits(double(count))));
        item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    void sendTicks()
    {
        Patterns unticked;
        for (int index = 0; index < int(m_rows.size()); ++index) {
            TickRow& row = m_rows[index];
            row.isTicked = row.isOverruled ? row.isTicked : topLevelItem(index)->checkState(0) == Qt::Checked;
            if (!row.isTicked)
                unticked.push_back(row.pattern);
        }
        m_sink.set(m_setting, unticked.empty() ? Value() : Value(unticked), 0);
    }

    const Setting& m_setting;
    EditorSink m_sink;
    std::vector<TickRow> m_rows;
    std::vector<std::uint64_t> m_counts;
};

class ChoiceList final : public QWidget {
public:
    ChoiceList(const Setting& setting, EditorSink sink)
        : m_setting(setting), m_sink(std::move(sink)), m_form(new QFormLayout(this))
    {
        m_form->setContentsMargins({});
        m_form->setVerticalSpacing(4);
    }

    void present(const std::vector<ChoiceRow>& rows)
    {
        const auto offersAlike = [](const ChoiceRow& a, const ChoiceRow& b) {
            return a.name == b.name && a.choices == b.choices;
        };
        if (!std::ranges::equal(std::exchange(m_rows, rows), rows, offersAlike))
            makeBoxes();
        for (std::size_t row = 0; row < rows.size(); ++row)
            m_boxes[row]->setCurrentIndex(rows[row].chosen);
        setHidden(rows.empty());
    }

private:
    void makeBoxes()
    {
        m_boxes.clear();
        while (m_form->rowCount() > 0)
            m_form->removeRow(0);
        for (const ChoiceRow& row : m_rows) {
            auto* box = new QComboBox;
            describeControl(box, m_setting, QString("-%1").arg(m_boxes.size()));
            box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
            for (const std::string& choice : row.choices)
                box->addItem(toQt(singleLine(choice)));
            // Files' names mostly differ at the end.
            box->view()->setTextElideMode(Qt::ElideLeft);
            connect(box, &QComboBox::activated, this, &ChoiceList::sendChoices);
            auto* label = new QLabel(fontMetrics().elidedText(toQt(singleLine(row.name)), Qt::ElideMiddle, 90));
            label->setTextFormat(Qt::PlainText);
            m_form->addRow(label, m_boxes.emplace_back(box));
        }
    }

    void sendChoices()
    {
        Patterns made;
        for (std::size_t row = 0; row < m_rows.size(); ++row)
            made.push_back(m_rows[row].name + "=" + m_rows[row].choices[m_boxes[row]->currentIndex()]);
        m_sink.set(m_setting, made, 0);
    }

    const Setting& m_setting;
    EditorSink m_sink;
    QFormLayout* m_form;
    std::vector<ChoiceRow> m_rows;
    std::vector<QComboBox*> m_boxes;
};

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

SettingEditor makeCountsEditor(const Setting& setting, const EditorSink& sink)
{
    // As they were given, which may be as percentages.
    const auto items = std::make_shared<QStringList>();
    const auto setItems = [&setting, sink](const QStringList& given, int gesture) {
        const QString text = given.join(',');
        Counts counts;
        for (const QString& number : given)
            counts.push_back(number.toInt());
        sink.set(setting, text.contains('%') ? Value(text.toStdString()) : valueOf(counts), gesture);
    };
    const auto setLargest = [=](const Setting&, const Value& value, int gesture) {
        const double* number = std::get_if<double>(&value);
        QStringList given;
        if (value != Value())
            given << (number ? QString::number(int(*number)) : toQt(formatValue(value)));
        for (qsizetype index = 1; !given.isEmpty() && index < items->size(); ++index) {
            if (!number || (*items)[index].contains('%') || (*items)[index].toInt() < *number)
                given << (*items)[index];
        }
        setItems(given, gesture);
    };
    const auto setOthers = [=](const QString& text) {
        setItems(items->mid(0, 1) + text.split(QRegularExpression("[, ]"), Qt::SkipEmptyParts), 0);
    };
    const SettingEditor number = makeNumberEditor(setting, {.set = setLargest});
    QLineEdit* others = makeLine(setOthers);
    describeControl(others, setting, "-others");
    others->setPlaceholderText(QObject::tr("More counts, for LODs"));
    others->setValidator(new QRegularExpressionValidator(
        QRegularExpression("(([1-9][0-9]{0,8}|[0-9]{1,6}(\\.[0-9]{1,6})?%)([, ]+|$)){0,31}"), others));

    const auto offer = [&setting, items, others, offerLargest = number.offer](const Settings& settings) {
        const Value given = settings.asGiven(setting);
        *items = given == Value() ? QStringList() : toQt(formatValue(given)).split(',');
        showUnlessTyping(others, items->mid(1).join(','));
        others->setEnabled(!items->isEmpty());
        offerLargest(settings);
    };
    const auto show = [showLargest = number.show](const Value& value) {
        const auto* counts = std::get_if<Counts>(&value);
        showLargest(counts ? Value(double(counts->front())) : Value());
    };
    return {inColumn(number.widget, others), show, offer};
}

SettingEditor makePatternEditor(const Setting& setting, const EditorSink& sink)
{
    QLineEdit* line = makeLine([&setting, sink](const QString& text) {
        sink.set(setting, text.isEmpty() ? Value() : Value(Patterns{text.toStdString()}), 0);
    });
    describeControl(line, setting);
    line->setPlaceholderText(QObject::tr("A name, such as *Head*"));
    return {line, [line](const Value& value) {
                showUnlessTyping(line, std::holds_alternative<Patterns>(value) ? toQt(formatValue(value)) : QString());
            }};
}

SettingEditor makeChoiceListEditor(const Setting& setting, const EditorSink& sink)
{
    auto* list = new ChoiceList(setting, sink);
    describeControl(list, setting);
    return {list, [](const Value&) {},
            [list, &setting](const Settings& settings) { list->present(setting.choiceRows(settings)); }};
}

SettingEditor makeTickListEditor(const Setting& setting, const EditorSink& sink)
{
    auto* list = new TickList(setting, sink);
    describeControl(list, setting);
    return {list, [](const Value&) {},
            [list, &setting](const Settings& settings) { list->present(setting.rows(settings)); },
            [list](const Statistics& statistics) { list->presentCounts(statistics.perPart); },
            [list](std::optional<std::size_t> part) {
                list->setCurrentItem(part ? list->topLevelItem(int(*part)) : nullptr);
            }};
}

SettingEditor makeWeightListEditor(const Setting& setting, const EditorSink& sink)
{
    auto* list = new WeightList(setting, sink);
    describeControl(list, setting);
    return {list, [](const Value&) {},
            [list, &setting](const Settings& settings) { list->present(setting.weightRows(settings)); }};
}

} // namespace tessera::ui
