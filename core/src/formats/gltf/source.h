#pragma once

#include "formats/gltf/draft.h"
#include "formats/source.h"

namespace tessera::gltf {

class GltfSource final : public ModelSource {
public:
    /// The file, with the accessors and views of its triangles discarded.
    Draft draft;
    /// What the draft's views borrow from.
    std::list<std::string> storage;
    /// For each image of the tree; empty if it could not be found.
    std::vector<std::string_view> images;
};

} // namespace tessera::gltf
