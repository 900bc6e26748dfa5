#pragma once

#include "formats/io/output.h"

namespace tessera::smd {

/// What a new QC has to name. The files lie beside it.
struct ScriptOutline {
    struct Sequence {
        std::string name;
        std::string file;
    };

    Engine engine = Engine::Source;
    std::string reference;
    std::vector<Sequence> sequences;
    /// For Source. Flex n is frame n + 1.
    std::string materialFolder;
    std::string flexFile;
    std::vector<std::string> flexes;
    std::string lodBlocks;
    /// For GoldSrc.
    std::vector<std::string> maskedTextures;
};

/// A QC that compiles them. `output` is warned of names that it has to change.
std::string makeScript(const ScriptOutline& outline, Output& output);

} // namespace tessera::smd
