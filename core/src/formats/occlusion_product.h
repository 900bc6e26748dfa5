#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

namespace tessera {

/// A grey PNG of a bake times the material's own occlusion map at its strength, as large as the larger of the two. It
/// is laid on as `mapping` says that the bake is. The meshes tell which places of the two images belong together. Empty
/// if either cannot be decoded.
std::string multiplyOcclusion(std::string_view bake, const TextureMap& mapping, const Material& material,
                              std::span<const Mesh* const> meshes, const JobControl& job);

} // namespace tessera
