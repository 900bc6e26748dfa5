#include "formats/fbx/imported_scene.h"

#include "base/text.h"
#include "images/shared_library.h"

#include <assimp/cimport.h>
#include <assimp/config.h>

#include <algorithm>
#include <mutex>

namespace tessera::fbx {
namespace {

enum class Pivots { Merged, AsNodes };

ImportedScene importWith(const Input& input, Pivots pivots)
{
    static const SharedLibrary library(TESSERA_LIBASSIMP, "to read FBX");
    // Assimp keeps its last error in one place for all threads.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    const std::unique_ptr<aiPropertyStore, decltype(&aiReleasePropertyStore)> options(
        TESSERA_FUNCTION_OF(library, aiCreatePropertyStore)(), TESSERA_FUNCTION_OF(library, aiReleasePropertyStore));
    const auto setOption = TESSERA_FUNCTION_OF(library, aiSetImportPropertyInteger);
    const auto importBytes = TESSERA_FUNCTION_OF(library, aiImportFileFromMemoryWithProperties);
    setOption(options.get(), AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, pivots == Pivots::AsNodes ? 1 : 0);
    ImportedScene scene(importBytes(input.bytes.data(), unsigned(input.bytes.size()), 0, "fbx", options.get()),
                        TESSERA_FUNCTION_OF(library, aiReleaseImport));
    if (!scene || !scene->mRootNode)
        input.fail("", fmt::format("Assimp cannot read it ({:.160}). Export it as FBX 2011 or later, or as glTF.",
                                   singleLine(TESSERA_FUNCTION_OF(library, aiGetErrorString)())));
    return scene;
}

/// The kinds of node that Assimp has added for parts of transforms, such as "PreRotation".
std::set<std::string> findPivotKinds(const aiScene& scene)
{
    constexpr std::string_view marker = "_$AssimpFbx$_";
    std::set<std::string> kinds;
    for (std::vector<const aiNode*> pending = {scene.mRootNode}; !pending.empty();) {
        const aiNode& node = *pending.back();
        pending.pop_back();
        if (const std::size_t at = textOf(node.mName).find(marker); at != std::string_view::npos)
            kinds.emplace(textOf(node.mName).substr(at + marker.size()));
        pending.insert(pending.end(), node.mChildren, node.mChildren + node.mNumChildren);
    }
    return kinds;
}

} // namespace

ImportedScene importScene(Input& input)
{
    // Given anything else, Assimp would try all its other readers.
    if (!input.bytes.starts_with("Kaydara FBX Binary") && input.bytes.find("FBXHeaderExtension") == std::string::npos)
        input.fail("", "this is no FBX file. Export it again.");
    // With nodes for pivots, Assimp 5.2 places every part exactly, but its keys turn a joint twice by its pre-rotation.
    // Without them the keys are right, but leave pivots out.
    ImportedScene scene = importWith(input, Pivots::AsNodes);
    std::set<std::string> kinds = findPivotKinds(*scene);
    if (kinds.empty() || scene->mNumAnimations == 0)
        return scene;
    for (const char* harmless : {"Translation", "PreRotation", "Rotation", "Scaling"})
        kinds.erase(harmless);
    if (!kinds.empty())
        input.warn(
            fmt::format("Assimp may misplace animated parts that have these: {}. Bake the pivots, or export glTF.",
                        listNames({kinds.begin(), kinds.end()})));
    scene.reset();
    return importWith(input, Pivots::Merged);
}

} // namespace tessera::fbx
