#pragma once

#include "command.h"
#include "scene/model_file.h"
#include "scene/scene.h"

namespace tessera::app {

/// A flag for each setting, or for each one in `only` if that is not empty.
void addSettingOptions(Usage& usage, const ui::Settings& defaults, const std::vector<std::string>& only = {});

/// Applies the flags that affect reading. A model that the flags do not replace keeps its folders, and its animations
/// unless others are given.
ReadOptions readOptionsFrom(const Arguments& arguments, ui::Settings& settings);

using ModelLoader =
    std::function<ui::ModelRef(const std::string& path, const ReadOptions&, const JobControl&, Diagnostics& warnings)>;

/// Applies the flags in the table's order, loading the files that they name, and checks the result. `onceRead` may
/// change the settings between the model and the other flags.
void applyArguments(const Arguments& arguments, ui::Settings& settings, Report& report, const JobControl& job = {},
                    const ModelLoader& loadModel = ui::loadModel, const std::function<void()>& onceRead = {});

/// The Caller's model of that name, or else the one in that file.
ui::ModelRef modelToConvert(const Arguments& arguments, const std::string& name, const ReadOptions& options,
                            const JobControl& job, Diagnostics& warnings);

} // namespace tessera::app
