#pragma once

#include "render/gl_objects.h"

namespace tessera::ui {

/// A long array for shaders, folded into a 2D texture: uniform blocks and buffer textures may be too small in
/// OpenGL 3.3. Shaders read it with fetch() from data.glsl.
class DataTexture {
public:
    /// Each element is `components` floats, from 1 to 4. Throws Error if the driver cannot hold them.
    void store(std::span<const float> values, int components);
    void bind(int unit) const;

private:
    GlTexture m_texture;
};

} // namespace tessera::ui
