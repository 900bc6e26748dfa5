#pragma once

#include "scene/scene.h"

#include <map>

namespace tessera::ui {

/// The files that settings name but that could not be opened, by setting. They are saved again, and so not forgotten.
using MissingFiles = std::map<std::string, std::vector<std::string>>;

/// What a .tessera file holds.
struct SavedScene {
    std::size_t scene = 0;
    std::shared_ptr<const Settings> settings;
    double clock = 0;
    MissingFiles missing;
};

bool isSceneFile(const std::string& path);

/// Which of sceneTypes() the file is for. Throws FileError.
std::size_t sceneOfFile(const std::string& path);

/// A missing image or model adds a warning, and the rest opens. The scene grants only folders within its own.
/// Of `given`, the texture paths are granted too, and the triangle limit, `confine` and the height unit apply.
/// Throws OutsideFolderError if it needs another folder, FileError or LimitError.
SavedScene readScene(const std::string& path, const ReadOptions& given, const JobControl& job, Diagnostics& warnings);

/// The two halves of taking a saved scene's settings for another model. Only those that change what is written are
/// taken, and no model or list of files is.
enum class RecipeStep { BeforeReading, AfterReading };

/// Throws FileError, also if the scene is of another kind than the settings.
void applyRecipe(const std::string& path, RecipeStep step, Settings& settings, const JobControl& job,
                 Diagnostics& warnings);

/// Replaces the file in one step. Throws FileError.
void writeScene(const SavedScene& saved, const std::string& path);

} // namespace tessera::ui
