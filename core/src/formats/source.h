#pragma once

#include <tessera/model.h>

#include <filesystem>

namespace tessera {

/// What a reader keeps of a file so that the writer of the same format loses nothing.
class ModelSource {
public:
    virtual ~ModelSource() = default;

    /// What the file holds beyond a Model, which any other format therefore loses.
    std::vector<std::string> beyondModel;
    /// The file itself, and then those that were read with it.
    std::vector<std::filesystem::path> files;
};

template <class Source>
const Source* sourceAs(const Model& model)
{
    return dynamic_cast<const Source*>(model.source.get());
}

} // namespace tessera
