#include "widgets/files/scene_saver.h"

#include "document/qt_types.h"
#include "scene/scene_type.h"

#include <QFileDialog>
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
    askForName(m_document.sceneIndex());
}

QFileDialog* SceneSaver::askForName(std::size_t scene)
{
    const std::string& path = m_document.pathOf(scene);
    return m_dialogs.askToSave(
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
        m_messages.showError(toQt(describeInWindow(failure)));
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
    const QString question =
        path.isEmpty() ? QObject::tr("The %1 scene has never been saved. Save it?").arg(toQt(sceneTypes()[scene].title))
                       : QObject::tr("Save the changes to %1?").arg(fileName(path));
    QMessageBox box(QMessageBox::Question, "Tessera", question,
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_viewport);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    if (answer != QMessageBox::Save)
        return answer == QMessageBox::Discard;
    if (!path.isEmpty())
        return write(scene, path);
    askForName(scene)->exec();
    return !m_document.pathOf(scene).empty();
}

} // namespace tessera::ui
