#include "widgets/picture_dialog.h"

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

} // namespace tessera::ui
