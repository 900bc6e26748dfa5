#pragma once

#include "render/gl/program.h"

#include <array>
#include <memory>

namespace tessera::ui {

/// The room of studio_room.h in the form that lighting_studio.glsl reads. It is made when it is first used.
class Studio {
public:
    /// Gives the program in use its textures and uniforms.
    void light(const Program& program, const glm::dmat4& toView);

private:
    struct Made {
        Made();

        /// A cube, whose level k is blurred for a roughness of (k / last)².
        GlTexture surroundings;
        /// By the cosine of the view and the roughness: what multiplies the reflectance head on, and that at a glance.
        GlTexture reflectance;
        /// What a white matt surface shows, as the factors of nine spherical harmonics of its normal.
        std::array<glm::vec3, 9> harmonics{};
    };

    std::unique_ptr<Made> m_made;
};

} // namespace tessera::ui
