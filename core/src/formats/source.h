#pragma once

#include "formats/authored_data.h"

#include <tessera/formats.h>

#include <filesystem>

namespace tessera {

inline namespace formats {
struct FormatRow;

/// Throws OptionError unless it is in range.
void requireFrameRate(double fps);
} // namespace formats

/// What a reader keeps of a file so that the writer of the same format loses nothing.
class ModelSource {
public:
    virtual ~ModelSource() = default;

    /// Gives each item of a model that has just been read its SourceId, and fills `original`.
    virtual void remember(Model& model);

    /// Makes the model's clips play at another rate, if the file has frames and no times.
    virtual void setFrameRate(Model& /*model*/, double /*fps*/) const {}

    const FormatRow* format = nullptr;
    /// The model as it was read, by which a writer tells what has been changed. Its meshes have no vertices,
    /// but do have their morph targets and influencesPerVertex.
    Model original;
    /// Whether some of what it holds beyond a Model may be lengths, which only scaling a node above them can reach.
    bool mayHoldLengths = false;
    /// Which axis was taken to be up, in a format that fixes none.
    std::optional<UpAxis> upInFile;
    /// The first warning of reading that told of a loss, if any did.
    std::string firstLoss;
    AuthoredData authored;
    /// Its morph targets are whole poses of the mesh, each with its own normals.
    bool hasFlexes = false;
    /// For a script: those of `original`, and for each shape of that, the vertices of its lower levels of detail.
    std::vector<BodyGroup> bodyGroups;
    std::vector<double> lodVertices;
    /// The engine that the file was for, if it shows that.
    std::optional<Engine> engine;
    /// What the file holds beyond a Model, which any other format therefore loses.
    std::vector<std::string> beyondModel;
    /// For each material of `original`: what the file says of its look beyond a Material. It may be empty.
    std::vector<std::vector<std::string>> beyondMaterials;
    /// For Displacement::negativeVolumes. Null for none.
    std::shared_ptr<const Mesh> negativeVolumes;
    /// The file itself, and then those that were read with it.
    std::vector<std::filesystem::path> files;
};

template <class Source>
const Source* sourceAs(const Model& model)
{
    return dynamic_cast<const Source*>(model.source.get());
}

} // namespace tessera
