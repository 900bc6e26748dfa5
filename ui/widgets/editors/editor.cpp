#include "widgets/editors/editor.h"

#include "document/qt_types.h"
#include "widgets/icons.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QMainWindow>
#include <QToolButton>

namespace tessera::ui {

QString helpFor(const Setting& setting)
{
    return toQt(setting.help + ".");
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
    clear->setIconSize({12, 12});
    clear->setAutoRaise(true);
    describeControl(clear, setting, "-clear");
    clear->setToolTip(plainToolTip(help));
    return clear;
}

QLineEdit* makeLine(const std::function<void(const QString&)>& entered)
{
    auto* line = new QLineEdit;
    QObject::connect(line, &QLineEdit::editingFinished, line, [line, entered] {
        if (!line->isModified())
            return;
        line->setModified(false);
        entered(line->text());
    });
    QObject::connect(line, &QLineEdit::returnPressed, line, [line] {
        if (const auto* window = qobject_cast<QMainWindow*>(line->window()))
            window->centralWidget()->setFocus();
    });
    return line;
}

void showUnlessTyping(QLineEdit* line, const QString& text)
{
    if (!line->isModified() && line->text() != text)
        line->setText(text);
}

QWidget* inRow(const std::vector<QWidget*>& controls)
{
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(3);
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
