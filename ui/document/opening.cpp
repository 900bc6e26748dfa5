#include "document/opening.h"

#include "base/os.h"
#include "base/text.h"
#include "scene/image_file.h"
#include "scene/model_file.h"
#include "scene/scene_type.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

std::string nameOf(const std::string& path)
{
    return std::filesystem::path(path).filename().string();
}

struct SortedFiles {
    std::vector<std::string> models;
    std::vector<std::string> images;
    /// To the first model. No list is empty.
    std::map<ListOf, std::vector<std::string>> added;
};

SortedFiles sortFiles(const OpenRequest& request, const ModelRef& shown)
{
    const bool canJoin = shown && shown->takes(ListOf::Animations);
    const bool mayBeAnimations = request.paths.size() > 1 || (canJoin && request.paths[0] != shown->path);
    SortedFiles files;
    for (const std::string& path : request.paths) {
        const FileFormat* format = findFormat(path);
        if (format && format->isFlexFile)
            files.added[ListOf::Flexes].push_back(path);
        else if (request.asAnimations || (mayBeAnimations && isAnimationFile(path)))
            files.added[ListOf::Animations].push_back(path);
        else
            (format ? files.models : files.images).push_back(path);
    }
    if (!files.models.empty() || files.added.empty())
        return files;
    if (canJoin) {
        files.models = {shown->path};
        return files;
    }
    // With nothing to join, the first stands for the model, and its reader says if it cannot.
    auto& [list, paths] = *files.added.begin();
    files.models = {paths[0]};
    paths.erase(paths.begin());
    if (paths.empty())
        files.added.erase(ListOf(list));
    return files;
}

std::vector<std::filesystem::path> listFor(ListOf list, const OpenRequest& request, const SortedFiles& files,
                                           const ModelRef& shown)
{
    // A model that is opened by its own name starts afresh, but for its folders.
    const bool isAgain =
        !request.lists.empty() || request.change || std::ranges::count(request.paths, files.models[0]) == 0;
    std::vector<std::filesystem::path> paths;
    if (request.lists.contains(list))
        paths = request.lists.at(list);
    else if (shown && shown->path == files.models[0] && (isAgain || list == ListOf::Folders))
        paths = shown->options.*memberFor(list);
    for (const std::string& path : files.added.contains(list) ? files.added.at(list) : std::vector<std::string>()) {
        std::erase(paths, path);
        paths.emplace_back(path);
    }
    return paths;
}

} // namespace

std::size_t sceneOfModel(const OpenRequest& request, std::size_t scene, const Settings& ofScene)
{
    return request.staysInScene && ofScene.table().model() ? scene : sceneForModels();
}

Opened openFiles(const OpenRequest& request, std::size_t scene, const Settings& ofScene, const Settings& ofModels,
                 std::uint64_t maxTriangles, const JobControl& job)
{
    if (const Setting* further = ofScene.table().find(request.setting);
        further && further->kind == SettingKind::Model && further != ofScene.table().model()) {
        ReadOptions options = ofScene.readOptions();
        options.maxTriangles = maxTriangles;
        options.texturePaths = request.trusted;
        Opened opened{.scene = scene, .summary = nameOf(request.paths[0])};
        opened.values.emplace_back(further->name, readLoadedModel(request.paths[0], options,
                                                                  LoadedModel::Use::Converting, job, opened.warnings));
        return opened;
    }
    const ModelRef shown = ofModels.model;
    const SortedFiles files = sortFiles(request, shown);
    const auto& [models, images, added] = files;

    Opened opened{models.empty() ? scene : sceneOfModel(request, scene, ofScene)};
    const std::unique_ptr<Settings> wanted = (models.empty() ? ofScene : ofModels).clone();
    const SettingTable& table = wanted->table();
    if (request.change) {
        wanted->set(request.change->first, request.change->second);
        opened.values.push_back(*request.change);
    }
    ReadOptions options = wanted->readOptions();
    for (const ListOf list : everyList)
        options.*memberFor(list) =
            models.empty() ? std::vector<std::filesystem::path>() : listFor(list, request, files, shown);
    std::ranges::copy(request.trusted, std::back_inserter(options.texturePaths));
    if (!models.empty()) {
        options.maxTriangles = maxTriangles;
        const ModelRef model = loadModel(models[0], options, job, opened.warnings);
        opened.values.emplace_back((added.empty() ? table.model() : table.list(added.begin()->first))->name, model);
        opened.summary =
            fmt::format("{}, {} triangles", nameOf(models[0]), groupDigits(double(model->summary.triangles)));
    }
    if (!images.empty()) {
        const Setting& setting = *table.find(request.setting);
        const ImageRef image = loadImage(images[0], setting.imageUse, opened.warnings, options, job);
        Value value = image;
        if (setting.kind == SettingKind::Images) {
            value = setting.get(*wanted) == Value() ? Images() : setting.get(*wanted);
            std::get<Images>(value).push_back(image);
        }
        opened.values.emplace_back(setting.name, value);
        if (models.empty())
            opened.summary = fmt::format("{}, {}×{}", nameOf(images[0]), image->size.x, image->size.y);
    }
    if (models.size() > 1)
        opened.warnings.emplace_back(DiagnosticCode::NoEffect,
                                     fmt::format("The scene has one model, so only {} is opened.", nameOf(models[0])));
    if (images.size() > 1)
        opened.warnings.emplace_back(DiagnosticCode::NoEffect,
                                     fmt::format("A scene has one texture, so only {} is opened.", nameOf(images[0])));
    return opened;
}

} // namespace tessera::ui
