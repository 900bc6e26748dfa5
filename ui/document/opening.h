#pragma once

#include "scene/scene_type.h"

#include <filesystem>
#include <map>

namespace tessera::ui {

/// Files that the user chose or dropped.
struct OpenRequest {
    std::vector<std::string> paths;
    /// Where an image goes, or a model that is not the scene's own.
    std::string setting = "texture";
    /// They are for the model on show, even if they have triangles of their own.
    bool asAnimations = false;
    /// What a model is to be read with. For a list that is not here, the model on show keeps its own.
    std::map<ListOf, std::vector<std::filesystem::path>> lists;
    /// Further folders that the user has agreed to.
    std::vector<std::filesystem::path> trusted;
    /// A setting that affects reading, and the value that it is to get along with the file.
    std::optional<std::pair<std::string, Value>> change;
    /// A model is for the scene on show, if that takes one.
    bool staysInScene = true;
    /// Changes the settings before they take the files, and returns what to tell the user, if anything.
    using Preparation = std::string (*)(Settings&);
    Preparation prepare = nullptr;
};

/// What those files come to: values for one scene's settings, in the order to set them.
struct Opened {
    std::size_t scene = 0;
    std::vector<std::pair<std::string, Value>> values;
    std::string summary;
    Diagnostics warnings;
};

/// Where a model goes while `scene`, which has `ofScene`, is shown.
std::size_t sceneOfModel(const OpenRequest& request, std::size_t scene, const Settings& ofScene);

/// A model goes to sceneOfModel(), with any animations and flexes. Those alone join the model of `ofModels`, which
/// are that scene's settings, and an image alone goes to `scene`, which has `ofScene`. Throws what the readers throw.
Opened openFiles(const OpenRequest& request, std::size_t scene, const Settings& ofScene, const Settings& ofModels,
                 std::uint64_t maxTriangles, const JobControl& job);

} // namespace tessera::ui
