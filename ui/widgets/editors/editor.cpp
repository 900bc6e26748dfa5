#include "widgets/editors/editor.h"

#include "document/qt_types.h"
#include "widgets/icons.h"

#include <QBoxLayout>
#include <QToolButton>

namespace tessera::ui {

QString helpFor(const Setting& setting)
{
    return toQt(setting.help + " (--" + setting.name + ")");
}

void describeControl(QWidget* control, const Setting& setting, const QString& nameSuffix)
{
    control->setObjectName(toQt(setting.name) + nameSuffix);
    control->setAccessibleName(toQt(setting.label) + QString(nameSuffix).replace('-', ' '));
    control->setToolTip(plainToolTip(helpFor(setting)));
}

QAbstractButton* makeClearButton(const Setting& setting, const QString& help)
{
    auto* clear = new QToolButton;
    clear->setIcon(icon("close"));
    clear->setIconSize({14, 14});
    describeControl(clear, setting, "-clear");
    clear->setToolTip(plainToolTip(help));
    return clear;
}

QWidget* inRow(const std::vector<QWidget*>& controls)
{
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(5);
    for (QWidget* control : controls)
        layout->addWidget(control);
    return row;
}

QWidget* inColumn(QWidget* upper, QWidget* lower)
{
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(upper);
    layout->addWidget(lower);
    return column;
}

} // namespace tessera::ui
