#pragma once

#include "render/gl/program.h"

#include <array>

namespace tessera::ui {

/// The room of studio_room.h in the form that lighting_studio.glsl reads.
class Studio {
public:
    Studio();

    /// Gives the program in use its textures and uniforms.
    void light(const Program& program, const glm::dmat4& toView) const;

private:
    /// A cube, whose level k is blurred for a roughness of (k / last)².
    GlTexture m_surroundings;
    /// By the cosine of the view and the roughness: what multiplies the reflectance head on, and that at a glance.
    GlTexture m_reflectance;
    /// What a white matt surface shows, as the factors of nine spherical harmonics of its normal.
    std::array<glm::vec3, 9> m_harmonics{};
};

} // namespace tessera::ui
