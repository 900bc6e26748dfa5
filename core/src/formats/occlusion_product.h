#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

namespace tessera::inline formats {

/// A grey PNG of a bake times the material's own occlusion map at its strength, as large as the larger of the two. It
/// is laid on as the bake is. The meshes tell which places of the two images belong together. Empty
/// if either cannot be decoded.
std::string multiplyOcclusion(const TextureMap& bake, const Material& material, std::span<const Mesh* const> meshes,
                              const JobControl& job);

} // namespace tessera::inline formats
