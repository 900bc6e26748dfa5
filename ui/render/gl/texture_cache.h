#pragma once

#include "frame/loaded_image.h"
#include "render/gl/gl_objects.h"
#include "render/gl/resource_cache.h"

#include <tessera/model.h>

#include <vector>

namespace tessera::ui {

class TextureCache {
public:
    /// Binds the image to a unit, with mipmaps, to be read through filtering.glsl.
    /// One that is too large for the GPU is scaled down, with a line in `notices`.
    void bind(int unit, const ImageRef& image, const TextureMap& mapping, std::vector<std::string>& notices);
    void dropOrphans() { m_textures.dropOrphans(); }

private:
    const GlSampler& samplerFor(const TextureMap& mapping);

    ResourceCache<GlTexture> m_textures;
    /// Apart from the textures, since one material may wrap one image in two ways.
    std::map<std::tuple<Wrap, Wrap, bool>, GlSampler> m_samplers;
};

} // namespace tessera::ui
