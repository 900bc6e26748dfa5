#pragma once

#include "formats/edits.h"
#include "formats/gltf/source.h"

#include <set>

// A model is written as changes to the file that it was read from. With no such file, that is an empty one, and every
// item is new. A member is written only where it differs from what was read, so all else stays as the file had it.

namespace tessera::gltf {

/// What the parts of the writer share. The tree's nodes, skins, materials and animations are in the model's order.
struct WriteContext {
    const Model& model;
    const GltfSource& source;
    const Edits& edits;
    Draft& draft;
    Output& output;
    /// For each shape, its index among the tree's meshes; −1 if it is empty, which glTF does not allow.
    std::vector<int> meshOf;
    /// For each mesh of the tree.
    std::vector<std::size_t> morphTargetCounts;
    /// The images of the tree that serve only to make others from, and are left out unless a texture uses them.
    std::set<std::size_t> bakedImages;
    /// Nodes or meshes have changed in a way that the other may have to be fitted to.
    bool isReshaped = false;
};

enum class ImageFiles { Embed, KeepApart };

/// The model must outlive the result. `files` is about the images that were files of their own.
Draft draftFromModel(const Model& model, ImageFiles files, Output& output);

/// Each primitive of a shape that has triangles, with its entry. Only from arrangeMeshes() until it has its geometry.
std::vector<std::pair<const Primitive*, Json*>> surfacesOf(WriteContext& context, std::size_t shape);

// These are its steps, in order.

/// Puts the meshes in the model's order, and gives them all but their geometry.
void arrangeMeshes(WriteContext& context);
/// With their images, textures and samplers.
void writeMaterials(WriteContext& context);
/// With the scenes and skins.
void writeNodes(WriteContext& context);
void writeClips(WriteContext& context);
void writeGeometry(WriteContext& context);
/// Takes from each node what its mesh no longer allows it.
void fitNodesToMeshes(WriteContext& context);

/// Sets a member, or leaves it out if it is the default.
inline void setUnlessDefault(Json& entry, const char* key, bool isDefault, Json value)
{
    if (isDefault)
        entry.erase(key);
    else
        entry[key] = std::move(value);
}

/// `before` is null for an item that is new.
template <class Item>
void updateName(Json& entry, const Item& item, const Item* before)
{
    if (!before || before->name != item.name)
        setUnlessDefault(entry, "name", item.name.empty(), item.name);
}

inline void setIndexOrNone(Json& entry, const char* key, int index)
{
    setUnlessDefault(entry, key, index < 0, index);
}

template <class T>
Json numbers(const T* first, std::size_t count)
{
    return std::vector<T>(first, first + count);
}

} // namespace tessera::gltf
