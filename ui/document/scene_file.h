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

/// A missing image or model adds a warning, and the rest opens. Throws FileError or LimitError.
SavedScene readScene(const std::string& path, std::uint64_t maxTriangles, const JobControl& job,
                     std::vector<std::string>& warnings);

/// Replaces the file in one step. Throws FileError.
void writeScene(const SavedScene& saved, const std::string& path);

} // namespace tessera::ui
