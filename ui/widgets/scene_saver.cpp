#include "widgets/scene_saver.h"

#include "document/qt_types.h"
#include "scene/failure.h"
#include "scene/scene_type.h"

#include <QMessageBox>

namespace tessera::ui {

void SceneSaver::save()
{
    const std::size_t scene = m_document.sceneIndex();
    if (m_document.pathOf(scene).empty())
        saveAs();
    else
        write(scene, toQt(m_document.pathOf(scene)));
}

void SceneSaver::saveAs()
{
    const std::size_t scene = m_document.sceneIndex();
    const std::string& path = m_document.pathOf(scene);
    m_dialogs.askToSave(
        "scenes", QObject::tr("Save the scene"), toQt(path.empty() ? sceneTypes()[scene].name + ".tessera" : path),
        {QObject::tr("Tessera scene (*.tessera)")}, [this, scene](const QString& chosen) {
            if (isSceneFile(chosen.toStdString()))
                write(scene, chosen);
            else
                m_messages.showError(
                    QObject::tr("%1 was not saved: a scene's name must end in .tessera.").arg(fileName(chosen)));
        });
}

bool SceneSaver::write(std::size_t scene, const QString& path)
{
    try {
        m_document.save(scene, m_runner.clockOf(scene), path.toStdString());
    } catch (const std::exception& failure) {
        m_messages.showError(toQt(describeFailure(failure)));
        return false;
    }
    m_preferences.addRecentFile(path);
    m_viewport.announce("Saved " + fileName(path).toStdString());
    return true;
}

bool SceneSaver::mayDiscard(std::size_t scene)
{
    if (!m_document.isModified(scene))
        return true;
    const QString path = toQt(m_document.pathOf(scene));
    QMessageBox box(QMessageBox::Question, "Tessera", QObject::tr("Save the changes to %1?").arg(fileName(path)),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_viewport);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && write(scene, path));
}

} // namespace tessera::ui
