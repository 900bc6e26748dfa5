#include "widgets/key_sheet.h"

#include "document/qt_types.h"
#include "scene/scene_type.h"

#include <QAction>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QShortcut>

#include <map>

namespace tessera::ui {
namespace {

QString row(const QString& keys, const QString& meaning)
{
    return QString("<tr><td align=right style='white-space:nowrap'><b>%1</b>&nbsp;&nbsp;</td><td>%2</td></tr>")
        .arg(keys.toHtmlEscaped(), meaning.toHtmlEscaped());
}

/// One for each thing that a gesture does, with the scenes in which it does that.
QString rowsOfScenes(const QString& gesture, std::string SceneType::*help)
{
    std::map<std::string, QStringList> scenesByMeaning;
    for (const SceneType& type : sceneTypes()) {
        if (!(type.*help).empty())
            scenesByMeaning[type.*help] << toQt(type.title);
    }
    QString rows;
    for (const auto& [meaning, scenes] : scenesByMeaning)
        rows += row(gesture, QString("%1 (%2)").arg(toQt(meaning), scenes.join(", ")));
    return rows;
}

QString section(const QString& title, const QString& rows)
{
    return QString("<h3>%1</h3><table cellspacing=3>%2</table>").arg(title, rows);
}

} // namespace

QDialog* makeKeySheet(QWidget* window)
{
    QString sceneKeys;
    QString windowKeys;
    for (const QAction* action : window->actions()) {
        if (action->shortcut().isEmpty())
            continue;
        QStringList keys;
        for (const QKeySequence& key : action->shortcuts())
            keys << key.toString(QKeySequence::NativeText);
        (action->data().isValid() ? sceneKeys : windowKeys) += row(keys.join(", "), action->statusTip());
    }
    sceneKeys += rowsOfScenes(QObject::tr("Arrows, PgUp, PgDown"), &SceneType::travelHelp);
    const QString mouse =
        row(QObject::tr("Drag"), QObject::tr("Orbit")) + row(QObject::tr("Middle or Shift+drag"), QObject::tr("Pan")) +
        rowsOfScenes(QObject::tr("Right drag"), &SceneType::tiltHelp) + row(QObject::tr("Wheel"), QObject::tr("Zoom")) +
        rowsOfScenes(QObject::tr("Click"), &SceneType::clickHelp) +
        row(QObject::tr("Right click"), QObject::tr("Hide or isolate a part, and more")) +
        rowsOfScenes(QObject::tr("Double-click"), &SceneType::focusHelp) +
        rowsOfScenes(QObject::tr("Ctrl+click"), &SceneType::pickHelp);

    auto* sheet = new QDialog(window);
    sheet->setObjectName("key-sheet");
    sheet->setWindowTitle(QObject::tr("Keys"));
    sheet->setAttribute(Qt::WA_DeleteOnClose);
    auto* layout = new QGridLayout(sheet);
    layout->setContentsMargins(20, 16, 20, 12);
    layout->setHorizontalSpacing(32);
    layout->addWidget(new QLabel(section(QObject::tr("Scene"), sceneKeys) + section(QObject::tr("Mouse"), mouse)), 0, 0,
                      Qt::AlignTop);
    layout->addWidget(new QLabel(section(QObject::tr("Window"), windowKeys)), 0, 1, Qt::AlignTop);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    layout->addWidget(buttons, 1, 0, 1, 2);
    QObject::connect(buttons, &QDialogButtonBox::rejected, sheet, &QDialog::close);
    for (const Qt::Key key : {Qt::Key_H, Qt::Key_F1})
        new QShortcut(key, sheet, sheet, &QDialog::close);
    return sheet;
}

} // namespace tessera::ui
