#pragma once

#include "formats/smd/qc/script.h"
#include "formats/smd/textures.h"

namespace tessera::qc {

/// Gives the model its materials, and the tree the textures that go with a copy of it.
class Materials {
public:
    Materials(SourceTree& tree, const Script& script, Engine engine);

    /// In the model. `reference` is the file that uses it.
    int indexOf(const std::string& name, std::size_t reference);

    /// Adds the textures of other skins to the tree. Returns the names of all that were not found.
    std::vector<std::string> finish();

private:
    std::optional<smd::Texture> find(const std::string& name, std::size_t reference);

    SourceTree& m_tree;
    const Script& m_script;
    Engine m_engine;
    /// Below the script's folder: where GoldSrc's compiler looks, or where Source's materials are usually kept.
    std::vector<std::filesystem::path> m_folders;
    std::map<std::string, int> m_indices;
};

} // namespace tessera::qc
