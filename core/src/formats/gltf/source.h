#pragma once

#include "formats/gltf/draft.h"
#include "formats/source.h"
#include <map>

namespace tessera::gltf {

struct ImageFile {
    /// From the model's folder.
    std::filesystem::path relative;
    /// Where a copy goes, below the output's folder.
    std::filesystem::path place;
};

class GltfSource final : public ModelSource {
public:
    /// The file, with the accessors and views of its triangles discarded, and their primitives without `attributes`.
    Draft draft;
    /// What the draft's views borrow from.
    std::list<Buffer<char>> loadedFiles;
    std::list<std::string> storage;
    std::vector<SharedImageFile> loadedImages;
    /// For each image of the tree; empty if it could not be found.
    std::vector<std::string_view> images;
    /// For those that were files of their own, by where their bytes start.
    std::map<const char*, ImageFile> imageFiles;
    /// What the materials' maps were given, by index in the tree.
    std::map<int, SharedImageFile> mapImages;
    /// For each node, whether the default scene has it. Empty if there are no scenes.
    std::vector<bool> isShown;
    bool hasSparseTargets = false;
};

} // namespace tessera::gltf
