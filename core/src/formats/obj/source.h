#pragma once

#include "formats/source.h"

namespace tessera {

class ObjSource final : public ModelSource {
public:
    /// One line of a material's definition. For a map, `text` is all but the file's name.
    struct Statement {
        std::string text;
        /// Into `images`, or −1.
        int image = -1;
    };
    /// For each material that was read.
    std::vector<std::vector<Statement>> materials;
    /// Every map, not only those of base colour.
    std::vector<std::shared_ptr<const EncodedImage>> images;
    /// For each image of the model as it was read, its place in `images`.
    std::vector<int> baseColorImages;
    /// For each primitive of each shape in turn, its `g` and `s` lines.
    std::vector<std::string> groupings;
};

} // namespace tessera
