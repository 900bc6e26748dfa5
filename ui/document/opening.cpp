#include "document/opening.h"

#include "base/text.h"
#include "document/image_file.h"
#include "document/model_file.h"
#include "scene/scene_type.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

std::string nameOf(const std::string& path)
{
    return std::filesystem::path(path).filename().string();
}

} // namespace

ImageRef loadImageFor(const Setting& setting, const std::string& path, std::vector<std::string>& warnings)
{
    return setting.imageUse == ImageUse::Relief          ? loadRelief(path, warnings)
           : setting.imageUse == ImageUse::PlanetHeights ? loadHeights(path, warnings)
                                                         : loadImage(path, warnings);
}

Opened openFiles(const OpenRequest& request, std::size_t scene, const Settings& ofModels, std::uint64_t maxTriangles,
                 const JobControl& job)
{
    const auto shown = std::get<ModelRef>(ofModels.table().model()->get(ofModels));
    const bool canJoin = shown && shown->takesAnimations();
    std::vector<std::string> models;
    std::vector<std::string> animations;
    std::vector<std::string> images;
    for (const std::string& path : request.paths) {
        if (request.asAnimations || ((canJoin || request.paths.size() > 1) && isAnimationFile(path)))
            animations.push_back(path);
        else
            (findFormat(path) ? models : images).push_back(path);
    }
    if (models.empty() && !animations.empty() && canJoin) {
        models = {shown->path};
        std::vector<std::string> earlier = shown->animationPaths;
        std::erase_if(earlier, [&](const std::string& path) { return std::ranges::count(animations, path) > 0; });
        animations.insert(animations.begin(), earlier.begin(), earlier.end());
    } else if (models.empty() && !animations.empty()) {
        models = {animations[0]};
        animations.erase(animations.begin());
    }

    Opened opened{models.empty() ? scene : sceneForModels()};
    const std::unique_ptr<Settings> settings = sceneTypes()[opened.scene].makeSettings();
    const SettingTable& table = settings->table();
    if (!models.empty()) {
        const std::unique_ptr<Settings> wanted = ofModels.clone();
        if (request.change) {
            wanted->set(request.change->first, request.change->second);
            opened.values.push_back(*request.change);
        }
        const std::vector<std::string> folders = request.texturePaths.value_or(
            shown && shown->path == models[0] ? shown->texturePaths : std::vector<std::string>());
        ReadOptions options = wanted->readOptions();
        options.animations.assign(animations.begin(), animations.end());
        options.texturePaths.assign(folders.begin(), folders.end());
        options.maxTriangles = maxTriangles;
        const ModelRef model = loadModel(models[0], options, Textures::Decode, job, opened.warnings);
        opened.values.emplace_back((animations.empty() ? table.model() : table.animations())->name, model);
        opened.summary =
            fmt::format("{}, {} triangles", nameOf(models[0]), groupDigits(double(model->summary.triangles)));
    }
    if (!images.empty()) {
        const Setting& setting = *table.find(request.imageSetting);
        const ImageRef image = loadImageFor(setting, images[0], opened.warnings);
        opened.values.emplace_back(setting.name, image);
        if (models.empty())
            opened.summary = fmt::format("{}, {}×{}", nameOf(images[0]), image->size.x, image->size.y);
    }
    if (models.size() > 1)
        opened.warnings.push_back(fmt::format("The scene has one model, so only {} is opened.", nameOf(models[0])));
    if (images.size() > 1)
        opened.warnings.push_back(fmt::format("A scene has one texture, so only {} is opened.", nameOf(images[0])));
    return opened;
}

} // namespace tessera::ui
