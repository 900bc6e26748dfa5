#pragma once

#include "render/gl/gl_objects.h"

#include <optional>

namespace tessera::ui {

/// A long array for shaders, folded into a 2D texture: uniform blocks and buffer textures may be too small in
/// OpenGL 3.3. Shaders read it with fetch() from data.glsl.
class DataTexture {
public:
    /// Each element is `components` floats, from 1 to 4.
    explicit DataTexture(int components) : m_components(std::size_t(components)) {}

    /// Takes new memory only to grow. Throws Error if the driver cannot hold them.
    void store(std::span<const float> values);
    void bind(int unit) const;

private:
    std::size_t m_components;
    /// None until there has been something to store.
    std::optional<GlTexture> m_texture;
    std::size_t m_width = 0;
    std::size_t m_height = 0;
};

} // namespace tessera::ui
