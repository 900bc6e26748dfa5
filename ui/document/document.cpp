#include "document/document.h"

#include "document/qt_types.h"
#include "scene/scene_type.h"

#include <QLoggingCategory>

namespace tessera::ui {
namespace {

Q_LOGGING_CATEGORY(settingsLog, "tessera.settings", QtInfoMsg)

/// The first setting that undo would restore, or null if they differ in the camera at most.
const Setting* firstDifference(const Settings& a, const Settings& b)
{
    for (const Setting& setting : a.table()) {
        if (!setting.camera && a.asGiven(setting) != b.asGiven(setting))
            return &setting;
    }
    return nullptr;
}

} // namespace

int newGesture()
{
    static int gestures = 0;
    return ++gestures;
}

class Document::Edit final : public QUndoCommand {
public:
    Edit(Document& document, Snapshot before, Snapshot after, int gesture)
        : QUndoCommand(toQt(firstDifference(*before, *after)->label)), m_document(document),
          m_before(std::move(before)), m_after(std::move(after)), m_gesture(gesture)
    {
    }

    void undo() override { m_document.adoptKeepingCamera(*m_before); }
    void redo() override { m_document.adoptKeepingCamera(*m_after); }
    [[nodiscard]] int id() const override { return m_gesture == 0 ? -1 : m_gesture; }

    bool mergeWith(const QUndoCommand* next) override
    {
        m_after = static_cast<const Edit*>(next)->m_after;
        setObsolete(!firstDifference(*m_before, *m_after));
        return true;
    }

    [[nodiscard]] const Settings& before() const { return *m_before; }

private:
    Document& m_document;
    Snapshot m_before;
    Snapshot m_after;
    int m_gesture;
};

Document::Document(std::uint64_t maxTriangles, bool softwareRenderer)
    : m_maxTriangles(maxTriangles), m_softwareRenderer(softwareRenderer)
{
    for (m_current = 0; m_current < sceneTypes().size(); ++m_current) {
        const Snapshot initial = defaults();
        m_scenes.push_back({initial, initial, new QUndoStack(&m_undoGroup)});
        m_scenes.back().history->setUndoLimit(500); // steps keep their images alive
    }
    m_current = 0;
    m_undoGroup.setActiveStack(m_scenes[0].history);
}

std::unique_ptr<Settings> Document::defaultsOf(std::size_t scene) const
{
    auto settings = sceneTypes()[scene].makeSettings();
    settings->prepareForWindow(m_softwareRenderer);
    return settings;
}

void Document::setSceneIndex(std::size_t index)
{
    if (index == m_current)
        return;
    m_current = index;
    m_undoGroup.setActiveStack(m_scenes.at(index).history);
    qCDebug(settingsLog).noquote() << toQt("scene=" + sceneTypes()[index].name);
    emit sceneChanged();
    emit settingsChanged();
}

void Document::reset(std::unique_ptr<Settings> settings)
{
    m_scenes[m_current].history->clear();
    adopt(std::move(settings));
}

void Document::edit(const std::function<void(Settings&)>& change, int gesture)
{
    const Snapshot before = m_scenes[m_current].settings;
    const std::shared_ptr<Settings> after = before->clone();
    change(*after);
    const bool undoable = firstDifference(*before, *after) != nullptr;
    if (undoable)
        after->check(m_maxTriangles);
    adopt(after);
    if (undoable)
        m_scenes[m_current].history->push(new Edit(*this, before, after, gesture));
}

void Document::editScene(std::size_t index, const std::function<void(Settings&)>& change)
{
    const auto trial = settingsOf(index).clone();
    change(*trial);
    trial->check(m_maxTriangles);
    setSceneIndex(index);
    edit(change);
}

void Document::reloadModel(const ModelRef& changed, Diagnostics& warnings)
{
    const ModelRef old = settings().model;
    const std::shared_ptr<Settings> after = settings().clone();
    after->reloadModel(changed, warnings);
    after->check(m_maxTriangles);
    std::erase_if(m_reloaded, [](const auto& entry) { return entry.first.expired(); });
    for (auto& [earlier, newest] : m_reloaded)
        newest = newest == old ? changed : newest;
    m_reloaded[old] = changed;
    adopt(after);
}

void Document::resetSettings()
{
    const Snapshot before = m_scenes[m_current].settings;
    const Snapshot after = defaults();
    if (firstDifference(*before, *after))
        m_scenes[m_current].history->push(new Edit(*this, before, after, 0));
}

void Document::open(const SavedScene& saved, const std::string& path)
{
    setSceneIndex(saved.scene);
    reset(saved.settings->clone());
    m_scenes[m_current].path = std::filesystem::absolute(path).string();
    m_scenes[m_current].saved = saved;
    m_scenes[m_current].touched = false;
    emit fileChanged();
}

void Document::save(std::size_t scene, double clock, const std::string& path)
{
    SceneState& state = m_scenes[scene];
    const SavedScene saved{scene, state.settings, clock, state.saved.missing};
    writeScene(saved, path);
    state.path = path;
    state.saved = saved;
    state.touched = false;
    emit fileChanged();
}

void Document::markModified()
{
    m_scenes[m_current].touched = !m_scenes[m_current].path.empty();
    emit fileChanged();
}

void Document::forgetMissing(const std::string& setting)
{
    MissingFiles& missing = m_scenes[m_current].saved.missing;
    std::size_t forgotten = missing.erase(setting);
    const SettingTable& table = settings().table();
    for (const ListOf kind : {ListOf::Animations, ListOf::Flexes}) {
        if (const Setting* list = table.list(kind); list && table.find(setting) == table.model())
            forgotten += missing.erase(list->name);
    }
    if (forgotten > 0)
        markModified();
}

bool Document::isModified(std::size_t scene) const
{
    const SceneState& state = m_scenes[scene];
    if (state.touched)
        return true;
    if (!state.saved.settings)
        return !state.settings->inputs().empty() ||
               (state.isWorkedOn && firstDifference(*state.settings, *defaultsOf(scene)));
    const auto differs = [&](const Setting& setting) {
        const Value now = setting.get(*state.settings);
        const Value saved = setting.get(*state.saved.settings);
        // A scene's file has only the paths, so reading one again changes nothing.
        return setting.isFile() ? pathsIn(setting, now) != pathsIn(setting, saved) : now != saved;
    };
    return std::ranges::any_of(state.settings->table(), differs);
}

std::vector<std::string> Document::inputs() const
{
    std::vector<std::string> paths;
    for (const SceneState& state : m_scenes) {
        paths.push_back(state.path);
        std::ranges::copy(state.settings->inputs(), std::back_inserter(paths));
    }
    return paths;
}

bool Document::restoreDrawn()
{
    const SceneState& scene = m_scenes[m_current];
    if (scene.settings == scene.drawn)
        return false;
    // Taking steps back, where that is possible, keeps the failure out of the way of Undo.
    int index = scene.history->index();
    while (index > 0 &&
           firstDifference(static_cast<const Edit*>(scene.history->command(index - 1))->before(), *scene.drawn))
        --index;
    if (index > 0 && firstDifference(*scene.settings, *scene.drawn))
        scene.history->setIndex(index - 1);
    adopt(scene.drawn);
    m_scenes[m_current].settings = scene.drawn;
    return true;
}

bool Document::cancelChange()
{
    SceneState& scene = m_scenes[m_current];
    if (firstDifference(*scene.settings, *scene.drawn)) {
        const std::shared_ptr<Settings> fromHere = scene.drawn->clone();
        fromHere->takeCamera(*scene.settings);
        scene.drawn = fromHere;
    }
    return restoreDrawn();
}

void Document::adopt(Snapshot settings)
{
    bool changed = false;
    for (const Setting& setting : settings->table()) {
        const Value value = setting.get(*settings);
        if (settings->asGiven(setting) == this->settings().asGiven(setting))
            continue;
        changed = true;
        qCDebug(settingsLog).noquote() << toQt(setting.name + "=" + formatValue(value));
    }
    if (changed) {
        m_scenes[m_current].settings = std::move(settings);
        emit settingsChanged();
    }
}

void Document::adoptKeepingCamera(const Settings& settings)
{
    std::unique_ptr<Settings> merged = settings.clone();
    if (const auto newest = m_reloaded.find(settings.model); newest != m_reloaded.end()) {
        Diagnostics unheard;
        merged->reloadModel(newest->second, unheard);
    }
    merged->takeCamera(this->settings());
    adopt(std::move(merged));
}

} // namespace tessera::ui
