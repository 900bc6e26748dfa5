#include "widgets/editors/number_editor.h"

#include "document/document.h"
#include "document/qt_types.h"

#include <QAbstractButton>
#include <QDoubleSpinBox>
#include <QKeyEvent>
#include <QLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSlider>

namespace tessera::ui {
namespace {

bool isWhole(const Setting& setting)
{
    return setting.kind == SettingKind::Integer || setting.kind == SettingKind::Counts;
}

/// Shows no trailing zeros, and keeps a value exactly even if it shows fewer digits.
class NumberBox final : public QDoubleSpinBox {
public:
    NumberBox(const Setting& setting, const Range& range)
        : m_range(range), m_decimals(isWhole(setting) ? 0 : setting.decimals),
          m_takesPercentages(bool(setting.hundredPercent)), m_clearedText(toQt(setting.clearedText))
    {
        setLocale(QLocale::c());
        setDecimals(isWhole(setting) ? 0 : 15);
        setRange(range.min, range.max);
        setSingleStep(m_decimals < 2 ? 1 : 0.1);
        if (setting.logarithmic && m_decimals > 0)
            setStepType(AdaptiveDecimalStepType);
        setSuffix(toQt((setting.unit == "°" || setting.unit == "×" || setting.unit.empty() ? "" : " ") + setting.unit));
        setKeyboardTracking(false);
        setCorrectionMode(CorrectToNearestValue);
        connect(this, &QAbstractSpinBox::editingFinished, this, [this] { lineEdit()->setModified(false); });
    }

    [[nodiscard]] QSize sizeHint() const override
    {
        return {fontMetrics().horizontalAdvance("0000000") + 22, QDoubleSpinBox::sizeHint().height()};
    }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

    /// What counts while the setting is cleared.
    void offer(std::optional<double> inUse) { m_inUse = inUse; }

    void stepBy(int steps) override
    {
        if (m_inUse && !specialValueText().isEmpty())
            present(&*m_inUse);
        QDoubleSpinBox::stepBy(steps);
    }

    /// A cleared setting shows the number in use or a word, which stand for one below the range.
    void present(const double* number)
    {
        const QSignalBlocker blocker(this);
        if (number && *number == value() && specialValueText().isEmpty())
            return; // leaves any typing alone
        setSpecialValueText(number    ? QString()
                            : m_inUse ? tr("Auto (%1)").arg(textFromValue(*m_inUse) + suffix())
                                      : m_clearedText);
        setMinimum(number ? m_range.min : std::ceil(m_range.min) - 1);
        setValue(number ? *number : minimum());
    }

    /// What was typed last, if that was a percentage.
    [[nodiscard]] QString takePercentage() { return std::exchange(m_percentage, {}); }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        // Wherever the cursor is in that word, typing replaces all of it.
        if (!specialValueText().isEmpty() && text() == specialValueText() && !event->text().isEmpty())
            lineEdit()->selectAll();
        QDoubleSpinBox::keyPressEvent(event);
    }

    [[nodiscard]] QString textFromValue(double number) const override
    {
        const int toShowTwoDigits = number == 0 ? 0 : 1 - int(std::floor(std::log10(std::abs(number))));
        QString text =
            QString::number(number, 'f', m_decimals < 2 ? m_decimals : std::clamp(toShowTwoDigits, m_decimals, 15));
        while (text.contains('.') && (text.endsWith('0') || text.endsWith('.')))
            text.chop(1);
        return text == "-0" ? "0" : text;
    }

    [[nodiscard]] double valueFromText(const QString& text) const override
    {
        if (isPercentage(text)) {
            m_percentage = withoutSuffix(text).remove(' ');
            return value();
        }
        if (hasExponent(text))
            return withoutSuffix(text).toDouble();
        return text == textFromValue(value()) + suffix() ? value() : QDoubleSpinBox::valueFromText(text);
    }

    QValidator::State validate(QString& text, int& position) const override
    {
        if (isPercentage(text))
            return QValidator::Acceptable;
        if (!hasExponent(text))
            return QDoubleSpinBox::validate(text, position);
        bool whole = false;
        return m_range.contains(withoutSuffix(text).toDouble(&whole)) && whole ? QValidator::Acceptable
                                                                               : QValidator::Intermediate;
    }

    void fixup(QString& text) const override
    {
        bool whole = false;
        if (const double number = withoutSuffix(text).toDouble(&whole); hasExponent(text))
            text = QString::number(whole ? std::clamp(number, m_range.min, m_range.max) : value(), 'e', 16) + suffix();
    }

private:
    [[nodiscard]] QString withoutSuffix(const QString& text) const
    {
        return text.endsWith(suffix()) ? text.chopped(suffix().size()) : text;
    }
    [[nodiscard]] bool hasExponent(const QString& text) const
    {
        return withoutSuffix(text).contains(QRegularExpression("^-?[0-9.]+[eE][-+]?[0-9]*$"));
    }

    [[nodiscard]] bool isPercentage(const QString& text) const
    {
        return m_takesPercentages && withoutSuffix(text).contains(QRegularExpression("^-?[0-9]*\\.?[0-9]+ ?%$"));
    }

    Range m_range;
    std::optional<double> m_inUse;
    int m_decimals;
    bool m_takesPercentages;
    QString m_clearedText;
    mutable QString m_percentage;
};

class NumberSlider final : public QSlider {
public:
    explicit NumberSlider(const Setting& setting)
        : QSlider(Qt::Horizontal), m_setting(setting), m_range(setting.sliderFor ? Range{1, 2} : setting.slider)
    {
        const bool counts = setting.kind == SettingKind::Integer && !setting.logarithmic;
        setMaximum(counts ? int(setting.slider.max - setting.slider.min) : 200);
        setSingleStep(counts ? 1 : 5);
        setPageStep(counts ? 1 : 20);
        setMinimumWidth(28);
    }

    void cover(const Range& range, std::optional<double> whileCleared = {})
    {
        m_range = range;
        m_whileCleared = whileCleared;
    }

    [[nodiscard]] int gesture() const { return m_gesture; }

    [[nodiscard]] double number() const
    {
        const double along = std::lerp(scaled(m_range.min), scaled(m_range.max), double(value()) / maximum());
        const double exact = m_setting.logarithmic ? std::exp(along) : along;
        // Engines want the side of an image to be a power of 2.
        if (m_setting.kind == SettingKind::Integer && m_setting.logarithmic && m_setting.unit == "px")
            return std::exp2(std::round(std::log2(exact)));
        // A range that follows the model may be of any size.
        int decimals = m_setting.logarithmic ? 1 - int(std::floor(std::log10(exact)))
                       : m_setting.sliderFor ? 2 - int(std::floor(std::log10(m_range.max - m_range.min)))
                                             : m_setting.decimals;
        if (m_setting.kind == SettingKind::Integer || m_setting.decimals == 0)
            decimals = std::min(decimals, 0);
        const double unit = std::pow(10, std::abs(decimals));
        const double rounded = decimals >= 0 ? std::round(exact * unit) / unit : std::round(exact / unit) * unit;
        return isWhole(m_setting) ? std::max(rounded, std::ceil(m_range.min)) : rounded;
    }

    void present(const double* shown)
    {
        if (shown && *shown == number())
            return;
        const double clamped =
            std::clamp(shown ? *shown : m_whileCleared.value_or(m_range.min), m_range.min, m_range.max);
        const double along = scaled(clamped) - scaled(m_range.min);
        const QSignalBlocker blocker(this);
        setValue(int(std::lround(along / (scaled(m_range.max) - scaled(m_range.min)) * maximum())));
    }

protected:
    void mousePressEvent(QMouseEvent* event) override
    {
        m_gesture = newGesture();
        QSlider::mousePressEvent(event);
    }

    void mouseReleaseEvent(QMouseEvent* event) override
    {
        QSlider::mouseReleaseEvent(event);
        m_gesture = 0;
    }

private:
    [[nodiscard]] double scaled(double number) const { return m_setting.logarithmic ? std::log(number) : number; }

    const Setting& m_setting;
    Range m_range;
    std::optional<double> m_whileCleared;
    int m_gesture = 0;
};

} // namespace

SettingEditor makeNumberEditor(const Setting& setting, const EditorSink& sink)
{
    auto* box = new NumberBox(setting, setting.range);
    describeControl(box, setting);
    QObject::connect(box, &QDoubleSpinBox::valueChanged, box,
                     [&setting, sink](double number) { sink.set(setting, number, 0); });
    QObject::connect(box, &QAbstractSpinBox::editingFinished, box, [&setting, sink, box] {
        if (const QString percentage = box->takePercentage(); !percentage.isEmpty())
            sink.set(setting, percentage.toStdString(), 0);
    });
    std::vector<QWidget*> controls = {box};
    NumberSlider* slider = nullptr;
    if (setting.slider.min != setting.slider.max || setting.sliderFor) {
        slider = new NumberSlider(setting);
        describeControl(slider, setting, "-slider");
        QObject::connect(slider, &QSlider::valueChanged, slider,
                         [&setting, sink, slider] { sink.set(setting, slider->number(), slider->gesture()); });
    }
    // One that spans several powers of ten gets a row to itself.
    if (slider && !setting.sliderFor) {
        box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        controls.insert(controls.begin(), slider);
    }
    // The others of an exclusive group are cleared by giving one of their rivals.
    if (setting.clearable && (setting.exclusiveGroup.empty() || !setting.defaultText.empty())) {
        QAbstractButton* clear = makeClearButton(
            setting,
            QObject::tr("Go back to “%1”").arg(setting.inUse ? QObject::tr("Auto") : toQt(setting.clearedText)));
        QObject::connect(clear, &QAbstractButton::clicked, clear, [&setting, sink] { sink.set(setting, {}, 0); });
        controls.push_back(clear);
    }
    SettingEditor editor{controls.size() == 1 ? box : inRow(controls), [box, slider](const Value& value) {
                             box->present(std::get_if<double>(&value));
                             if (slider)
                                 slider->present(std::get_if<double>(&value));
                         }};
    if (setting.sliderFor)
        editor.widget = inColumn(editor.widget, slider);
    editor.offer = [box, slider, &setting](const Settings& settings) {
        const std::optional<double> inUse =
            setting.inUse && setting.isEnabled(settings) ? setting.inUse(settings) : std::nullopt;
        box->offer(inUse);
        if (const QString unit = toQt(settings.lengthSuffix());
            setting.hundredPercent && !isWhole(setting) && box->suffix() != unit)
            box->setSuffix(unit);
        if (setting.sliderFor)
            slider->cover(setting.sliderFor(settings), setting.sliderDefault ? setting.sliderDefault(settings) : inUse);
    };
    return editor;
}

SettingEditor makeVectorEditor(const Setting& setting, const EditorSink& sink)
{
    std::vector boxes = {new NumberBox(setting, setting.range), new NumberBox(setting, setting.secondRange)};
    describeControl(boxes[0], setting);
    describeControl(boxes[1], setting, "-second");
    QWidget* widget = inRow({boxes[0], boxes[1]});
    if (setting.kind == SettingKind::Triple && setting.unit.empty()) {
        boxes.push_back(new NumberBox(setting, setting.thirdRange));
        describeControl(boxes[2], setting, "-third");
        widget->layout()->addWidget(boxes[2]);
        for (NumberBox* box : boxes) {
            box->setButtonSymbols(QAbstractSpinBox::NoButtons);
            box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        }
    } else if (setting.kind == SettingKind::Triple) {
        // After two angles, the third is a height, which needs a row of its own.
        boxes.push_back(new NumberBox({.unit = "m", .logarithmic = true}, setting.thirdRange));
        describeControl(boxes[2], setting, "-third");
        widget = inColumn(widget, boxes[2]);
    }
    for (NumberBox* box : boxes) {
        QObject::connect(box, &QDoubleSpinBox::valueChanged, box, [&setting, sink, boxes] {
            const glm::dvec2 pair(boxes[0]->value(), boxes[1]->value());
            sink.set(setting, boxes.size() == 2 ? Value(pair) : Value(glm::dvec3(pair, boxes[2]->value())), 0);
        });
    }
    return {widget, [boxes](const Value& value) {
                const glm::dvec3 numbers =
                    boxes.size() == 2 ? glm::dvec3(std::get<glm::dvec2>(value), 0) : std::get<glm::dvec3>(value);
                for (int k = 0; k < int(boxes.size()); ++k)
                    boxes[k]->present(&numbers[k]);
            }};
}

} // namespace tessera::ui
