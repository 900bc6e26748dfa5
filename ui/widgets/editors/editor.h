#pragma once

#include "frame/annotations.h"
#include "scene/setting.h"

#include <QWidget>

class QAbstractButton;
class QLineEdit;

namespace tessera::ui {

/// Where editors send what the user does.
struct EditorSink {
    /// Values of one drag share a `gesture` above 0.
    std::function<void(const Setting&, const Value&, int gesture)> set;
    std::function<void(const Setting&)> chooseFile;
    std::function<void(const Setting&)> clearFile;
    std::function<void(const Setting&, const QStringList& paths)> dropFiles;
};

/// The controls for one setting.
struct SettingEditor {
    QWidget* widget = nullptr;
    /// Shows a value without sending it. For a file, text is the path of one that is missing.
    std::function<void(const Value&)> show;
    /// Takes the choices that depend on other settings; null if there are none.
    std::function<void(const Settings&)> offer;
    /// Takes the figures of each frame; null if it shows none.
    std::function<void(const Statistics&)> record;
    /// Selects the row of a part, or none; null if it lists no parts.
    std::function<void(std::optional<std::size_t>)> select;
};

QString helpFor(const Setting& setting);

/// Gives a control its name, tooltip and accessible name.
void describeControl(QWidget* control, const Setting& setting, const QString& nameSuffix = {});

QAbstractButton* makeClearButton(const Setting& setting, const QString& help);

/// Letters belong to it while it has the focus, so Enter hands that back to the scene.
QLineEdit* makeLine(const std::function<void(const QString&)>& entered);
void showUnlessTyping(QLineEdit* line, const QString& text);

/// Puts controls side by side.
QWidget* inRow(const std::vector<QWidget*>& controls);

QWidget* inColumn(QWidget* upper, QWidget* lower);

} // namespace tessera::ui
