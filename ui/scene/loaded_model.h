#pragma once

#include "frame/items.h"
#include "scene/setting.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>

namespace tessera::ui {

/// The member of ReadOptions that holds such a list.
std::vector<std::filesystem::path> ReadOptions::*memberFor(ListOf list);

/// Those whose files can be in the list.
std::vector<const FileFormat*> formatsFor(ListOf list);

/// A target without a name goes by its number.
std::string morphNameOf(const Mesh& mesh, std::size_t target);

/// A model as it was opened, with what the scene asks about it again and again.
struct LoadedModel {
    enum class Use { Viewing, Converting };

    /// Works out everything below `maps`.
    explicit LoadedModel(Model opened, Use use = Use::Viewing);

    /// Whether its format lets such files be added to it.
    [[nodiscard]] bool takes(ListOf list) const;

    Model model;
    /// Empty for the built-in sample.
    std::string path;
    /// What it was read with.
    ReadOptions options;
    /// Every file that was read for it.
    std::vector<std::string> inputs;
    std::vector<std::string> missingTextures;
    /// Those, or any other file that it names, were not found.
    bool lacksFiles = false;
    /// For each of the model's materials. Commands that draw nothing leave this empty.
    std::vector<MapImages> maps;

    ModelSummary summary;
    /// Its own levels of detail.
    int levels = 1;
    /// It is for the controls, and stays 0 for converting.
    double longestEdge = 0;
    double longestSide = 0;
    /// Of its box, at rest.
    glm::dvec3 size{0};
    std::vector<Part> parts;
    /// Each is different, and none is empty.
    std::vector<std::string> clipNames;
    /// Of `summary.joints`.
    std::vector<std::string> jointNames;
    std::vector<BodyGroup> bodyGroups;
    /// Of the morph targets of all shapes, each once.
    std::vector<std::string> morphNames;
};

/// It has no `maps` yet. Throws as readModel() does.
std::shared_ptr<LoadedModel> readLoadedModel(const std::string& path, const ReadOptions& options, LoadedModel::Use use,
                                             const JobControl& job, Diagnostics& warnings);

} // namespace tessera::ui
