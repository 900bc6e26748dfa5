#include "widgets/editors/item_editor.h"

#include "base/text.h"
#include "document/qt_types.h"
#include "scene/image_file.h"
#include "widgets/editors/number_editor.h"
#include "widgets/files/file_dialogs.h"
#include "widgets/icons.h"

#include <tessera/error.h>

#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>
#include <QToolTip>

namespace tessera::ui {
namespace {

/// What an editor has last been shown.
struct ShownItems {
    Patterns items;
    /// For a setting with `itemToEdit`.
    std::size_t index = 0;
    double hundredPercent = 0;

    void offer(const Setting& setting, const Settings& settings)
    {
        const Value value = setting.get(settings);
        items = value == Value() ? Patterns() : std::get<Patterns>(value);
        index = setting.itemToEdit ? setting.itemToEdit(settings) : 0;
        hundredPercent = setting.hundredPercent ? setting.hundredPercent(settings) : 0;
    }
    /// Empty for the default.
    [[nodiscard]] std::string edited() const
    {
        return index < items.size() && items[index] != defaultItem ? items[index] : "";
    }
};

Value valueOf(const Patterns& items)
{
    return items.empty() ? Value() : Value(items);
}

SettingEditor makeNumberItemEditor(const Setting& setting, const EditorSink& sink)
{
    const auto shown = std::make_shared<ShownItems>();
    const auto number = std::make_shared<Setting>(setting);
    number->kind = SettingKind::Number;
    number->range = setting.itemRanges[0];
    // This keeps `number` alive for the controls, which refer to it.
    const auto set = [&setting, sink, shown, number](const Setting&, const Value& value, int gesture) {
        const std::string item = value == Value() ? defaultItem : formatValue(value);
        sink.set(setting, valueOf(withItem(shown->items, shown->index, item)), gesture);
    };
    const SettingEditor box = makeNumberEditor(*number, {.set = set});
    return {box.widget,
            [box, shown](const Value&) {
                const std::string item = shown->edited();
                box.show(item.empty() ? Value() : Value(numbersIn(item, shown->hundredPercent)[0]));
            },
            [&setting, box, shown](const Settings& settings) {
                shown->offer(setting, settings);
                box.offer(settings);
            }};
}

} // namespace

SettingEditor makeItemEditor(const Setting& setting, const EditorSink& sink)
{
    if (setting.itemRanges.size() == 1)
        return makeNumberItemEditor(setting, sink);
    const auto shown = std::make_shared<ShownItems>();
    const auto send = [&setting, sink, shown](const QString& text) {
        Patterns typed;
        for (const QString& item : text.simplified().replace(", ", ",").split(' ', Qt::SkipEmptyParts))
            typed.push_back(item.toStdString());
        sink.set(setting,
                 valueOf(setting.itemToEdit
                             ? withItem(shown->items, shown->index, typed.empty() ? defaultItem : typed[0])
                             : typed),
                 0);
    };
    QLineEdit* line = makeLine(send);
    describeControl(line, setting);
    QAbstractButton* clear = makeClearButton(setting, QObject::tr("Clear this"));
    QObject::connect(clear, &QAbstractButton::clicked, clear, [send] { send({}); });
    const auto show = [&setting, shown, line, clear](const Value&) {
        constexpr std::size_t mostListed = 6;
        const Patterns items = setting.itemToEdit ? Patterns{shown->edited()} : shown->items;
        QString text;
        for (std::size_t index = 0; items.size() <= mostListed && index < items.size(); ++index)
            text += (index > 0 ? "  " : "") + toQt(items[index]);
        showUnlessTyping(line, text);
        if (!line->hasFocus())
            line->setCursorPosition(0);
        line->setReadOnly(items.size() > mostListed);
        line->setPlaceholderText(line->isReadOnly() ? QObject::tr("%1 places").arg(items.size())
                                                    : toQt(setting.placeholder));
        clear->setEnabled(line->isReadOnly() || !text.isEmpty());
    };
    return {inRow({line, clear}), show,
            [&setting, shown](const Settings& settings) { shown->offer(setting, settings); }};
}

SettingEditor makeImageListEditor(const Setting& setting, const EditorSink& sink)
{
    const auto shown = std::make_shared<Images>();
    const auto send = [&setting, sink](const Images& images) {
        sink.set(setting, images.empty() ? Value() : Value(images), 0);
    };
    auto* list = new QComboBox;
    describeControl(list, setting);
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    list->setPlaceholderText(QObject::tr("None"));
    list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(list, &QComboBox::activated, list, [shown, send](int index) {
        Images images = *shown;
        std::rotate(images.begin() + index, images.begin() + index + 1, images.end());
        send(images);
    });
    QAbstractButton* remove = makeClearButton(setting, QObject::tr("Remove this stamp"));
    QObject::connect(remove, &QAbstractButton::clicked, remove, [shown, send] {
        send({shown->begin(), shown->end() - 1});
    });

    auto* add = new QToolButton;
    add->setIcon(icon("image"));
    describeControl(add, setting, "-add");
    add->setToolTip(QObject::tr("Add an image"));
    QObject::connect(add, &QAbstractButton::clicked, add, [&setting, sink] { sink.chooseFile(setting); });
    QLineEdit* words = makeLine([](const QString&) {});
    describeControl(words, setting, "-text");
    words->setPlaceholderText(QObject::tr("Or type text"));
    QObject::connect(words, &QLineEdit::returnPressed, words, [shown, send, words] {
        try {
            Images images = *shown;
            images.push_back(textImage(words->text().toStdString()));
            words->clear();
            send(images);
        } catch (const Error& error) {
            QToolTip::showText(words->mapToGlobal(words->rect().bottomLeft()), plainToolTip(toQt(error.what())));
        }
    });
    return {inColumn(inRow({list, remove}), inRow({add, words})), [shown, list, remove](const Value& value) {
                const auto* images = std::get_if<Images>(&value);
                remove->setEnabled(images != nullptr);
                list->setEnabled(images != nullptr);
                if (std::exchange(*shown, images ? *images : Images()) == *shown)
                    return;
                list->clear();
                for (const ImageRef& image : *shown)
                    list->addItem(isText(image->path)    ? toQt(singleLine(image->path))
                                  : image->relief.pixels ? fileName(toQt(image->path))
                                                         : QObject::tr("Missing: %1").arg(fileName(toQt(image->path))));
                list->setCurrentIndex(list->count() - 1);
            }};
}

} // namespace tessera::ui
