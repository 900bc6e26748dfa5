#pragma once

#include "frame/color.h"
#include "frame/image.h"

#include "lod/sphere_ladder.h"

#include <vector>

namespace tessera::ui {

enum class Shading { Wireframe, Flat, Smooth };

/// How a surface is coloured and lit.
struct Look {
    Shading shading = Shading::Smooth;
    bool wireOverlay = false;
    Color color{200};
    float shininess = 64;
    ImageRef texture;
    /// The texture appears once, with `color` around it; otherwise it is a world map that wraps from east to west.
    bool decal = false;
};

/// One mesh with normals, and with texture coordinates if the look has a texture.
struct SurfaceItem {
    std::shared_ptr<const Mesh> mesh;
    glm::dmat4 model{1};
    Look look;
};

struct SphereInstance {
    glm::vec3 centre;
    float morph;
};

/// Many spheres of one level, in one draw.
struct SpheresItem {
    std::shared_ptr<const SphereRung> rung;
    std::vector<SphereInstance> instances;
    float radius = 1;
    Look look;
    glm::mat3 decalFrame{1};
    glm::vec2 decalSpan{1};
};

} // namespace tessera::ui
