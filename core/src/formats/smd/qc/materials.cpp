#include "formats/smd/qc/materials.h"

#include "base/parallel.h"
#include "base/text.h"

namespace tessera::qc {

Materials::Materials(SourceTree& tree, const Script& script, Engine engine)
    : m_tree(tree), m_script(script), m_engine(engine), m_folders(script.textureFolders)
{
    for (const char* root : {"materials", "materialsrc", ""}) {
        for (const std::filesystem::path& folder : script.materialFolders)
            m_folders.push_back(root / folder);
    }
    if (m_folders.empty() || engine == Engine::Source)
        m_folders.push_back(script.folder);
}

int Materials::indexOf(const std::string& name, std::size_t reference)
{
    const auto [entry, isNew] = m_indices.try_emplace(name, int(m_indices.size()));
    if (isNew)
        smd::addMaterial(m_tree.script(), name, find(name, reference));
    return entry->second;
}

std::vector<std::string> Materials::finish()
{
    std::vector<std::string> missing = m_tree.script().result.missingTextures;
    std::set<std::string> seen;
    for (const auto& [name, index] : m_indices)
        seen.insert(lowerCase(name));
    for (const std::string& name : m_script.otherTextures) {
        if (seen.insert(lowerCase(name)).second && !find(name, 0))
            missing.push_back(name);
    }
    return missing;
}

std::optional<smd::Texture> Materials::find(const std::string& name, std::size_t reference)
{
    Input& input = m_tree.script();
    checkpoint(withoutProgress(input.job), 0);
    const std::filesystem::path home = input.path.parent_path();
    const auto addToTree = [&](const smd::Texture& texture, const std::filesystem::path& place) {
        // Finding it has shown that it is an image.
        m_tree.read(m_tree.add(texture.file, place), [](const Input&) { return true; });
    };
    if (auto texture = smd::findTexture(input, {home, m_folders}, name)) {
        addToTree(*texture, texture->file.lexically_relative(home));
        return texture;
    }
    std::optional<smd::Texture> texture =
        smd::findTexture(input, {home, {m_tree.folderOf(reference), m_script.folder, ""}}, name);
    const bool isOfTheTree = texture.has_value();
    std::vector<std::filesystem::path> inPaths = {""};
    for (const std::filesystem::path& folder : m_script.materialFolders)
        inPaths.insert(inPaths.end() - 1, {folder, "materials" / folder});
    for (const std::filesystem::path& root : input.options.texturePaths)
        texture = texture ? std::move(texture) : smd::findTexture(input, {root, inPaths}, name);
    // GoldSrc's compiler needs its textures where it looks. Source's needs none, so the game's stay with the game.
    if (texture && m_engine == Engine::GoldSrc)
        addToTree(*texture, m_folders[0] / relativePathOf(name).replace_filename(texture->file.filename()));
    else if (isOfTheTree)
        addToTree(*texture, texture->file.lexically_relative(home));
    return texture;
}

} // namespace tessera::qc
