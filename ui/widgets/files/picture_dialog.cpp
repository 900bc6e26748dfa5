#include "widgets/files/picture_dialog.h"

#include "frame/frame.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

namespace tessera::ui {

QDialog* makePictureDialog(QWidget* parent, const glm::ivec2& size,
                           const std::function<void(const glm::ivec2& size, bool transparent)>& chosen)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(QObject::tr("Save a picture"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    const auto addSide = [&](const char* name, const QString& label, int pixels) {
        auto* box = new QSpinBox;
        box->setObjectName(name);
        box->setAccessibleName(label);
        box->setToolTip(QObject::tr("In pixels, up to 16,384"));
        box->setRange(1, longestPictureSide);
        box->setSuffix(" px");
        box->setValue(pixels);
        form->addRow(label, box);
        return box;
    };
    const QSpinBox* width = addSide("width", QObject::tr("Width"), size.x);
    const QSpinBox* height = addSide("height", QObject::tr("Height"), size.y);
    auto* transparent = new QCheckBox(QObject::tr("Transparent background"));
    transparent->setObjectName("transparent");
    transparent->setAccessibleName(transparent->text());
    transparent->setToolTip(QObject::tr("Leave out the background and the stars (--transparent)"));
    form->addRow(transparent);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        chosen({width->value(), height->value()}, transparent->isChecked());
    });
    return dialog;
}

QDialog* makeClipDialog(QWidget* parent, double seconds,
                        const std::function<void(const glm::ivec2& size, bool transparent, const ClipOptions&)>& chosen)
{
    const auto makeBox = [](const char* name, const QString& unit, const Range& range, double value) {
        auto* box = new QDoubleSpinBox;
        box->setObjectName(name);
        box->setSuffix(unit);
        box->setRange(range.min, range.max);
        box->setValue(value);
        return box;
    };
    QDoubleSpinBox* duration = makeBox("duration", " s", {0.01, 1e5}, seconds);
    QDoubleSpinBox* rate = makeBox("frame-rate", " fps", {0.1, 1000}, ClipOptions().frameRate);
    auto* turntable = new QCheckBox(QObject::tr("Turntable: once round the subject"));
    turntable->setObjectName("turntable");
    QDialog* dialog = makePictureDialog(parent, {1280, 720}, [=](const glm::ivec2& size, bool transparent) {
        chosen(size, transparent, {duration->value(), rate->value(), turntable->isChecked()});
    });
    dialog->setWindowTitle(QObject::tr("Record a clip"));
    auto* form = static_cast<QFormLayout*>(dialog->layout());
    form->insertRow(2, QObject::tr("Duration"), duration);
    form->insertRow(3, QObject::tr("Frame rate"), rate);
    form->insertRow(4, turntable);
    QWidget::setTabOrder(form->itemAt(1, QFormLayout::FieldRole)->widget(), duration);
    QWidget::setTabOrder(duration, rate);
    QWidget::setTabOrder(rate, turntable);
    return dialog;
}

} // namespace tessera::ui
