#pragma once

#include "formats/source.h"

namespace tessera::inline formats {

class ObjSource final : public ModelSource {
public:
    /// One line of a material's definition. For a map, `text` is all but the file's name.
    struct Statement {
        std::string text;
        SharedImageFile image;
    };
    /// For each material that was read.
    std::vector<std::vector<Statement>> materials;
    /// For each primitive of each shape in turn, its `g` and `s` lines.
    std::vector<std::string> groupings;
};

} // namespace tessera::inline formats
