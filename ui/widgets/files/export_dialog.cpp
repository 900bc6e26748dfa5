#include "widgets/files/export_dialog.h"

#include "base/file_set.h"
#include "base/text.h"
#include "document/qt_types.h"
#include "scene/scene_type.h"
#include "widgets/docks/section.h"
#include "widgets/files/file_filters.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>

namespace tessera::ui {
namespace {

QStringList filtersOf(const Export& offered)
{
    QStringList filters;
    for (const std::string& filter : offered.filters)
        filters << toQt(filter);
    if (filters.isEmpty()) {
        for (const FileFormat* format : fileFormats(FileAccess::Write))
            filters << filterOf(*format);
    }
    if (offered.hasPartsList)
        filters << QObject::tr("Parts list (*.csv)");
    return filters;
}

QString roughSize(double bytes)
{
    return bytes < 1e6 ? QString("%1 kB").arg(std::ceil(bytes / 1e3))
                       : toQt(groupDigits(std::round(bytes / 1e6))) + " MB";
}

void describeOption(QWidget* control, const QString& objectName, const QString& label, const QString& help)
{
    control->setObjectName("export-" + objectName);
    control->setAccessibleName(label);
    control->setToolTip(plainToolTip(help));
}

} // namespace

ExportDialog::ExportDialog(QWidget* parent, Export offered, SceneRunner& runner, ExportMemory& memory,
                           const Chosen& chosen)
    : QDialog(parent), m_offered(std::move(offered)), m_memory(memory),
      m_answers(m_offered.choices ? memory.answersTo(m_offered.choices) : nullptr), m_counting(runner),
      m_size(new QLabel), m_format(new QComboBox), m_up(new QComboBox), m_unit(new QComboBox),
      m_scale(new QDoubleSpinBox), m_flip(new QCheckBox)
{
    setWindowTitle(tr("Export"));
    setAttribute(Qt::WA_DeleteOnClose);
    QFont bold;
    bold.setBold(true);
    m_size->setFont(bold);
    m_size->setObjectName("export-size");
    m_size->setTextFormat(Qt::PlainText);
    m_size->setWordWrap(true);
    m_size->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);

    // With choices there are three columns of two sections, so that all rows fit a small screen.
    std::vector<std::pair<QString, QWidget*>> sections;
    const EditorSink sink{.set = [this](const Setting& setting, const Value& value, int) {
        m_answers->set(setting.name, value);
        choose();
    }};
    static const SettingTable noChoices;
    for (const Setting& setting : m_answers ? m_answers->table() : noChoices) {
        if (sections.empty() || sections.back().first != toQt(setting.group))
            sections.emplace_back(toQt(setting.group), m_forms.emplace_back(new SettingForm));
        m_forms.back()->addSetting(setting, sink);
    }
    sections.emplace_back(tr("File"), makeFormatForm());
    auto* columns = new QHBoxLayout;
    for (std::size_t first = 0; first < sections.size(); first += 2) {
        auto* column = new QVBoxLayout;
        for (const auto& [title, body] :
             std::span(sections).subspan(first, std::min<std::size_t>(2, sections.size() - first))) {
            body->setMinimumWidth(26 * fontInfo().pixelSize());
            column->addWidget(new Section(title, body));
        }
        column->addStretch();
        columns->addLayout(column);
    }

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_export = buttons->addButton(tr("Save as…"), QDialogButtonBox::AcceptRole);
    m_export->setObjectName("export-accept");
    m_export->setProperty("primary", true);
    m_export->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addWidget(m_size);
    layout->addLayout(columns);
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, parent, [this, chosen] {
        m_memory.up = m_up->currentIndex();
        m_memory.unit = m_unit->currentIndex();
        m_memory.scale = m_scale->value();
        m_memory.flipsWinding = m_flip->isChecked();
        Export result = *m_chosen;
        result.suggestedName = chosenName().toStdString();
        result.filters = {m_format->currentText().toStdString()};
        chosen(result, options());
    });
    connect(&m_counting, &BackgroundTask::failed, this, [this](const QString& message) {
        m_chosen.reset();
        m_refusal = message;
        showFormat();
    });
    choose();
    m_export->setFocus();
}

QWidget* ExportDialog::makeFormatForm()
{
    describeOption(m_format, "format", tr("Format"), tr("The kind of file to write."));
    m_format->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(m_format, &QComboBox::activated, this, &ExportDialog::showFormat);
    describeOption(m_up, "up", tr("Up axis"), tr("The axis that points up. Only OBJ, PLY and STL leave that open."));
    m_up->addItems({tr("Auto"), "Y", "Z"});
    m_up->setCurrentIndex(m_memory.up);
    describeOption(
        m_unit, "unit", tr("Unit"),
        tr("The unit of the numbers in an OBJ, PLY or STL file. It needs an input whose own unit is known."));
    for (const auto& [unit, metres] : {std::pair(tr("Auto"), 0.0),
                                       {tr("Metres"), 1},
                                       {tr("Centimetres"), 0.01},
                                       {tr("Millimetres"), 0.001},
                                       {tr("Inches"), 0.0254}})
        m_unit->addItem(unit, metres);
    m_unit->setCurrentIndex(m_memory.unit);
    describeOption(m_scale, "scale", tr("Scale"), tr("Multiplies every length."));
    m_scale->setLocale(QLocale::c());
    m_scale->setDecimals(4);
    m_scale->setRange(1e-4, 1e6);
    m_scale->setSuffix("×");
    m_scale->setValue(m_memory.scale);
    describeOption(m_flip, "flip", tr("Flip the winding"),
                   tr("Reverses every triangle, for engines that want them clockwise."));
    m_flip->setText(m_flip->accessibleName());
    m_flip->setChecked(m_memory.flipsWinding);
    auto* form = new SettingForm;
    for (QWidget* control : QWidgetList{m_format, m_up, m_unit, m_scale})
        form->addControl(control->accessibleName(), control);
    form->addControl({}, m_flip);
    return form;
}

void ExportDialog::choose()
{
    for (SettingForm* form : m_forms)
        form->present(*m_answers, [this](const Setting& setting) { return setting.get(*m_answers); });
    const std::string nameBefore = m_chosen ? m_chosen->suggestedName : "";
    m_counting.cancel();
    try {
        m_chosen = m_answers ? m_offered.choose(*m_answers).value_or(m_offered) : m_offered;
    } catch (const Error& failure) {
        m_chosen.reset();
        m_refusal = toQt(describeInWindow(failure));
    }
    if (m_chosen && m_chosen->suggestedName != nameBefore) {
        const QStringList filters = filtersOf(*m_chosen);
        m_format->clear();
        m_format->addItems(filters);
        m_format->setCurrentText(
            filters.filter("*." + QFileInfo(toQt(m_chosen->suggestedName)).suffix() + ")").value(0));
    }
    if (m_chosen && m_chosen->countTriangles) {
        m_chosen->description = "Counting the triangles…";
        m_counting.start({}, [this, count = m_chosen->countTriangles](const JobControl& job) {
            return [this, triangles = count(job)] {
                m_chosen->description = groupDigits(triangles) + " triangles";
                m_chosen->size.triangles = triangles;
                showFormat();
            };
        });
    }
    showFormat();
}

QString ExportDialog::chosenName() const
{
    return QFileInfo(toQt(m_chosen ? m_chosen->suggestedName : "any")).completeBaseName() +
           m_format->currentText().section('*', -1).chopped(m_format->count() > 0 ? 1 : 0);
}

const FileFormat* ExportDialog::format() const
{
    return findFormat(chosenName().toStdString());
}

void ExportDialog::nameAutomaticChoices()
{
    if (!m_up->isEnabled()) {
        for (QComboBox* list : {m_up, m_unit})
            list->setItemText(0, tr("Set by the format"));
        return;
    }
    const UpAxis up = defaultUpAxis(inputOf(*m_chosen), *format());
    m_up->setItemText(0, tr("Auto (%1)").arg(up == UpAxis::Y ? "Y" : "Z"));
    const double metres = m_chosen->metresPerUnit / lengthFactor(inputOf(*m_chosen), *format(), std::nullopt);
    const int unit = m_unit->findData(metres);
    m_unit->setItemText(0, unit > 0 ? tr("Auto (%1)").arg(m_unit->itemText(unit).toLower()) : tr("As in the input"));
}

void ExportDialog::showFormat()
{
    const FileFormat* model = m_chosen ? format() : nullptr;
    m_up->setEnabled(model && !model->fixesUpAxis);
    m_unit->setEnabled(m_up->isEnabled() && m_chosen->metresPerUnit > 0);
    nameAutomaticChoices();
    m_scale->setEnabled(m_chosen && m_chosen->filters.empty());
    m_flip->setEnabled(model != nullptr);
    m_export->setEnabled(m_chosen.has_value());
    QString size = m_chosen ? toQt(m_chosen->description) : "⚠ " + m_refusal;
    if (model && m_chosen->size.triangles > 0)
        size += tr(", about %1")
                    .arg(roughSize(m_chosen->size.triangles * bytesPerTriangle(*model) +
                                   (model->holds.materials == Support::None ? 0 : m_chosen->size.imageBytes) +
                                   (model->holds.clips == Support::None ? 0 : m_chosen->size.motionBytes)));
    m_size->setText(size);
}

ExportOptions ExportDialog::options() const
{
    ExportOptions options;
    options.scale = m_scale->isEnabled() ? m_scale->value() : 1;
    options.flipWinding = m_flip->isEnabled() && m_flip->isChecked();
    if (m_up->isEnabled() && m_up->currentIndex() > 0)
        options.up = m_up->currentIndex() == 1 ? UpAxis::Y : UpAxis::Z;
    if (m_unit->isEnabled() && m_unit->currentIndex() > 0)
        options.metresPerUnit = m_unit->currentData().toDouble();
    return options;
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
