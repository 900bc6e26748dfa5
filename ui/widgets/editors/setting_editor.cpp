#include "widgets/editors/setting_editor.h"

#include "document/qt_types.h"
#include "scene/image_file.h"
#include "widgets/editors/choice_editor.h"
#include "widgets/editors/item_editor.h"
#include "widgets/editors/list_editor.h"
#include "widgets/editors/number_editor.h"
#include "widgets/files/file_dialogs.h"
#include "widgets/icons.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QDropEvent>
#include <QPushButton>

namespace tessera::ui {
namespace {

SettingEditor makeToggleEditor(const Setting& setting, const EditorSink& sink)
{
    auto* box = new QCheckBox(toQt(setting.label));
    describeControl(box, setting);
    QObject::connect(box, &QCheckBox::clicked, box, [&setting, sink](bool on) { sink.set(setting, on, 0); });
    return {box, [box](const Value& value) { box->setChecked(std::get<bool>(value)); }};
}

SettingEditor makeColorEditor(const Setting& setting, const EditorSink& sink)
{
    auto* button = new QPushButton;
    describeControl(button, setting);
    QObject::connect(button, &QPushButton::clicked, button, [&setting, sink, button] {
        auto* dialog = new QColorDialog(QColor(button->text()), button);
        dialog->setWindowTitle(toQt(setting.label));
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        QObject::connect(dialog, &QColorDialog::colorSelected, button,
                         [&setting, sink](const QColor& color) { sink.set(setting, rgb(color.rgb()), 0); });
        dialog->open();
    });
    return {button, [button](const Value& value) {
                if (button->text() == toQt(formatValue(value)))
                    return;
                QPixmap swatch(64, 32);
                swatch.fill(toQt(std::get<Color>(value)));
                button->setIconSize({28, 14});
                button->setIcon(swatch);
                button->setText(toQt(formatValue(value)));
            }};
}

SettingEditor makeTextEditor(const Setting& setting, const EditorSink& sink)
{
    auto* box = new QComboBox;
    describeControl(box, setting);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(7);
    const auto offered = std::make_shared<std::vector<std::string>>();
    QObject::connect(box, &QComboBox::activated, box,
                     [&setting, sink, offered](int index) { sink.set(setting, std::string(offered->at(index)), 0); });
    return {box,
            [box](const Value& value) {
                box->setCurrentIndex(std::max(0, box->findData(toQt(std::get<std::string>(value)))));
            },
            [box, offered, &setting](const Settings& settings) {
                if (std::exchange(*offered, setting.offer(settings)) == *offered)
                    return;
                box->clear();
                for (const std::string& name : *offered)
                    box->addItem(toQt(name), toQt(name));
            }};
}

/// An image that is dropped on it goes to its setting. Anywhere else in the window, it would be the texture.
class FileButton final : public QPushButton {
public:
    FileButton(const Setting& setting, EditorSink sink)
        : QPushButton(ui::icon(setting.kind == SettingKind::Image ? "image" : "open"), {}), m_setting(setting),
          m_sink(std::move(sink))
    {
        setAcceptDrops(setting.kind == SettingKind::Image);
    }

    void showName(const QString& name, Qt::TextElideMode cut)
    {
        m_name = name;
        m_cut = cut;
        setText(fontMetrics().elidedText(name, cut, width() - iconSize().width() - 12).replace("&", "&&"));
    }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override
    {
        if (localFiles(event->mimeData()).isEmpty())
            return;
        event->acceptProposedAction();
        setDown(true);
    }
    void dragLeaveEvent(QDragLeaveEvent*) override { setDown(false); }
    void dropEvent(QDropEvent* event) override
    {
        setDown(false);
        m_sink.dropFiles(m_setting, localFiles(event->mimeData()));
        event->acceptProposedAction();
    }
    void resizeEvent(QResizeEvent*) override { showName(m_name, m_cut); }

private:
    const Setting& m_setting;
    EditorSink m_sink;
    QString m_name;
    Qt::TextElideMode m_cut = Qt::ElideRight;
};

SettingEditor makeFileEditor(const Setting& setting, const EditorSink& sink)
{
    auto* choose = new FileButton(setting, sink);
    choose->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    describeControl(choose, setting);
    QAbstractButton* clear = makeClearButton(setting, setting.repeatable ? QObject::tr("Stop using these files")
                                                                         : QObject::tr("Stop using this file"));
    QObject::connect(choose, &QPushButton::clicked, choose, [&setting, sink] { sink.chooseFile(setting); });
    QObject::connect(clear, &QAbstractButton::clicked, clear, [&setting, sink] { sink.clearFile(setting); });
    return {inRow({choose, clear}), [&setting, choose, clear](const Value& value) {
                const std::vector<std::string> paths = pathsIn(setting, value);
                const auto* missing = std::get_if<std::string>(&value);
                const QString name = missing            ? QObject::tr("Missing: %1").arg(fileName(toQt(*missing)))
                                     : paths.size() > 1 ? (setting.listOf == ListOf::Folders ? QObject::tr("%1 folders")
                                                                                             : QObject::tr("%1 files"))
                                                              .arg(paths.size())
                                     : !paths.empty() && !isBuiltIn(setting, paths[0]) ? fileName(toQt(paths[0]))
                                     : setting.repeatable                              ? QObject::tr("Add…")
                                                                                       : QObject::tr("Choose…");
                choose->showName(name, paths.empty() ? Qt::ElideRight : Qt::ElideMiddle);
                QString fullNames = missing ? "\n" + QObject::tr("Missing: %1").arg(toQt(*missing)) : QString();
                for (const std::string& path : paths)
                    fullNames += "\n" + toQt(path);
                choose->setToolTip(plainToolTip(helpFor(setting) + fullNames));
                clear->setEnabled(missing || !paths.empty());
            }};
}

} // namespace

SettingEditor makeEditor(const Setting& setting, const EditorSink& sink)
{
    switch (setting.kind) {
    case SettingKind::Toggle:
        return makeToggleEditor(setting, sink);
    case SettingKind::Integer:
    case SettingKind::Number:
        return makeNumberEditor(setting, sink);
    case SettingKind::Pair:
    case SettingKind::Triple:
        return makeVectorEditor(setting, sink);
    case SettingKind::Text:
        return makeTextEditor(setting, sink);
    case SettingKind::Choice:
        return makeChoiceEditor(setting, sink);
    case SettingKind::Color:
        return makeColorEditor(setting, sink);
    case SettingKind::Image:
    case SettingKind::Model:
        return setting.choices.empty() ? makeFileEditor(setting, sink)
                                       : withBuiltInImages(makeFileEditor(setting, sink), setting, sink);
    case SettingKind::Counts:
        return makeCountsEditor(setting, sink);
    case SettingKind::Images:
        return makeImageListEditor(setting, sink);
    case SettingKind::Patterns:
        if (!setting.itemRanges.empty())
            return makeItemEditor(setting, sink);
        if (setting.weightRows)
            return makeWeightListEditor(setting, sink);
        if (setting.choiceRows)
            return makeChoiceListEditor(setting, sink);
        return setting.rows ? makeTickListEditor(setting, sink) : makePatternEditor(setting, sink);
    }
    return {};
}

} // namespace tessera::ui
