#pragma once

#include "formats/input.h"
#include "formats/smd/skeleton.h"

namespace tessera::smd {

/// One file's contents.
struct Parsed {
    /// Bones may lack a key in frame 0.
    SmdSource source;
    std::vector<std::string> materials;
    /// For each material: Y up, and with equal vertices joined.
    std::vector<Mesh> meshes;
};

Parsed parse(Input& input);

} // namespace tessera::smd
