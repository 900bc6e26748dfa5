#include "widgets/editors/choice_editor.h"

#include "document/qt_types.h"
#include "scene/image_file.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QGridLayout>
#include <QToolButton>

namespace tessera::ui {
namespace {

QString titleOfChoice(const QString& name)
{
    static const QHash<QString, QString> properNames{{"srgb", "sRGB"},
                                                     {"catmull-clark", "Catmull-Clark"},
                                                     {"side-by-side", "Side by side"},
                                                     {"by-distance", "By distance"},
                                                     {"tectonic", "Tectonic: plates and rivers"},
                                                     {"terran", "Terran: eroded, no rivers"},
                                                     {"earthlike", "Earthlike: smooth and quick"},
                                                     {"desert", "Desert: mesas and dunes"},
                                                     {"moon", "Moon: craters"},
                                                     {"toy", "Toy: 2 km across"}};
    return properNames.value(name, name.size() <= 2 ? name.toUpper() : name.left(1).toUpper() + name.mid(1));
}

/// Lit from the upper left, so that it looks as the relief does.
QIcon thumbnailOf(const HeightMap& map)
{
    constexpr int side = 64;
    QImage picture(side, side, QImage::Format_ARGB32);
    picture.fill(Qt::transparent);
    const auto heightAt = [&](int x, int y) { return map.at(glm::ivec2(x, y) * map.size / (3 * side)); };
    for (int y = 0; map.pixels && y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const float slope = heightAt(x + 1, y + 1) - heightAt(x, y);
            const int grey = int(255 * std::clamp(0.35F + 0.4F * heightAt(x, y) + slope, 0.0F, 1.0F));
            picture.setPixel(x, y, qRgb(grey, grey, grey));
        }
    }
    return QPixmap::fromImage(picture);
}

/// Makes its thumbnails when it is first opened, so that the window does not wait for them.
class ChoiceBox final : public QComboBox {
public:
    explicit ChoiceBox(const Setting& setting) : m_setting(setting) {}

    void addThumbnail(int index)
    {
        if (m_setting.thumbnail && itemIcon(index).isNull())
            setItemIcon(index, thumbnailOf(m_setting.thumbnail(std::size_t(index))));
    }

    void showPopup() override
    {
        for (int index = 0; index < count(); ++index)
            addThumbnail(index);
        if (m_setting.thumbnail)
            setIconSize({36, 36});
        QComboBox::showPopup();
    }

    void hidePopup() override
    {
        QComboBox::hidePopup();
        setIconSize({16, 16});
    }

private:
    const Setting& m_setting;
};

SettingEditor makeButtons(const Setting& setting, const EditorSink& sink)
{
    constexpr int columns = 3;
    auto* panel = new QWidget;
    describeControl(panel, setting);
    auto* grid = new QGridLayout(panel);
    grid->setContentsMargins({});
    grid->setSpacing(3);
    auto* buttons = new QButtonGroup(panel);
    for (int index = 0; index < int(setting.choices.size()); ++index) {
        auto* button = new QToolButton;
        describeControl(button, setting, "-" + toQt(setting.choices[index]));
        button->setText(titleOfChoice(toQt(setting.choices[index])));
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        buttons->addButton(button, index);
        grid->addWidget(button, index / columns, index % columns);
    }
    QObject::connect(buttons, &QButtonGroup::idClicked, panel,
                     [&setting, sink](int index) { sink.set(setting, setting.choices[index], 0); });
    return {panel, [&setting, buttons](const Value& value) {
                const auto chosen = std::ranges::find(setting.choices, std::get<std::string>(value));
                buttons->button(int(chosen - setting.choices.begin()))->setChecked(true);
            }};
}

} // namespace

SettingEditor makeChoiceEditor(const Setting& setting, const EditorSink& sink)
{
    if (setting.hasButtons)
        return makeButtons(setting, sink);
    auto* box = new ChoiceBox(setting);
    describeControl(box, setting);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const std::string& choice : setting.choices)
        box->addItem(titleOfChoice(toQt(choice)), toQt(choice));
    box->setMaxVisibleItems(box->count());
    QObject::connect(box, &QComboBox::activated, box,
                     [&setting, sink](int index) { sink.set(setting, setting.choices[index], 0); });
    return {box, [box](const Value& value) {
                box->setCurrentIndex(box->findData(toQt(std::get<std::string>(value))));
                if (box->currentIndex() > 0)
                    box->addThumbnail(box->currentIndex());
            }};
}

SettingEditor withBuiltInImages(const SettingEditor& file, const Setting& setting, const EditorSink& sink)
{
    auto* box = new QComboBox;
    describeControl(box, setting, "-name");
    box->setPlaceholderText(QObject::tr("Built-in…"));
    for (const std::string& choice : setting.choices)
        box->addItem(titleOfChoice(toQt(choice)), toQt(choice));
    QObject::connect(box, &QComboBox::activated, box, [&setting, sink](int index) {
        Diagnostics none;
        sink.set(setting, loadImage(setting.choices[index], setting.imageUse, none), 0);
    });
    return {inColumn(box, file.widget), [&setting, box, show = file.show](const Value& value) {
                const std::vector<std::string> paths = pathsIn(setting, value);
                box->setCurrentIndex(paths.empty() ? -1 : box->findData(toQt(paths[0])));
                show(value);
            }};
}

} // namespace tessera::ui
