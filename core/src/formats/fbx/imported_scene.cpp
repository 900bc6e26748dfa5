#include "formats/fbx/imported_scene.h"

#include "base/text.h"
#include "images/shared_library.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/version.h>

#include <algorithm>
#include <mutex>

namespace tessera::fbx {
namespace {

enum class Pivots { Merged, AsNodes };

/// In the names of the nodes that Assimp adds for parts of a transform, after the name of their owner.
constexpr std::string_view pivotMarker = "_$AssimpFbx$_";

/// Depth first, as Assimp converts them.
std::vector<const aiNode*> nodesBelowRoot(const aiScene& scene)
{
    std::vector<const aiNode*> nodes;
    for (std::vector<const aiNode*> pending = {scene.mRootNode}; !pending.empty();) {
        const aiNode* node = pending.back();
        pending.pop_back();
        if (node != scene.mRootNode)
            nodes.push_back(node);
        const std::span children(node->mChildren, node->mNumChildren);
        pending.insert(pending.end(), children.rbegin(), children.rend());
    }
    return nodes;
}

/// The root's own is left out. Assimp sets it last, to turn the axes.
aiMatrix4x4 localTransform(const aiNode& node)
{
    return node.mParent ? node.mTransformation : aiMatrix4x4();
}

aiMatrix4x4 globalTransform(const aiNode& node)
{
    aiMatrix4x4 transform;
    for (const aiNode* above = &node; above; above = above->mParent)
        transform = localTransform(*above) * transform;
    return transform;
}

const aiNode& parentAbovePivots(const aiNode& node)
{
    const std::string prefix = fmt::format("{}{}", textOf(node.mName), pivotMarker);
    const aiNode* parent = node.mParent;
    while (parent->mParent && textOf(parent->mName).starts_with(prefix))
        parent = parent->mParent;
    return *parent;
}

/// Assimp 5.4 binds a mesh with the local transform of its parent, where it should take the mesh's global one
/// (https://github.com/assimp/assimp/issues/5642).
void repairBindMatrices(const aiScene& scene)
{
    std::set<unsigned> repaired;
    for (const aiNode* node : nodesBelowRoot(scene)) {
        for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
            if (!scene.mMeshes[mesh]->HasBones() || !repaired.insert(mesh).second)
                continue;
            const aiMatrix4x4 correction = localTransform(parentAbovePivots(*node)).Inverse() * globalTransform(*node);
            for (aiBone* bone : std::span(scene.mMeshes[mesh]->mBones, scene.mMeshes[mesh]->mNumBones))
                bone->mOffsetMatrix *= correction;
        }
    }
}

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
    if (TESSERA_FUNCTION_OF(library, aiGetVersionMajor)() == 5 &&
        TESSERA_FUNCTION_OF(library, aiGetVersionMinor)() == 4)
        repairBindMatrices(*scene);
    return scene;
}

/// The kinds of node that Assimp has added for parts of transforms, such as "PreRotation".
std::set<std::string> findPivotKinds(const aiScene& scene)
{
    std::set<std::string> kinds;
    for (const aiNode* node : nodesBelowRoot(scene)) {
        if (const std::size_t at = textOf(node->mName).find(pivotMarker); at != std::string_view::npos)
            kinds.emplace(textOf(node->mName).substr(at + pivotMarker.size()));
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
