#pragma once

#include "frame/image.h"
#include "render/gl_objects.h"
#include "render/resource_cache.h"

#include <vector>

namespace tessera::ui {

class TextureCache {
public:
    /// Binds the image to a unit, with mipmaps, to be read through filtering.glsl.
    /// One that is too large for the GPU is scaled down, with a line in `notices`.
    void bind(const ImageRef& image, GLint wrapU, GLint wrapV, std::vector<std::string>& notices, GLenum unit = 0);
    void dropOrphans() { m_textures.dropOrphans(); }

private:
    ResourceCache<GlTexture> m_textures;
};

} // namespace tessera::ui
