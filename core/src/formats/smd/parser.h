#pragma once

#include "formats/io/input.h"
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

/// For a reference: gives every bone a key in frame 0, with a warning.
void completeFirstFrame(Input& input, SmdSource& source);

} // namespace tessera::smd
